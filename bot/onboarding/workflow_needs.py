"""The events, permissions and schedule that a set of rules needs of its workflow."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import get_args

from bot.engine.prefilter import may_act_in
from bot.model import HOUR
from bot.model.conversation import ThreadKind
from bot.onboarding.workflows import PERMISSIONS
from bot.rules import Rule, RuleSet

PULL_REQUEST_EVENT = "pull_request_target"
TYPES = {
    "issues": ("opened", "edited", "closed", "reopened", "labeled", "unlabeled", "typed"),
    "issue_comment": ("created", "edited"),
    "discussion": ("created", "edited", "labeled", "unlabeled"),
    "discussion_comment": ("created", "edited"),
    PULL_REQUEST_EVENT: (
        "opened", "edited", "closed", "reopened", "labeled", "unlabeled", "synchronize",
    ),
}  # fmt: skip
"""Those of each event's types that rules can see."""

_EVENTS = {  # of the thread, and of its comments
    "issue": ("issues", "issue_comment"),
    "pull_request": (PULL_REQUEST_EVENT, "issue_comment"),
    "discussion": ("discussion", "discussion_comment"),
}
_THREAD_TYPES = {  # by trigger; an edit also sets off a rule that newly matches
    "open": {"opened", "created", "edited"},
    "edit": {"edited"},
    "close": {"closed"},
    "reopen": {"reopened"},
    "label": {"labeled"},
    "unlabel": {"unlabeled"},
    "type": {"typed"},
    "activity": {"synchronize"},
}
_COMMENT_TYPES = {"comment": {"created", "edited"}, "edit": {"edited"}}
_SWEEP_HOURS = (24, 12, 6, 3, 1)


@dataclass(slots=True)
class Needs:
    events: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    permissions: dict[str, str] = field(default_factory=lambda: {"contents": "read"})
    sweep_hours: int = 0  # between two scheduled runs; 0 for none
    followed_apps: list[str] = field(default_factory=list)  # the logins under `labels_from`
    pull_request_rules: list[str] = field(default_factory=list)  # those that need its event
    endless_waits: list[str] = field(default_factory=list)  # rules that a discussion cannot serve

    def add_types(self, event: str, types: set[str]) -> None:
        if possible := types.intersection(TYPES[event]):
            self.events[event] |= possible


def needs_of(rules: RuleSet) -> Needs:
    needs = Needs(followed_apps=sorted(f"{a}[bot]" for a in rules.labels_from if a != "self"))
    active = [rule for rule in rules.rules.values() if rule.mode != "off"]
    searches = bool(rules.searching_rules(has_model=True))
    if searches:
        needs.permissions |= {"issues": "read", "discussions": "read"}
    for kind in get_args(ThreadKind):
        for rule in (rule for rule in active if may_act_in(rule, kind)):
            _add_rule(needs, rule, kind)
    if waits := [rule.wait for rule in active if rule.wait]:
        needs.permissions.setdefault("issues", "read")  # a sweep lists threads as issues
        # A wait then ends at most a quarter late.
        needs.sweep_hours = next((h for h in _SWEEP_HOURS if h * HOUR <= min(waits) / 4), 1)
    elif searches:  # the scheduled run builds the index
        needs.sweep_hours = _SWEEP_HOURS[0]
    return needs


def _add_rule(needs: Needs, rule: Rule, kind: ThreadKind) -> None:
    thread_event, comment_event = _EVENTS[kind]
    needs.permissions[PERMISSIONS[kind]] = "write"
    if kind == "discussion" and rule.changes_thread:  # a label may have to be created
        needs.permissions["issues"] = "write"
    waits_on_label = rule.after and any(on.kind == "label" and on.label for on in rule.on)
    if kind == "discussion" and waits_on_label:
        needs.endless_waits.append(rule.id)
    # A sweep finds what has started a wait, and a label that counts only as activity.
    triggers = [on for on in rule.on if on.label or on.kind not in ("label", "unlabel", "type")]
    for trigger in () if rule.after else triggers:
        thread_types = _THREAD_TYPES.get(trigger.kind, set())
        needs.add_types(thread_event, thread_types)
        needs.add_types(comment_event, _COMMENT_TYPES.get(trigger.kind, set()))
        if kind == "pull_request" and not thread_types.isdisjoint(TYPES[thread_event]):
            needs.pull_request_rules.append(rule.id)
    if rule.asks or (rule.closes and (rule.wait or rule.awaited_facts)):  # an answer may come
        needs.add_types(comment_event, _COMMENT_TYPES["comment"])
        needs.add_types(thread_event, set() if kind == "pull_request" else {"edited"})
