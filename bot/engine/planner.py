"""From an event to a plan."""

from typing import Any

from bot.engine import (
    attribution,
    checklists,
    clocks,
    muting,
    overdue,
    own_labels,
    policy,
    shadow,
    waiting,
)
from bot.engine.assembly import assemble
from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import evaluate
from bot.engine.event_context import EventContext
from bot.engine.lookups import Lookups
from bot.engine.observation import observe
from bot.engine.own_labels import LabelChange, RuleFilter
from bot.model import Event, Plan, Relevance
from bot.model.actions import Action
from bot.model.queries import Query
from bot.rules import Rule, RuleSet
from bot.rules.verdicts import NotFetched


def relevance(event: Event, rules: RuleSet) -> Relevance:
    """A quick upper bound on what `plan` could decide, without parsing Markdown or lookups."""
    if event.kind == "label" and rules.is_status(event.label):
        return Relevance.SOME
    if policy.is_by_ignored_bot(event, rules):
        if event.kind == "label" and any(rule.after for rule in _candidates(event, rules)):
            return Relevance.SOME
        may_end_an_ask = event.kind in ("unlabel", "delete_comment")
        return Relevance.IF_WATCHED if may_end_an_ask else Relevance.NONE
    if has_ask_label(event, rules):  # if there is no record of the thread, it is to be recalled
        return Relevance.SOME
    may_undo = event.kind in ("unlabel", "reopen") or (
        event.kind == "delete_comment" and event.writer.bot
    )
    if may_undo or muting.may_hold_command(event) or _candidates(event, rules):
        return Relevance.SOME
    return Relevance.IF_WATCHED


def why_passed_over(event: Event, rules: RuleSet) -> str:
    """The reason for an event on which no rule was evaluated."""
    if policy.is_by_ignored_bot(event, rules):
        return "bots are not answered"
    if event.kind == "clock":
        return "no wait is over"
    if not rules.kinds & ({event.kind, "edit"} if event.edit else {event.kind}):
        return "no rule waits for this kind of event"
    if event.kind in ("label", "unlabel"):
        return "no rule that could match waits for this label"
    return "no rule can match: none of their words or patterns is in the text"


def has_ask_label(event: Event, rules: RuleSet) -> bool:
    return not rules.ask_labels.isdisjoint(event.thread.labels)


def _candidates(event: Event, rules: RuleSet) -> list[Rule]:
    patterns = rules.index.candidates(event.thread.title, event.body)
    return rules.candidates(event, patterns)


def plan(
    event: Event, fetched: Lookups, rules: RuleSet, *, dry_run: bool = False, thorough: bool = False
) -> Plan | Query[Any]:
    """What to do about the event, or a query whose answer is needed first.

    With `dry_run`, every rule is in shadow mode. With `thorough`, the trace also covers the rules
    that the pattern index ruled out. With an unread ledger, it may raise `NeedsRecall`.
    """
    try:
        return _Planner(EventContext(event, fetched, rules), dry_run, thorough).plan()
    except NotFetched as error:
        return error.query


