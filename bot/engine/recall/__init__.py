"""Rebuild a thread's ledger from its comments, their markers and its timeline.

They are gone through in order, and read as the entries that the planner would have recorded.
"""

from collections.abc import Sequence
from math import inf

from bot.engine import clocks, observation, overdue
from bot.engine.assembly import rules_that_write
from bot.engine.context import Context
from bot.engine.draft import Draft
from bot.engine.recall import own, traceless
from bot.engine.recall.past import SAME_MOMENT, Cause, Past, Revision, in_order
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Change, Comment, Event, Label, Ledger
from bot.model.entries import ClockEnded, PostEdited


def recall(present: Context, known_since: float = inf) -> Ledger:
    """The ledger with which to plan the context's event. It makes no costly lookup.

    The caller knows that the App has done nothing in this thread since `known_since`.
    """
    comments, timeline = present.lookups.all_comments(), present.lookups.whole_timeline()
    if present.lookups.replanned_key and traceless.may_be_repeat(present, comments, timeline):
        known_since = inf
    if not present.thread.has_timeline:
        timeline = traceless.with_own_close(timeline, comments)
    past, event = Past(present, timeline, min(known_since, present.now + 1)), present.event
    this_event = _entry_of(event, comments, timeline) if isinstance(event, Event) else None
    if not (isinstance(event, Event) and event.kind == "open" and not event.edit):
        _someone_acted(past, past.view("open", past.thread.reporter))
    for at, item in in_order(comments, timeline):
        _end_lapsed_clocks(past, at)
        past.now = at
        if isinstance(item, Revision):
            own.revised(past, item.comment)
        elif item is this_event:  # the planner is about to handle it
            past.add(item)
        elif isinstance(item, Comment):
            (own.commented if item.author.this_app else _commented)(past, item)
        else:
            (own.changed if item.actor.this_app else _changed)(past, item)
    if isinstance(event, Event):
        _end_lapsed_clocks(past, event.at)
    _end_old_clocks(past)
    _note_edits(past, comments)
    return past.ledger


def _entry_of(
    event: Event, comments: Sequence[Comment], timeline: Sequence[Change]
) -> Comment | Change | None:
    if event.kind == "comment" and not event.edit:
        return next((comment for comment in comments if comment.id == event.comment_id), None)
    alike = (
        change
        for change in timeline
        if change.kind == event.kind and event.label == change.subject
        if change.actor.is_same(event.actor) or not event.thread.has_timeline
        if abs(change.at - event.at) <= SAME_MOMENT
    )
    return min(alike, key=lambda change: abs(change.at - event.at), default=None)


def _commented(past: Past, comment: Comment) -> None:
    past.add(comment)
    _someone_acted(past, past.view("comment", comment.author, comment=comment))


def _changed(past: Past, change: Change) -> None:
    past.add(change)
    if kind := change.event_kind:
        _someone_acted(past, past.view(kind, change.actor, label=Label(change.subject)))


def _someone_acted(past: Past, view: View) -> None:
    observation.someone_acted(view, past.rules_with_clocks(view.event))
    if observation.is_seen_by_rules(view.context, view.event):
        past.causes.append(Cause(view))
        if not past.thread.has_timeline:
            traceless.assume_fired(past, past.causes[-1])


def _end_lapsed_clocks(past: Past, until: float) -> None:
    """End the clocks that came due before this time with nothing to do. They leave no trace."""
    past.latest_clocks |= {clock.rule: clock for clock in past.ledger.live.clocks}
    for in_shadow in (False, True):
        state = past.ledger.shadow if in_shadow else past.ledger.live
        for clock in sorted(state.clocks, key=lambda clock: clock.due):
            if clock.due >= until or clock not in state.clocks or clock in past.found_due:
                continue
            past.now = max(past.now, clock.due)
            context = past.context().in_shadow() if in_shadow else past.context()
            overdue.evaluate_due(trial := Draft(context.scratch_copy()), clock)
            if trial.is_undecided or rules_that_write(trial):
                past.found_due.add(clock)
            else:
                record(ClockEnded(clock.rule), context)
                overdue.evaluate_due(Draft(context), clock)  # it may hand an ask over


def _end_old_clocks(past: Past) -> None:
    """They are from before the installation. But an open thread with a label is still waiting."""
    present, ledger = past.present, past.ledger
    # Those that started together go together, so that no close outlives its warning.
    old = {
        clock.started
        for clock in ledger.live.clocks + ledger.shadow.clocks
        if clock.due + clocks.RECALLED_FOR < present.now
        if not (clock.kind == "label" and present.thread.state == "open")
    }
    for context in (past.context(), past.context().in_shadow()):
        for clock in (clock for clock in context.state.clocks if clock.started in old):
            record(ClockEnded(clock.rule), context)


def _note_edits(past: Past, comments: Sequence[Comment]) -> None:
    """An edit by the person asked counts as a reply."""
    context, present = past.context(), past.present
    for ask in context.state.open_asks:
        theirs = (comment for comment in comments if context.is_asked(comment.author, ask))
        edits = [comment.updated for comment in theirs if comment.updated > comment.created]
        if ask.opening and ask.opening != present.thread.digest:
            edits.append(present.now)  # nothing tells when, so it may answer anything
        if edits and max(edits) >= ask.asked:
            record(PostEdited(ask, max(edits)), context)
