"""Decide whether a stored plan still stands, given what people have done since it was made."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot.engine import checklists, muting, wording
from bot.engine.event_context import EventContext
from bot.engine.lookups import Lookups
from bot.model import Ask, Change, Event, Report, Task
from bot.model.actions import Action, AddLabels, Close, PostComment, ReviseComment
from bot.model.queries import Comments, CurrentThread, Query, Timeline
from bot.rules import RuleSet
from bot.rules.verdicts import NotFetched


class _Outdated(Exception):
    """The action is not to be sent. The message says why."""


def needs_rules(task: Task) -> bool:
    """Only what belongs to an ask depends on the rules, which define its facts."""
    action = task.action
    if isinstance(action, PostComment):
        return wording.has_checklist(action.body)
    return isinstance(action, ReviseComment) or (
        isinstance(action, AddLabels) and action.needs_comment
    )


def revalidate(
    event: Event, report: Report, task: Task, fetched: Lookups, rules: RuleSet
) -> Task | Query[Any]:
    """The pending task, skipped or changed if need be; or a query that is needed first."""
    try:
        if event.kind == "clock":  # it is stored with only the thread's number
            event = replace(event, thread=fetched.get(CurrentThread()) or event.thread)
        is_idle = any(rule.idle and rule.id in report.rules for rule in rules.idle_rules)
        _check_still_wanted(task.action, event, fetched, is_idle=is_idle)
        action = _not_overruled(task.action, event, report, fetched)
        if needs_rules(task):
            action = _for_ask_as_it_is(action, event, fetched, rules)
    except NotFetched as error:
        return error.query
    except _Outdated as reason:
        return task.skipped(str(reason))
    return replace(task, action=action)


def _check_still_wanted(action: Action, event: Event, fetched: Lookups, *, is_idle: bool) -> None:
    if action.origin == "upkeep":
        return
    if event.kind == "comment" and fetched.comment(event.comment_id) is None:
        raise _Outdated("the comment that caused it was deleted")
    if event.kind == "clock":
        reporter = event.thread.reporter
        if any(
            c.created >= event.at and c.author.is_same(reporter) for c in fetched.get(Comments())
        ):
            raise _Outdated("the reporter has written since the clock came due")
        if is_idle and any(
            c.created >= event.at and not c.author.bot for c in fetched.get(Comments())
        ):
            raise _Outdated("the thread is no longer idle")
        if isinstance(action, PostComment) and fetched.was_closed_since(
            event, fetched.get(CurrentThread())
        ):
            raise _Outdated("the thread was closed since")
    if action.origin == "rule" and muting.is_muted_now(event, fetched):
        raise _Outdated("the thread was muted since")


def _not_overruled(action: Action, event: Event, report: Report, fetched: Lookups) -> Action:
    if isinstance(action, PostComment):
        for close in (task.action for task in report.tasks if isinstance(task.action, Close)):
            if not close.remaining(fetched.get(Timeline()), report.since):
                raise _Outdated("it announces a close, and a person has reopened the thread since")
    if not action.changes():
        return action
    if _was_sent_and_undone(action, fetched.get(Timeline()), event.at):
        raise _Outdated("it was done already, and a later event has undone it")
    if remaining := action.remaining(fetched.get(Timeline()), report.since):
        return remaining
    raise _Outdated("a person has decided otherwise since")


def _was_sent_and_undone(action: Action, timeline: Sequence[Change], since: float) -> bool:
    """Whether the App has done this since that time, and a later event has taken it back."""
    own = [change for change in timeline if change.actor.this_app and change.at >= since]
    return any(
        undoing.at > since and undoing.is_like(sent.opposite)
        for position, sent in enumerate(own)
        if any(map(sent.is_like, action.changes()))
        for undoing in own[position:]
    )


def _for_ask_as_it_is(action: Action, event: Event, fetched: Lookups, rules: RuleSet) -> Action:
    """A checklist, its revision or its label, in the light of what has been answered since."""
    if isinstance(action, ReviseComment) and wording.moved() in action.body:
        return action
    ask = _ask_of(action, event, fetched)
    if ask is None or not rules.facts.keys() >= set(ask.facts):
        raise _Outdated("its ask is no longer open")
    now = replace(
        event,
        kind="clock",
        thread=fetched.get(CurrentThread()) or event.thread,
        comment=None,
        edit=None,
    )
    context = EventContext(now, fetched, rules)
    given = checklists.given_facts(context, ask)
    if isinstance(action, ReviseComment):
        if revision := checklists.revision_of(context, ask, given):
            return revision
        raise _Outdated("the checklist is up to date")
    if ask.is_answered_by(given):
        raise _Outdated("what it asks for has been given since")
    if fetched.was_closed_since(event, fetched.get(CurrentThread())):
        raise _Outdated("the thread was closed since")
    if isinstance(action, PostComment):
        remaining = replace(ask, facts=[fact for fact in ask.facts if fact not in given])
        checklist = wording.checklist(remaining, rules.facts, {})
        return replace(
            action, body=wording.revised(action.body, checklist, remaining) or action.body
        )
    return action


def _ask_of(action: Action, event: Event, fetched: Lookups) -> Ask | None:
    memory = fetched.ledger.live
    if isinstance(action, ReviseComment):
        current = (ask for ask in memory.asks if ask.state in ("open", "answered"))
        return next((ask for ask in current if ask.comment_id == action.comment_id), None)
    if isinstance(action, AddLabels):
        waiting = (ask for ask in memory.open_asks if not ask.handed_over)
        return next((ask for ask in waiting if action.labels[0] in ask.labels), None)
    return memory.ask_under(event.key)
