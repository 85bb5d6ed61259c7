"""Evaluate the rules whose waits are over, shortest first, until one of them acts."""

from collections.abc import Callable
from itertools import groupby

from msgspec.structs import replace

from bot.engine import assembly, idle, waiting
from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import evaluate
from bot.engine.event_context import EventContext
from bot.model import Clock
from bot.rules import RuleSet


def run(builder: PlanBuilder, runs: Callable[[str], bool]) -> None:
    """`runs` says of a rule's id whether it is in this builder's mode, live or shadow."""
    context, memory, since = builder.context, builder.memory, builder.since

    def length(clock: Clock) -> float:
        return _length(clock, context.rules)

    idle_clocks = [c for c in idle.clocks_of(context.thread, memory, context.rules) if runs(c.rule)]
    due = [clock for clock in memory.clocks + idle_clocks if clock.due <= context.fetched.now]
    for _, equally_long in groupby(sorted(due, key=length), length):
        # An earlier rule may have stopped some of them.
        group = [clock for clock in equally_long if clock in memory.clocks + idle_clocks]
        memory.clocks = [clock for clock in memory.clocks if clock not in group]
        # A clock that started live comes due in shadow mode if its rule was switched to that. One
        # that started in shadow mode stays there, even if its rule is live now.
        moved = [c for c in group if memory is builder.ledger.live and not runs(c.rule)]
        builder.ledger.shadow.clocks += moved
        for clock in group:
            if clock not in moved:
                evaluate_due(builder, clock)
        writers = assembly.rules_that_write(builder) | {clock.rule for clock in moved}
        if acted := [clock for clock in group if clock.rule in writers]:
            for clock in acted:
                note_acted(builder, clock)
            if moved or any(context.rules.rules[clock.rule].leaves_entry for clock in acted):
                return
        builder.since = since


def note_acted(builder: PlanBuilder, acted: Clock) -> None:
    """Put longer waits back, so that a late reminder is still followed by its full notice."""
    now, rules, memory = builder.context.fetched.now, builder.context.rules, builder.memory
    if acted.kind == "idle":
        memory.idle[acted.rule] = now
    for clock in memory.clocks:
        if clock.due <= now or clock.started == acted.started:
            clock.due = max(clock.due, now + _length(clock, rules) - _length(acted, rules))


def _length(clock: Clock, rules: RuleSet) -> float:
    rule = rules.rules.get(clock.rule)
    return rule.wait if rule else 0


def evaluate_due(builder: PlanBuilder, clock: Clock) -> None:
    rule = builder.context.rules.rules.get(clock.rule)
    trigger = trigger_of(builder.context, clock)
    if not rule or rule.mode == "off" or not (rule.after or clock.kind == "idle"):
        builder.note("the rule no longer waits for a clock", clock.rule)
    elif not trigger:
        builder.note("the comment or label that started its clock is gone", rule.id)
    elif not waiting.hand_over_instead(builder, rule, clock):
        builder.since = min(builder.since, clock.started)
        evaluate(builder, rule, trigger)


def trigger_of(context: EventContext, clock: Clock) -> EventContext | None:
    """The event that started the clock, on the thread as it is now."""
    comment = context.fetched.comment(clock.comment_id) if clock.comment_id else None
    if clock.comment_id and not comment:
        return None
    if clock.kind == "label" and clock.label not in context.thread.labels:
        return None
    event = replace(
        context.event, kind=clock.kind, actor=clock.actor, label=clock.label, comment=comment
    )
    started_by_event = None if clock.kind == "idle" else clock
    return EventContext(event, context.fetched, context.rules, clock=started_by_event)
