"""Stand in for what leaves no trace: a hidden comment, and any change to a discussion.

Each guess leans toward the App's having acted already, so that it does not act again.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.context import Context
from bot.engine.marker import find_reply, marker_of
from bot.engine.recall import causes
from bot.engine.recall.past import SAME_MOMENT, Cause, Past
from bot.engine.reducer import record
from bot.model import Ask, Change, Comment, Event, Label
from bot.model.conversation import THIS_APP
from bot.model.entries import OwnChange

_CLOSE_FOLLOWS = 15  # seconds after the comment that announces it


def may_be_repeat(
    present: Context, comments: Sequence[Comment], timeline: Sequence[Change]
) -> bool:
    """Whether something has changed since the event, as it would if a person undid our write."""
    event = present.event
    if not isinstance(event, Event):
        return True
    if any(c.id == event.comment_id and c.updated > event.at for c in comments):
        return True
    if event.thread.has_timeline:
        return False
    if not event.brings_text:  # a maintainer often sets several labels in a row
        return find_reply(event.key, comments) is not None
    named = {label for label, _ in present.rules.named_labels()}
    by_others = [change.at for change in timeline if Label(change.subject) not in named]
    explained = [event.at, *(comment.updated for comment in comments), *by_others]
    return present.current_thread().updated > max(explained) + SAME_MOMENT


def with_own_close(timeline: Sequence[Change], comments: Sequence[Comment]) -> list[Change]:
    """A close is the App's if it closely follows a comment that announces one."""
    announced = [c.created for c in comments if (m := marker_of(c)) and m.details.closes]
    return [
        replace(change, actor=THIS_APP)
        if change.kind == "close" and any(0 <= change.at - at < _CLOSE_FOLLOWS for at in announced)
        else change
        for change in timeline
    ]


def assume_fired(past: Past, cause: Cause) -> None:
    """A rule that matches an earlier event has fired. If its label is off, that was removed."""
    earlier, present = cause.trigger.event, past.present.event
    is_same_post = present.brings_text and earlier.comment_id == present.comment_id
    if past.now >= past.ledger.known_since or (is_same_post and earlier.brings_text):
        return
    for match in causes.matches_of(cause):
        causes.note_fired(past, cause, match)
        for label in (requested.name for requested in match.requested.labels):
            if label not in past.thread.labels:
                _was_removed(past.context(), label)


def assume_labelled(context: Context, ask: Ask) -> None:
    """An open ask's label is the App's. It starts no clock, as it may have been off meanwhile."""
    for label in () if ask.is_complete else ask.labels:
        if label in context.thread.labels:
            record(OwnChange(Change("label", THIS_APP, context.now, label)), context)
        else:
            _was_removed(context, label)


def _was_removed(context: Context, label: Label) -> None:
    """As by a command: no rule puts it back, but a maintainer still can."""
    record(OwnChange(Change("unlabel", THIS_APP, context.now, label), is_commanded=True), context)