class _Planner:
    """Takes the same steps twice: for the live rules, then for the shadow rules."""

    def __init__(self, context: EventContext, dry_run: bool, thorough: bool) -> None:
        self._context = context
        self._event = event = context.event
        self._dry_run = dry_run
        self._thorough = thorough
        self._read_only = policy.why_read_only(event)
        is_ignored = self._read_only or policy.is_by_ignored_bot(event, context.rules)
        self._answers_person = not is_ignored and event.kind != "clock"
        self._ledger = ledger = context.fetched.ledger.copy()
        since = event.at if event.brings_text else event.at + clocks.TIMELINE_LAG
        self._live = PlanBuilder(context, ledger, ledger.live, since)
        self._shadow = PlanBuilder(context, ledger, ledger.shadow, since)

    def plan(self) -> Plan:
        live, simulated, before = self._live, self._shadow, self._context.fetched.ledger
        observe(live)
        observe(simulated)
        simulated.context = shadow.simulate(self._context, simulated.memory)
        if self._answers_person:
            muting.obey(simulated if self._dry_run else live)
        elif self._event.kind != "clock" and not self._echo():
            live.note(self._read_only or why_passed_over(self._event, self._context.rules))

        if not self._dry_run:
            self._read_answers(live)
        self._apply_rules(live, self._is_live)
        own_labels.trigger_rules(live, self._is_live, [])
        actions = assemble(live)
        changes = own_labels.changes_in(actions)
        timed = own_labels.that_start_clocks(live, changes + own_labels.kept(live) + self._echo())
        own_labels.follow(live, self._is_live, timed)

        # What the live rules do happens on the simulated thread too.
        shadow.stop_clocks_of_finished_asks(before, self._ledger)
        own_labels.follow(simulated, self._is_shadow, timed)
        shadow_actions = self._plan_shadow(changes)

        if not live.trace and not simulated.trace:
            live.note(why_passed_over(self._event, self._context.rules))
        return Plan(
            actions=actions,
            shadow_actions=shadow_actions,
            trace=live.trace + shadow.marked(simulated.trace),
            missing=live.missing,
            tallies=live.tallies + shadow.counted(simulated.tallies),
            attributions=attribution.requested(live),
            shadow_attributions=attribution.requested(simulated),
            undone=list(attribution.undone(live)),
            reporter=self._event.thread.reporter.login,
            since=live.since,
            ledger=self._ledger if self._ledger != before else None,
        )

    def _plan_shadow(self, live_changes: list[LabelChange]) -> list[Action]:
        builder = self._shadow
        self._read_answers(builder)
        self._apply_rules(builder, self._is_shadow)
        own_labels.trigger_rules(builder, self._is_shadow, live_changes)
        actions = assemble(builder)
        timed = own_labels.that_start_clocks(builder, own_labels.changes_in(actions))
        own_labels.follow(builder, own_labels.every_rule, timed)
        return actions

    def _is_shadow(self, rule_id: str) -> bool:
        return self._dry_run or rule_id in self._context.rules.shadow_ids

    def _is_live(self, rule_id: str) -> bool:
        return not self._is_shadow(rule_id)

    def _echo(self) -> list[LabelChange]:
        """GitHub also sends a webhook for each label that the App sets."""
        event = self._event
        is_echo = event.kind == "label" and event.actor.this_app and not self._read_only
        return [LabelChange("label", event.label)] if is_echo else []

    def _read_answers(self, builder: PlanBuilder) -> None:
        if self._answers_person or (self._event.kind == "clock" and not self._read_only):
            checklists.read_answers(builder)
            waiting.reopen_for_reply(builder)
            waiting.hand_over_after_last_clock(builder)

    def _advance_clocks(self, builder: PlanBuilder, runs: RuleFilter) -> None:
        """Restart the clocks that wait for the reporter, and evaluate those that are due."""
        event, now, memory = self._event, self._context.fetched.now, builder.memory
        if event.kind != "clock":
            is_new_comment = self._answers_person and event.kind == "comment" and not event.edit
            if is_new_comment and event.actor.is_same(event.thread.reporter):
                clocks.restart_for_reporter(builder, now)
        elif self._read_only:
            for clock in (clock for clock in memory.clocks if clock.due <= now):
                builder.note(self._read_only, clock.rule)
            memory.clocks = [clock for clock in memory.clocks if clock.due > now]
        else:
            clocks.restart_for_missed_comments(builder)
            overdue.run(builder, runs)

    def _apply_rules(self, builder: PlanBuilder, runs: RuleFilter) -> None:
        context, event = builder.context, self._event
        self._advance_clocks(builder, runs)
        if not self._answers_person:
            return
        for rule in context.rules.rules.values() if self._thorough else context.candidates():
            if not runs(rule.id):
                continue
            if rule.mode == "off":
                builder.note("mode: off", rule.id)
            elif not rule.is_triggered_by(event):
                builder.note(f"on: it waits for {' or '.join(map(str, rule.on))}", rule.id)
            elif rule.after:
                clocks.start(builder, rule, context)
            else:
                evaluate(builder, rule, context)
