"""Before a wait on a label ends, take account of what people did since that label was set.

Their events may never have been handled: the App was not installed yet, or a run failed. If a rule
would have taken the label off for one of them, it does so now, without its reply.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine import idle, labels
from bot.engine.context import Context
from bot.engine.draft import Draft, Match
from bot.engine.matching import possible_match
from bot.engine.view import View
from bot.model import Edit, Event, Label, Step
from bot.model.actions import RemoveLabel


def catch_up(draft: Draft, label: Label) -> bool:
    """Returns whether the label should have come off."""
    context = draft.context
    if context.ledger.muted or not (match := _missed_removal(context, label)):
        return False
    why = f"someone has written or acted since {label} was set, and that was missed"
    context.trace.append(
        Step(match.rule.id, not context.mode.is_shadow, why, context.mode.is_shadow)
    )
    if not context.mode.is_shadow:  # there the label would stay on, and each sweep would report it
        labels.resolve_names(draft, match)
        labels.request_changes(draft, match)
    return True


def _missed_removal(context: Context, label: Label) -> Match | None:
    rules = [
        rule
        for rule in context.rules.rules.values()
        if rule.mode != "off" and (context.mode.is_shadow or context.mode.runs(rule))
        if rule.writes(RemoveLabel) and not rule.wait
    ]
    if not rules:
        return None
    changes = [change for change in context.lookups.whole_timeline() if label == change.subject]
    if not changes or changes[-1].kind != "label":
        return None
    events = list(_events_since(context, changes[-1].at))
    past = replace(context, lookups=context.lookups.for_the_past())
    for event in events:
        for rule in rules:
            is_set_off = rule.takes_as_edit(event) if event.edit else rule.is_triggered_by(event)
            match = possible_match(rule, View(past, event)) if is_set_off else None
            if match and match.requested.takes_off(label) and not match.trigger.why_gone(rule):
                return match
    return None


def _events_since(context: Context, moment: float) -> Iterator[Event]:
    thread = context.thread
    for comment in context.lookups.comments_since(moment):
        if comment.updated > moment and not comment.author.bot:
            edit = Edit(comment.author, thread.title, "") if comment.created <= moment else None
            yield context.event_like("comment", comment.author, comment=comment, edit=edit)
    for change in context.lookups.whole_timeline():
        if change.at > moment and not change.actor.bot and (kind := change.event_kind):
            yield context.event_like(kind, change.actor, label=Label(change.subject))
    if idle.has_unexplained_update(context):
        yield context.edit_of_opening()
