"""Evaluate the rules whose waits are over, shortest first, until one of them acts."""

from msgspec.structs import replace

from bot.engine import assembly, clocks, handover, idle, missed, policy
from bot.engine.context import Context
from bot.engine.draft import Draft
from bot.engine.evaluate import evaluate
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Clock, Label
from bot.model.entries import ActedAfterWait, ClockEnded


def run(draft: Draft) -> None:
    context, wait_of = draft.context, draft.context.rules.wait_of
    if why := policy.why_read_only(context.event):
        for clock in (clock for clock in context.state.clocks if clock.due <= context.now):
            record(ClockEnded(clock.rule), context)
            context.note(why, clock.rule)
        return
    if any(_was_missed(draft, label) for label in context.thread.labels):
        return
    for rule in context.rules.clock_rules:
        if any(clock.rule == rule.id for clock in due_clocks(context)):
            clocks.settle_tentative(context, rule)
    for wait in sorted({wait_of(clock.rule) for clock in due_clocks(context)}):
        # They are listed anew, as a shorter wait's rule may have stopped or put back some.
        equally_long = [clock for clock in due_clocks(context) if wait_of(clock.rule) == wait]
        if _run_together(draft, equally_long):
            return


def _was_missed(draft: Draft, label: Label) -> bool:
    """Whether waits on this label are over, though it should have come off. They end."""
    context, rules = draft.context, draft.context.rules.rules
    waiting = [c for c in due_clocks(context) if c.rule in rules and rules[c.rule].watches(label)]
    if not (waiting and missed.catch_up(draft, label)):
        return False
    for clock in waiting:
        record(ClockEnded(clock.rule), context)
    return True


def due_clocks(context: Context) -> list[Clock]:
    rules = context.rules
    idle_clocks = idle.clocks_of(context.thread, context.state, rules)
    own = [clock for clock in idle_clocks if context.mode.runs(rules.rules[clock.rule])]
    return [clock for clock in context.state.clocks + own if clock.due <= context.now]


def _run_together(draft: Draft, group: list[Clock]) -> bool:
    """Returns whether a rule wrote something, which postpones the longer waits."""
    context = draft.context
    moved = [clock for clock in group if _has_moved_to_shadow(context, clock)]
    for clock in group:
        record(ClockEnded(clock.rule), context)
        if clock in moved:
            record(clock, context.in_shadow())
        else:
            evaluate_due(draft, clock)
    writers = assembly.rules_that_write(draft)
    acted = [clock for clock in group if clock.rule in writers]
    for clock in moved + acted:
        record(ActedAfterWait(clock, context.now), context)
    return bool(moved) or any(context.rules.rules[clock.rule].leaves_entry for clock in acted)


def _has_moved_to_shadow(context: Context, clock: Clock) -> bool:
    """It started live, but its rule was switched since. The other way round it stays in shadow."""
    rule = context.rules.rules.get(clock.rule)
    return rule is not None and context.for_rule(rule).mode != context.mode


def evaluate_due(draft: Draft, clock: Clock) -> None:
    context = draft.context
    rule = context.rules.rules.get(clock.rule)
    is_in_force = rule and rule.mode != "off" and rule.covers(context.thread)
    if not (rule and is_in_force and (rule.after or clock.kind == "idle")):
        context.note("the rule no longer waits for a clock", clock.rule)
        return
    trigger = View.of_clock(context, clock)
    if why := trigger.why_undone(rule):
        context.note(why, rule.id)
        return
    if rule.needs_idle and (due := context.thread.updated + rule.needs_idle) > context.now:
        record(replace(clock, due=due), context)
        context.note("the thread is not idle yet, so its wait goes on", rule.id)
        return
    if rule.closes or rule.reads_replies:
        context.lookups.comments_since(clock.since)
    if not handover.replace_rule_if_replied(draft, rule, clock):
        evaluate(draft, rule, trigger)
