"""The built-in commands `/followup mute` and `/followup unmute`."""

import re

from bot.engine.builder import PlanBuilder
from bot.model import Action, Comment, Event, Ledger
from bot.reading.document import Document

_COMMAND = re.compile(r"/followup\s+(un)?mute\b", re.IGNORECASE)


def mentions_muting(event: Event) -> bool:
    return event.brings_text and _COMMAND.search(event.body) is not None


def _wish(lines: list[tuple[int, str]]) -> bool | None:
    """Whether the last command asks for silence."""
    commands = [found for _, line in lines if (found := _COMMAND.match(line))]
    return not commands[-1][1] if commands else None


def mutes(comment: Comment) -> bool:
    lines = Document(comment.body).prose_lines() if _COMMAND.search(comment.body) else ()
    return bool(_wish(list(lines)))


def obey_muting(draft: PlanBuilder, ledger: Ledger) -> None:
    scene, event = draft.scene, draft.scene.event
    if not mentions_muting(event) or (mute := _wish(scene.own_lines())) is None:
        return
    if (earlier := scene.before_edit()) and _wish(earlier.own_lines()) is not None:
        return
    if not (event.actor.is_named(event.thread.reporter.login) or scene.by_maintainer()):
        draft.note("only the reporter or a maintainer can mute or unmute a thread")
        return
    if event.at < ledger.muting_changed:
        draft.note("a later mute or unmute has overtaken this one")
        return
    ledger.muting_changed = event.at
    if mute and not ledger.muted:
        draft.tally(ledger.live.spoke, "muted")
    ledger.muted = mute
    draft.note("the thread is now muted" if mute else "the thread is no longer muted")
    draft.want(Action("react", ("+1",), comment_id=event.comment.id if event.comment else 0))
