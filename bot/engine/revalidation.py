"""Decide whether a stored plan still stands, given what people have done since it was made."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import checklists, muting, wording
from bot.engine.context import Context
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Ask, Change, DueClock, Report, Task
from bot.model.actions import Action, AddLabels, Close, PostComment, ReviseComment
from bot.model.queries import Comments, CurrentThread, Timeline


class _Outdated(Exception):
    """The action is not to be sent. The message says why."""


def revalidate(given: Context, report: Report, task: Task) -> Task:
    """The pending task, skipped or changed if need be. Raises `NotFetched` for a lookup."""
    context, action = given.on_trial(), task.action
    try:
        if action.origin != "upkeep":
            _check_still_wanted(context, report, action)
        action = _not_overruled(context, report, action)
        if _belongs_to_ask(action):
            action = _for_ask_as_it_is(context, action)
    except _Outdated as reason:
        return task.skipped(str(reason))
    return replace(task, action=action)


def _check_still_wanted(context: Context, report: Report, action: Action) -> None:
    event = context.event
    if isinstance(event, DueClock):
        since = [c for c in context.get(Comments()) if c.created >= event.at and not c.author.bot]
        if any(comment.author.is_same(event.thread.reporter) for comment in since):
            raise _Outdated("the reporter has written since the clock came due")
        if since and any(rule.id in report.rules for rule in context.rules.idle_rules):
            raise _Outdated("the thread is no longer idle")
        if isinstance(action, PostComment) and context.was_closed_meanwhile(event.thread):
            raise _Outdated("the thread was closed since")
    elif event.kind == "comment" and context.lookups.comment(event.comment_id) is None:
        raise _Outdated("the comment that caused it was deleted")
    if action.origin == "rule":
        _obey_queued_mutes(context)
        if context.ledger.muted:
            raise _Outdated("the thread was muted since")


def _obey_queued_mutes(context: Context) -> None:
    """Their events are still waiting behind this one."""
    event = context.event
    for comment in context.get(Comments()):
        if comment.is_after(event.at, event.comment_id) and muting.may_hold_command(comment.body):
            posted = context.event_like("comment", comment.author, comment=comment)
            if muted := muting.command_in(View(context, replace(posted, at=comment.updated))):
                record(muted, context)


def _not_overruled(context: Context, report: Report, action: Action) -> Action:
    if isinstance(action, PostComment):
        for close in (task.action for task in report.tasks if isinstance(task.action, Close)):
            if not close.remaining(context.get(Timeline()), report.since):
                raise _Outdated("it announces a close, and a person has reopened the thread since")
    if not action.changes():
        return action
    if _was_sent_and_undone(action, context.get(Timeline()), context.event.at):
        raise _Outdated("it was done already, and a later event has undone it")
    if remaining := action.remaining(context.get(Timeline()), report.since):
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


def _belongs_to_ask(action: Action) -> bool:
    if isinstance(action, PostComment):
        return wording.has_checklist(action.body)
    if isinstance(action, ReviseComment):
        return wording.moved() not in action.body
    return isinstance(action, AddLabels) and action.needs_comment


def _for_ask_as_it_is(context: Context, action: Action) -> Action:
    """A checklist, its revision or its label, in the light of what has been answered since."""
    ask, event = _ask_of(context, action), context.event
    if ask is None or not context.rules.facts.keys() >= set(ask.facts):
        raise _Outdated("its ask is no longer open")
    thread = context.get(CurrentThread()) or event.thread
    now = replace(context, event=DueClock(event.key, event.repository, thread, event.at))
    given = checklists.given_facts(now, ask)
    if isinstance(action, ReviseComment):
        if revision := checklists.revision_of(now, ask, given):
            return revision
        raise _Outdated("the checklist is up to date")
    if ask.with_answers(given).is_complete:
        raise _Outdated("what it asks for has been given since")
    if context.was_closed_meanwhile(thread):
        raise _Outdated("the thread was closed since")
    if not isinstance(action, PostComment):
        return action
    rest = ask.with_answers(given).without_given()
    body = wording.revised(action.body, wording.checklist(rest, context.rules.facts, {}), rest)
    return replace(action, body=body or action.body)


def _ask_of(context: Context, action: Action) -> Ask | None:
    state = context.state
    if isinstance(action, ReviseComment):
        current = (ask for ask in state.asks if ask.state in ("open", "answered"))
        return next((ask for ask in current if ask.comment_id == action.comment_id), None)
    if isinstance(action, AddLabels):
        waiting = (ask for ask in state.asks if ask.is_waiting)
        return next((ask for ask in waiting if action.labels[0] in ask.labels), None)
    return state.ask_under(context.event.key)
