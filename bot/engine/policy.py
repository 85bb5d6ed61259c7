"""Limits on what the App says, and deference to what people have done."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.model import Action, Change, Event, Thread

MAX_COMMENTS = 10  # by the App, in one thread
MAX_PARAGRAPHS = 5  # replies in one comment
MAX_REPLY_LENGTH = 20_000  # with the longest checklist, still under GitHub's 65,536
MAX_ASKS = 3  # in one thread

_UNDONE_BY = {
    "label": "unlabel",
    "unlabel": "label",
    "close": "reopen",
    "reopen": "close",
    "assign": "unassign",
    "lock": "unlock",
}


def obstacle(event: Event) -> str | None:
    """Why nothing can be written to this thread."""
    if event.repository.archived:
        return "the repository is archived"
    return "the thread is locked" if event.thread.locked else None


def can_be_overruled(action: Action) -> bool:
    return action.kind in _UNDONE_BY


def permitted(action: Action, changes: Sequence[Change], since: float) -> Action | None:
    """What is left of an action after the contrary things that others have done since.

    A label that a person took off stays off, however long ago that was.
    """
    contrary = {
        change.subject.casefold()
        for change in changes
        if change.kind == _UNDONE_BY.get(action.kind)
        and not change.actor.this_app
        and (change.at > since or (action.kind == "label" and not change.actor.bot))
    }
    if action.kind in ("label", "unlabel", "assign"):
        values = tuple(value for value in action.values if value.casefold() not in contrary)
        return replace(action, values=values) if values else None
    return None if contrary else action


def caught_up(thread: Thread, changes: Sequence[Change]) -> Thread:
    """The thread's labels and state, with the changes made after the event showed it."""
    labels = {label.casefold(): label for label in thread.labels}
    state = thread.state
    for change in changes:
        if change.at < thread.updated:
            continue
        if change.kind == "label":
            labels[change.subject.casefold()] = change.subject
        elif change.kind == "unlabel":
            labels.pop(change.subject.casefold(), None)
        elif change.kind in ("close", "reopen"):
            state = "closed" if change.kind == "close" else "open"
    return replace(thread, labels=tuple(labels.values()), state=state)
