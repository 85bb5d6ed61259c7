"""Find what keeps an existing workflow from serving its rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.onboarding import expressions
from bot.onboarding.foreign_yaml import as_list, as_mapping, as_text, is_true
from bot.onboarding.workflow_file import UNKNOWN_ACTION
from bot.onboarding.workflow_needs import PULL_REQUEST_EVENT, TYPES, Needs
from bot.onboarding.workflows import Step
from bot.replay.reasons import rule_names
from bot.rules.faults import unknown

INPUTS = ("token", "dry-run", "former-login", "llm-url", "llm-model", "llm-key")  # the action's

_REWRITE = "correct it, or write the file anew with `followup init --workflow --force`"


class Problem(NamedTuple):
    text: str  # it follows the workflow's name
    fix: str = _REWRITE
    is_fault: bool = False  # runs will fail, or write what they should not


def problems(steps: list[Step], needs: Needs) -> Iterator[Problem]:
    """Several workflows may share the work."""
    yield from _of_events(steps, needs)
    for name, level in sorted(needs.permissions.items()):
        if any(step.grants(name, level) is False for step in steps):
            is_essential = name in ("issues", "contents")
            yield Problem(f"lacks the permission {name}: {level}", is_fault=is_essential)
    if needs.sweep_hours and sum(map(_runs_a_day, steps)) < 24 / needs.sweep_hours:
        yield Problem(f"lacks a schedule that runs at least every {needs.sweep_hours} h")
    if needs.endless_waits:
        yield Problem(
            "cannot tell when a discussion got a label, so these rules never fire there: "
            + rule_names(needs.endless_waits),
            "use `on: {idle: …}` with `when: {label: …}`",
        )
    for step in steps:
        yield from _of_step(step, needs)


def _runs(step: Step, event: str, action: str, known: dict[str, expressions.Value]) -> bool:
    """An `if` that cannot be worked out is taken to hold."""
    context = {"github.event_name": event, "github.event.action": action} | known
    is_skipped = any(expressions.holds(text, context) is False for text in step.conditions)
    return step.listens_to(event, action) and not is_skipped


def _of_events(steps: list[Step], needs: Needs) -> Iterator[Problem]:
    for event, types in needs.events.items():
        stand_ins = {event, event.removesuffix("_target")}
        files = {
            name: {s.file for s in steps for each in stand_ins if _runs(s, each, name, {})}
            for name in TYPES[event]
            if name in types
        }
        absent = ", ".join(name for name in files if not files[name])
        if absent and event == PULL_REQUEST_EVENT:
            fix = "add it as the file's comment says; or limit those rules to issues, or drop them"
            rules = rule_names(dict.fromkeys(needs.pull_request_rules))
            yield Problem(f"does not run on {event}: {absent}. These rules need it: {rules}", fix)
        elif absent:
            yield Problem(f"lacks the event {event}: {absent}")
        if any(len(each) > 1 for each in files.values()):
            yield Problem(f"both run on {event}, so replies can double", "keep one", is_fault=True)
    if "pull-requests" in needs.permissions and "issue_comment" in needs.events:
        in_pull_request: dict[str, expressions.Value] = {"github.event.issue.pull_request": True}
        comments = [s for s in steps if _runs(s, "issue_comment", "created", {})]
        if comments and not any(
            _runs(s, "issue_comment", "created", in_pull_request) for s in comments
        ):
            yield Problem("skips comments on pull requests in its `if`")


def _of_step(step: Step, needs: Needs) -> Iterator[Problem]:
    if as_text(step.keys.get("uses")) == UNKNOWN_ACTION:
        fix = f"replace {UNKNOWN_ACTION} with the repository that holds Followup"
        yield Problem("does not say where Followup is", fix, is_fault=True)
    for name in (name for name in step.inputs.values if name not in INPUTS):
        yield Problem(f"has an {unknown('input', name, INPUTS)}", "correct it", is_fault=True)
    if "windows" in str(step.job.get("runs-on")):
        yield Problem("runs on Windows", "use Linux or macOS", is_fault=True)
    if step.job.get("permissions") is None:
        yield Problem("names no permissions, and by default a token may not write")
    concurrency = as_mapping(step.job.get("concurrency"))
    is_queued = concurrency.get("queue") == "max" and not is_true(
        concurrency.get("cancel-in-progress")
    )
    if step.events.keys() & TYPES.keys() and not is_queued:
        yield Problem(
            "lacks `concurrency` with `queue: max`, so a thread's runs overlap or are lost"
        )
    condition = " ".join(step.conditions).lower()
    for app in (
        app for app in needs.followed_apps if "'bot'" in condition and app not in condition
    ):
        yield Problem(f"lacks an exception for {app} in the `if` that skips bots")


def _runs_a_day(step: Step) -> float:
    """On the days on which it runs. One that leaves out most days counts as weekly."""
    total = 0.0
    for entry in as_list(step.events.get("schedule")):
        if len(fields := as_text(as_mapping(entry).get("cron")).split()) == 5:
            minutes, hours, day, month, weekdays = fields
            is_daily = day == month == "*" and _count(weekdays, 7) >= 5
            total += _count(minutes, 60) * _count(hours, 24) / (1 if is_daily else 7)
    return total


def _count(cron_field: str, size: int) -> int:
    """How many of its `size` values the field names, as in `*/6`, `1-5` or `0,30`."""
    count = 0
    for part in cron_field.split(","):
        if found := re.fullmatch(r"(?:\*|(\d+)(?:-(\d+))?)(?:/([1-9]\d*))?", part):
            first, last, step = found.groups()
            end = int(last or first) + 1 if last or (first and not step) else size
            count += len(range(int(first or 0), min(end, size), int(step or 1)))
    return count
