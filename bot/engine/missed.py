"""Before a wait on a label ends, take account of what people did since that label was set.

Their events may never have been handled: the App was not installed yet, or a run failed. If a rule
would have taken the label off for one of them, it does so now, without its reply.
"""

from msgspec.structs import replace

from bot.engine import idle, labels
from bot.engine.context import Context
from bot.engine.draft import Draft, Match
from bot.engine.marker import marker_of
from bot.engine.matching import possible_match
from bot.engine.view import View
from bot.model import MINUTE, Edit, Event, Label, Step
from bot.model.actions import RemoveLabel
from bot.model.queries import Comments
from bot.rules import Rule

_SAME_ACT = 15  # seconds within which a comment or another label goes with the label


def catch_up(draft: Draft, label: Label) -> bool:
    """Returns whether the label should have come off."""
    context = draft.context
    if not (match := _missed_removal(context, label)):
        return False
    # In shadow mode the label would stay on, and so each sweep would report its removal.
    acts = not (context.mode.is_shadow or context.is_muted_for(match.rule.id))
    why = f"someone has written or acted since {label} was set"
    context.trace.append(Step(match.rule.id, acts, why, context.mode.is_shadow))
    if acts:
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
    if (since := _when_set(context, label)) is None:
        return None
    events = events_since(context, since)
    if _was_opening_edited(context, since):
        events.append(context.edit_of_opening())
    if idle.was_updated_by_others(context, since + _SAME_ACT):
        events.append(context.event_like("activity", context.thread.reporter))
    past = replace(context, lookups=context.lookups.for_the_past())
    for event in events:
        for rule in (rule for rule in rules if rule.is_set_off_anew_by(event)):
            match = _holding_then_and_now(rule, View(past, event))
            if match and match.requested.takes_off(label):
                return match
    return None


def _when_set(context: Context, label: Label) -> float | None:
    """Without a timeline, the App's last comment is taken to have come with the label."""
    if not context.thread.has_timeline:
        return max((comment.created for comment in context.lookups.own_comments()), default=None)
    changes = [change for change in context.lookups.whole_timeline() if label == change.subject]
    return changes[-1].at if changes and changes[-1].kind == "label" else None


def _holding_then_and_now(rule: Rule, trigger: View) -> Match | None:
    event = trigger.event
    later = [change for change in trigger.context.lookups.whole_timeline() if change.at > event.at]
    then = event.thread.with_changes(change.opposite for change in reversed(later))
    if not possible_match(rule, View(trigger.context, replace(event, thread=then))):
        return None
    return None if trigger.why_undone(rule) else possible_match(rule, trigger)


def events_since(context: Context, moment: float) -> list[Event]:
    """What people have done, as far as the comments and the timeline show it."""
    events = []
    for comment in context.lookups.comments_since(moment):
        if comment.updated > moment and not comment.author.bot:
            is_edit = comment.created <= moment
            edit = Edit(comment.author, context.thread.title, "") if is_edit else None
            event = context.event_like("comment", comment.author, comment=comment, edit=edit)
            events.append(replace(event, at=comment.updated if is_edit else comment.created))
    for change in context.lookups.whole_timeline():
        if change.at > moment and not change.actor.bot and (kind := change.event_kind):
            event = context.event_like(kind, change.actor, label=Label(change.subject))
            events.append(replace(event, at=change.at))
    return events


def _was_opening_edited(context: Context, since: float) -> bool:
    """An idle rule's reply tells what the post said. Without one, an unexplained update counts.

    In a pull request it always does, as it may be a push or a review.
    """
    if context.thread.kind == "pull_request" and idle.has_unexplained_update(context):
        return True
    markers = (marker_of(c) for c in context.get(Comments()) if c.created > since - MINUTE)
    digests = [marker.details.opening for marker in markers if marker and marker.details.opening]
    return digests[0] != context.thread.digest if digests else idle.has_unexplained_update(context)
