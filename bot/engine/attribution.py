"""For the scorecard: which rule is behind each write, and which writes a person has undone."""

from collections.abc import Iterator

from bot.engine.draft import Draft
from bot.engine.marker import read_marker
from bot.model import Attribution, DueClock, Label
from bot.model.entries import Muted


def requested(draft: Draft) -> list[Attribution]:
    """Each rule counts, even where several asked for the same write or none is needed."""
    parts = [Attribution("comment", rule=match.rule.id) for match in draft.speakers]
    parts += [Attribution("label", label.casefold(), rule) for rule, label in draft.already_on]
    parts += [
        Attribution(request.action.name, subject.casefold(), request.rule)
        for request in draft.requests
        if request.rule
        for subject in request.action.subjects
    ]
    return list(dict.fromkeys(parts))


def undone(draft: Draft, muted: Muted | None) -> Iterator[Attribution]:
    """One without a rule stands for every rule's. Removing a status label is no complaint."""
    event = draft.context.event
    if isinstance(event, DueClock) or event.by_bot:
        return
    if muted and muted.is_muted:
        yield Attribution("comment")
    if event.kind == "reopen":
        yield Attribution("close")
    if event.kind == "delete_comment" and event.writer.bot and (marker := read_marker(event.body)):
        yield from (Attribution("comment", rule=rule) for rule in marker.rules)
    commanded = [c for r in draft.requests if r.is_commanded for c in r.action.changes()]
    removed = [event.label] if event.kind == "unlabel" else []
    removed += [
        Label(change.subject)
        for change in commanded
        if change.kind == "unlabel" and not any(map(change.opposite.is_like, commanded))
    ]
    for label in removed:
        if not draft.context.rules.is_status(label):
            yield Attribution("label", label.casefold())
