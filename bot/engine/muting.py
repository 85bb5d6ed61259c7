"""The built-in commands `/followup mute` and `/followup unmute`."""

import re
from collections.abc import Iterable

from bot.engine.builder import PlanBuilder
from bot.engine.lookups import Lookups
from bot.model import Comment, Event, Person
from bot.model.actions import React
from bot.model.queries import Comments
from bot.reading.document import Document

_COMMAND = re.compile(r"/followup\s+(?P<word>mute|unmute)\b", re.IGNORECASE)


def may_hold_command(event: Event) -> bool:
    return event.brings_text and _COMMAND.search(event.body) is not None


def obey(builder: PlanBuilder) -> None:
    """Mute or unmute the thread, if the event's text says so."""
    context, event, ledger = builder.context, builder.event, builder.ledger
    if not may_hold_command(event) or not (command := _last_command(context.own_lines("/"))):
        return
    if (earlier := context.before_edit()) and _last_command(earlier.own_lines("/")):
        return
    if not _may_mute(event.actor, event, context.fetched):
        builder.note("only the reporter or a maintainer can mute or unmute a thread")
        return
    if event.at < ledger.muting_changed:
        builder.note("a later mute or unmute has been handled already")
        return
    builder.has_muted = command == "mute"
    ledger.muted_by_maintainer = not event.actor.is_same(event.thread.reporter)
    ledger.muted, ledger.muting_changed = command == "mute", event.at
    builder.note("the thread is now muted" if ledger.muted else "the thread is no longer muted")
    builder.request(React("+1", event.comment_id))


def is_muted_now(event: Event, fetched: Lookups) -> bool:
    """Also counts a mute that is still queued behind this event."""
    return fetched.ledger.muted or any(
        comment.is_after(event.at, event.comment_id)
        and comment.updated > fetched.ledger.muting_changed
        and _says_mute(comment)
        and _may_mute(comment.author, event, fetched)
        for comment in fetched.get(Comments())
    )


def _may_mute(person: Person, event: Event, fetched: Lookups) -> bool:
    return person.is_same(event.thread.reporter) or fetched.is_maintainer(person)


def _says_mute(comment: Comment) -> bool:
    if not _COMMAND.search(comment.body):
        return False
    return _last_command(Document(comment.body).prose_lines("/")) == "mute"


def _last_command(lines: Iterable[tuple[int, str]]) -> str | None:
    """Either "mute" or "unmute", if one of the lines starts with a command."""
    commands = (_COMMAND.match(line) for _, line in lines)
    words = [found["word"].lower() for found in commands if found]
    return words[-1] if words else None
