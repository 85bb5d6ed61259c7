"""A label or a close has no marker. Its rule is the one that asks for it after a recent event."""

from collections.abc import Iterator

from bot.engine import idle, once
from bot.engine.draft import Match
from bot.engine.matching import possible_match
from bot.engine.recall.past import Cause, Past
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Change, Label
from bot.model.entries import ActedAfterWait, ClockEnded
from bot.rules.effects import RequestedActions

_CLOCK_SKEW = 5  # seconds by which GitHub's clock may be behind the App's


def add_due_clocks(past: Past) -> None:
    """Call this before each of the App's changes: a due clock may be its cause."""
    context = past.context()
    for clock in context.state.clocks + idle.clocks_of(past.thread, context.state, context.rules):
        trigger = View.of_clock(context, clock) if clock.due <= past.now + _CLOCK_SKEW else None
        if trigger and not trigger.why_undone(context.rules.rules[clock.rule]):
            past.causes.append(Cause(trigger))


def explain(past: Past, change: Change) -> Match | None:
    """The rule that made this change. The ledger notes that it fired."""
    for cause in _newest_first(past, change):
        matches = [match for match in matches_of(cause) if _includes(match.requested, change)]
        for match in matches:
            note_fired(past, cause, match)
        if matches and cause.trigger.event.edit:
            record(cause.trigger.event, past.context())
        if matches:
            return matches[0]
    return None


def _newest_first(past: Past, change: Change) -> Iterator[Cause]:
    """An edit of the opening post leaves no trace, so it is assumed if nothing else fits."""
    yield from reversed(past.causes)
    event, context = past.present.event, past.context()
    if not (event.kind == "open" and change.at >= event.at):  # else the present one is the cause
        yield Cause(View(context, context.edit_of_opening()))


def matches_of(cause: Cause) -> Iterator[Match]:
    trigger = cause.trigger
    if trigger.clock:
        rules = [trigger.context.rules.rules[trigger.clock.rule]]
    else:
        rules = [rule for rule in trigger.candidates() if not rule.after]
    for rule in rules:
        if rule.mode == "live" and rule.changes_thread and (match := possible_match(rule, trigger)):
            yield match


def _includes(requested: RequestedActions, change: Change) -> bool:
    if change.kind == "label":
        return requested.puts_on(Label(change.subject))
    if change.kind == "unlabel":
        return requested.takes_off(Label(change.subject))
    return any(action.leaves == change.kind for action in requested.actions)


def note_fired(past: Past, cause: Cause, match: Match) -> None:
    rule, context = match.rule, past.context()
    speakers = past.last_marker.rules if past.last_marker else ()
    has_marker = match.requested.paragraphs or (match.requested.facts and rule.id in speakers)
    if rule.id in cause.fired or has_marker:
        return
    cause.fired.add(rule.id)
    record(once.fired(context, match), context)
    if clock := cause.trigger.clock:
        record(ClockEnded(rule.id), context)
        record(ActedAfterWait(clock, past.now), context)
