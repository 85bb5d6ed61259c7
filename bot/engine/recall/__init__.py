"""Rebuild a thread's ledger from its comments, their markers and its timeline.

The history is gone through in order. What people did passes through the planner's own
bookkeeping; what the App did is read from its markers and its changes.
"""

from collections.abc import Sequence
from typing import Any

from bot.engine.lookups import Lookups
from bot.engine.recall import others, own
from bot.engine.recall.past import SAME_MOMENT, Past, Revision, in_order
from bot.model import Change, Comment, Event, Ledger
from bot.model.queries import Query
from bot.rules import RuleSet
from bot.rules.verdicts import NotFetched


def recall(event: Event, fetched: Lookups, rules: RuleSet) -> Ledger | Query[Any]:
    """The ledger with which to plan this event, or a query whose answer is needed first."""
    try:
        return _recall(event, fetched, rules)
    except NotFetched as error:
        return error.query


def _recall(event: Event, fetched: Lookups, rules: RuleSet) -> Ledger:
    comments, timeline = fetched.all_comments(), fetched.whole_timeline()
    past = Past(event, fetched, rules, timeline)
    own_change = _change_of(event, timeline)
    is_new_post = event.brings_text and not event.edit
    if not (is_new_post and event.kind == "open"):
        others.opened(past)
    for at, entry in in_order(comments, timeline):
        others.drop_lapsed_clocks(past, at)
        past.fetched.now = at
        match entry:
            case Revision():
                own.revised(past, entry.comment)
            case Comment() if entry.author.this_app:
                own.commented(past, entry)
            case Change() if entry.actor.this_app:
                own.changed(past, entry)
            case Comment() if not (is_new_post and entry.id == event.comment_id):
                others.commented(past, entry)
            case Change() if entry is not own_change:
                others.changed(past, entry)
            case _:  # the event itself, which the planner is about to handle
                past.add(entry)
    if event.kind != "clock":
        others.drop_lapsed_clocks(past, event.at)
    others.drop_old_clocks(past)
    others.note_edits(past, comments)
    live, shadow = past.ledger.live, past.ledger.shadow
    shadow.clocks = [clock for clock in live.clocks if clock.rule in rules.shadow_ids]
    live.clocks = [clock for clock in live.clocks if clock.rule not in rules.shadow_ids]
    return past.ledger


def _change_of(event: Event, timeline: Sequence[Change]) -> Change | None:
    """The event's own entry in the timeline, if it has one."""
    alike = (
        change
        for change in timeline
        if change.kind == event.kind and event.label == change.subject
        if change.actor.is_same(event.actor) and abs(change.at - event.at) <= SAME_MOMENT
    )
    return min(alike, key=lambda change: abs(change.at - event.at), default=None)
