"""Record what has happened, with the entries that follow from it: a mute, or a clock's start.

The planner calls this for the present event and its own writes, and `recall` for the past ones.
"""

from collections.abc import Iterable

from bot.engine import clocks, idle, muting, once, policy
from bot.engine.context import Context
from bot.engine.marker import Marker, marker_of
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Ask, Change, Comment, DueClock, Event, Label
from bot.model.conversation import THIS_APP
from bot.model.entries import (
    ActedAfterWait,
    Asked,
    LabelRenamed,
    Muted,
    OwnChange,
    Replied,
    ReporterWrote,
)
from bot.model.queries import Comments, Timeline
from bot.rules import Rule


def is_seen_by_rules(context: Context, event: Event) -> bool:
    """Whether the rules see this event. The ledger takes note of the others too."""
    is_ignored = policy.why_read_only(event) or policy.is_by_ignored_bot(event, context.rules)
    return context.rules.covers(event.thread) and not is_ignored


def someone_acted(view: View, rules: Iterable[Rule]) -> Muted | None:
    """Start the clocks of these rules. Returns the mute or unmute that the event holds."""
    context, event = view.context, view.event
    if not event.actor.this_app:
        record(event, context)
    if not is_seen_by_rules(context, event):
        return None
    if muted := muting.command_in(view):
        record(muted, context)
    if event.kind == "comment" and not event.edit and event.actor.is_same(event.thread.reporter):
        record(ReporterWrote(context.now), context)
    clocks.start(context, event, rules)
    return muted


def own_change(context: Context, entry: OwnChange) -> None:
    record(entry, context)
    kind, label = entry.change.kind, Label(entry.change.subject)
    # If a command set an ask's label, nothing was asked, and so there is nothing to wait for.
    if kind == "label" and not (entry.is_commanded and label in context.rules.ask_labels):
        _start_clocks(context, context.event_like("label", THIS_APP, label=label))
    elif kind == "unlabel" and "self" in context.rules.labels_from:
        _start_clocks(context, context.event_like("unlabel", THIS_APP, label=label))


def asked(context: Context, ask: Ask) -> None:
    """An answered ask's label stays on if the same event starts another. That is a new wait."""
    answered = [earlier for earlier in context.state.asks if earlier.state == "answered"]
    record(Asked(ask), context)
    for label in (label for label in ask.labels if label in context.thread.labels):
        if any(label in other.labels and context.is_for_ask(label, other) for other in answered):
            _start_clocks(context, context.event_like("label", THIS_APP, label=label))


def _start_clocks(context: Context, event: Event) -> None:
    clocks.start(context, event, context.rules.clock_rules)


def own_reply(context: Context, marker: Marker, comment: Comment) -> None:
    record(Replied(marker.key, marker.details.requested), context)
    for rule_id in marker.rules:
        record(once.fired_by_marker(context, rule_id, marker, comment.created), context)
        if (rule := context.rules.rules.get(rule_id)) and rule.idle:
            record(ActedAfterWait(idle.clock_of(rule, context.thread, 0), comment.created), context)


def unknown_replies(context: Context) -> None:
    """The ledger may lack a reply, as after a backup was restored."""
    for comment in () if context.mode.is_shadow else context.lookups.own_comments():
        marker = marker_of(comment)
        if marker and marker.key not in context.state.answered_events:
            own_reply(context, marker, comment)


def renamed_labels(context: Context, timeline: Iterable[Change]) -> None:
    for change in (change for change in timeline if change.former_name):
        record(LabelRenamed(Label(change.former_name), Label(change.subject)), context)


def unannounced_changes(context: Context) -> None:
    """No webhook tells of a renamed label, and the one for a comment may not have arrived yet."""
    state, thread = context.state, context.thread
    is_due = isinstance(context.event, DueClock)
    awaited = {clock.label for clock in state.clocks if clock.kind == "label"}
    awaited |= {label for ask in state.asks if ask.is_waiting for label in ask.labels}
    if (is_due or context.event.brings_text) and awaited.difference(thread.labels):
        renamed_labels(context, context.get(Timeline()))
    running, ask_labels = state.clocks + context.ledger.shadow.clocks, context.ask_labels()
    if is_due and any(clock.was_started_by(ask_labels) for clock in running):
        theirs = (c.created for c in context.get(Comments()) if c.author.is_same(thread.reporter))
        record(ReporterWrote(max(theirs, default=0)), context)
