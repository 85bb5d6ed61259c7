"""A label or a close has no marker. Its rule is the one that asks for it after a recent event."""

from collections.abc import Collection, Iterator

from bot.engine import idle, once, overdue
from bot.engine.builder import Match
from bot.engine.evaluate import requested_by
from bot.engine.recall.past import Cause, Past
from bot.model import Change, Label
from bot.rules import Rule
from bot.rules.effects import RequestedActions

_CLOCK_SKEW = 5  # seconds by which GitHub's clock may be behind the App's


def add_due_clocks(past: Past) -> None:
    """Call this before each of the App's comments and changes: a due clock may be its cause."""
    context = past.clock_builder().context
    for clock in past.memory.clocks + idle.clocks_of(past.thread, past.memory, past.rules):
        is_due = clock.due <= past.fetched.now + _CLOCK_SKEW
        if is_due and (trigger := overdue.trigger_of(context, clock)):
            past.causes.append(Cause(trigger, clock))


def note_speakers(past: Past, rule_ids: Collection[str]) -> None:
    """A marker names these rules, so their clocks have run."""
    builder = past.clock_builder()
    past.memory.clocks = [clock for clock in past.memory.clocks if clock.rule not in rule_ids]
    for rule_id in rule_ids:
        due = (c.clock for c in reversed(past.causes) if c.clock and c.clock.rule == rule_id)
        if clock := past.started.get(rule_id) or next(due, None):
            overdue.note_acted(builder, clock)


def explain(past: Past, change: Change) -> Match | None:
    """The rule that made this change. The ledger notes that it fired."""
    for cause in _newest_first(past):
        matches = [m for rule in _rules_for(past, cause) if (m := _match(cause, rule, change))]
        for match in matches:
            _note_fired(past, cause, match)
        if matches:
            return matches[0]
    return None


def _newest_first(past: Past) -> Iterator[Cause]:
    yield from reversed(past.causes)
    if past.present.kind != "open":  # an edit of the opening post leaves no trace
        yield Cause(past.builder("open", past.thread.reporter).context)


def _rules_for(past: Past, cause: Cause) -> list[Rule]:
    if cause.clock:
        rules = [past.rules.rules[cause.clock.rule]]
    else:
        rules = [rule for rule in cause.trigger.candidates() if not rule.after]
    return [rule for rule in rules if rule.mode == "live" and rule.changes_thread]


def _match(cause: Cause, rule: Rule, change: Change) -> Match | None:
    match = requested_by(rule, cause.trigger)
    return match if match and _includes(match.requested, change) else None


def _includes(requested: RequestedActions, change: Change) -> bool:
    label = Label(change.subject)
    if change.kind == "label":
        return label in requested.ask_labels or any(r.name == label for r in requested.labels)
    if change.kind == "unlabel":
        return any(unlabel.names(label) for unlabel in requested.unlabels)
    return any(action.name == change.kind for action in requested.actions)


def _note_fired(past: Past, cause: Cause, match: Match) -> None:
    rule, memory = match.rule, past.memory
    has_marker = match.requested.paragraphs or (
        match.requested.facts and rule.id in memory.last_speakers
    )
    if rule.id in cause.fired or has_marker:
        return
    cause.fired.add(rule.id)
    once.claim(memory, rule, match.event, match.is_command)
    if cause.clock:
        memory.clocks = [clock for clock in memory.clocks if clock.rule != rule.id]
        overdue.note_acted(past.clock_builder(), cause.clock)
