"""The built-in commands `/followup mute` and `/followup unmute`."""

import re

from bot.engine.view import View
from bot.model.entries import Muted

_COMMAND = re.compile(r"/followup\s+(?P<word>mute|unmute)\b", re.IGNORECASE)


def may_hold_command(text: str) -> bool:
    return _COMMAND.search(text) is not None


def command_in(view: View) -> Muted | None:
    """The mute or unmute in the event's text, if it is to be obeyed."""
    context, event = view.context, view.event
    if not (may_hold_command(event.body) and (command := _last_command(view))):
        return None
    if (earlier := view.before_edit()) and _last_command(earlier):
        return None
    is_reporter = event.actor.is_same(event.thread.reporter)
    if not (is_reporter or view.by_maintainer()):
        context.note("only the reporter or a maintainer can mute or unmute a thread")
        return None
    if event.at < context.ledger.muting_changed:
        context.note("a later mute or unmute has been handled already")
        return None
    context.note(
        "the thread is now muted" if command == "mute" else "the thread is no longer muted"
    )
    # The reporter's role is looked up only if some rule depends on it.
    has_policies = any(rule.ignores_mute for rule in context.rules.rules.values())
    by_maintainer = not is_reporter or (has_policies and view.by_maintainer())
    return Muted(event.at, is_muted=command == "mute", by_maintainer=by_maintainer)


def _last_command(view: View) -> str | None:
    """Either "mute" or "unmute", if one of the lines starts with a command."""
    commands = (_COMMAND.match(line) for _, line in view.own_lines("/"))
    words = [found["word"].lower() for found in commands if found]
    return words[-1] if words else None
