"""From an event to a plan."""

from collections.abc import Callable
from typing import Any

from bot.engine import asks, clocks, labels, muting, policy, shadow
from bot.engine.assembly import assemble
from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import evaluate
from bot.engine.event_context import EventContext
from bot.engine.fetched import Fetched
from bot.model import Event, Label, Plan, Relevance
from bot.model.actions import Action, AddLabels, RemoveLabel
from bot.model.codec import deep_copy
from bot.model.queries import Query
from bot.rules import Rule, RuleSet
from bot.rules.verdicts import NotFetched

RuleFilter = Callable[[str], bool]
"""Says of a rule's id whether the rule takes part."""


def relevance(event: Event, rules: RuleSet) -> Relevance:
    """A quick upper bound on what `plan` could decide, without parsing Markdown or lookups."""
    if _is_ignored_bot(event):
        if event.kind == "label" and any(rule.after for rule in _candidates(event, rules)):
            return Relevance.SOME
        may_end_an_ask = event.kind in ("unlabel", "delete_comment")
        return Relevance.IF_WATCHED if may_end_an_ask else Relevance.NONE
    if event.kind == "unlabel" or muting.may_hold_command(event) or _candidates(event, rules):
        return Relevance.SOME
    return Relevance.IF_WATCHED


def _candidates(event: Event, rules: RuleSet) -> list[Rule]:
    patterns = rules.index.candidates(event.thread.title, event.body)
    return rules.candidates(event.kind, event.label, patterns)


def _is_ignored_bot(event: Event) -> bool:
    return event.by_bot and event.kind != "gone"


def plan(
    event: Event, fetched: Fetched, rules: RuleSet, *, dry_run: bool = False, thorough: bool = False
) -> Plan | Query[Any]:
    """What to do about the event, or a query whose answer is needed first.

    With `dry_run`, every rule is in shadow mode. With `thorough`, the trace also covers the rules
    that the pattern index ruled out.
    """
    try:
        return _plan(EventContext(event, fetched, rules), dry_run, thorough)
    except NotFetched as error:
        return error.query


def _plan(context: EventContext, dry_run: bool, thorough: bool) -> Plan:
    event, before = context.event, context.fetched.ledger
    ledger = deep_copy(before)

    def is_shadow(rule_id: str) -> bool:
        return dry_run or rule_id in context.rules.shadow_ids

    def is_live(rule_id: str) -> bool:
        return not is_shadow(rule_id)

    # The timeline can date the event itself a second later than its webhook does.
    since = event.at if event.brings_text else event.at + 1
    live = PlanBuilder(context, ledger, ledger.live, since)
    simulated = PlanBuilder(context, ledger, ledger.shadow, since)
    _observe(live)
    _observe(simulated)
    simulated.context = shadow.simulate(context, ledger.shadow)
    if event.kind == "clock":
        shadow.adopt_due_clocks(ledger, context.fetched.now, is_shadow)
    elif reason := _why_ignored(event):
        live.note(reason)
    else:
        muting.obey(simulated if dry_run else live)

    if not dry_run:
        _respond(live, is_live, thorough)
    actions = assemble(live)
    _follow_own_labels(live, live, actions, is_live)

    # What the live rules do happens on the simulated thread too.
    shadow.stop_clocks_of_finished_asks(before, ledger)
    _follow_own_labels(simulated, live, actions, is_shadow)
    _respond(simulated, is_shadow, thorough)
    shadow_actions = assemble(simulated)
    _follow_own_labels(simulated, simulated, shadow_actions, lambda rule_id: True)

    if not live.trace and not simulated.trace:
        live.note("no rule can match")
    return Plan(
        actions=actions,
        shadow_actions=shadow_actions,
        trace=live.trace + shadow.marked(simulated.trace),
        missing=live.missing,
        tallies=live.tallies + shadow.counted(simulated.tallies),
        reporter=event.thread.reporter.login,
        since=live.since,
        ledger=ledger if ledger != before else None,
    )


def _why_ignored(event: Event) -> str | None:
    if reason := policy.why_read_only(event):
        return reason
    if _is_ignored_bot(event) and not _is_own_label(event):
        return "bots are not answered"
    return None


def _is_own_label(event: Event) -> bool:
    """GitHub also sends a webhook for each label that the App sets."""
    return event.kind == "label" and event.actor.this_app


def _observe(builder: PlanBuilder) -> None:
    """Remember what others did. This happens even where the App cannot or will not respond."""
    event, memory = builder.event, builder.memory
    if event.kind == "gone":
        memory.clocks = []
        for ask in memory.open_asks:
            asks.end(builder, ask, "the thread was moved or deleted")
    elif event.kind == "unlabel" and not event.actor.this_app:
        # Webhooks can arrive out of order. If the label was set again after this removal, keep
        # the newer clock.
        newer = clocks.started_after(builder, event.at)
        _label_removed(builder, event.label, "its label was removed")
        memory.clocks += [clock for clock in newer if clock not in memory.clocks]
        if not event.actor.bot:
            labels.note_removal_by_person(builder, event.label)
    elif event.kind == "delete_comment" and event.comment:
        asks.end_by_comment(builder, event.comment)
    elif event.kind in ("close", "reopen") and not event.actor.bot:
        memory.closed = False


def _respond(builder: PlanBuilder, runs: RuleFilter, thorough: bool) -> None:
    event = builder.event
    if event.kind == "clock":
        _respond_to_clock(builder)
    elif _why_ignored(event):
        return
    elif _is_own_label(event):
        if clocks.own_label_starts_clocks(builder, event.label):
            clocks.start_for_own_label(builder, event.label, runs)
    else:
        _respond_to_person(builder, runs, thorough)


def _respond_to_person(builder: PlanBuilder, runs: RuleFilter, thorough: bool) -> None:
    context, event = builder.context, builder.event
    asks.read_answers(builder)
    is_new_comment = event.kind == "comment" and not event.edit
    if is_new_comment and event.actor.is_named(event.thread.reporter.login):
        clocks.restart_for_reporter(builder, context.fetched.now)
    for rule in context.rules.rules.values() if thorough else context.candidates():
        if not runs(rule.id):
            continue
        if rule.mode == "off":
            builder.note("mode: off", rule.id)
        elif not rule.listens_to(event.kind, event.label):
            builder.note(f"on: it waits for {' or '.join(map(str, rule.on))}", rule.id)
        elif rule.after:
            clocks.start(builder, rule, context)
        else:
            evaluate(builder, rule, context)


def _respond_to_clock(builder: PlanBuilder) -> None:
    if reason := policy.why_read_only(builder.event):
        for clock in clocks.take_due(builder):
            builder.note(reason, clock.rule)
        return
    asks.read_answers(builder)
    clocks.restart_for_missed_comments(builder)
    for clock in clocks.take_due(builder):
        clocks.evaluate_due(builder, clock)


def _follow_own_labels(
    builder: PlanBuilder, setter: PlanBuilder, actions: list[Action], runs: RuleFilter
) -> None:
    """Start and stop the builder's clocks for the labels that `setter`'s actions change."""
    for action in actions:
        if isinstance(action, RemoveLabel):
            _label_removed(builder, action.label, "a rule removed its label")
        elif isinstance(action, AddLabels):
            for label in action.labels:
                if clocks.own_label_starts_clocks(setter, label):
                    clocks.start_for_own_label(builder, label, runs)


def _label_removed(builder: PlanBuilder, label: Label, reason: str) -> None:
    builder.memory.stop_clocks([label])
    asks.end_by_label(builder, label, reason)
