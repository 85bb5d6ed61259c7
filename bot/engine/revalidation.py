"""Decide whether a stored plan still stands, given what people have done since it was made."""

from typing import Any

from msgspec.structs import replace

from bot.engine import muting, wording
from bot.engine.fetched import Fetched
from bot.model import Event, Person, Report, Task
from bot.model.actions import Action, Close, PostComment
from bot.model.queries import Comments, Query, Timeline
from bot.rules.verdicts import NotFetched


def revalidate(event: Event, report: Report, task: Task, fetched: Fetched) -> Task | Query[Any]:
    """The pending task, skipped or reduced if need be; or a query that is needed first."""
    # A clock's event is stored without the thread's details.
    event = replace(event, thread=replace(event.thread, reporter=Person(report.reporter)))
    try:
        return _revalidated(task, event, report, fetched)
    except NotFetched as error:
        return error.query


def _revalidated(task: Task, event: Event, report: Report, fetched: Fetched) -> Task:
    if isinstance(task.action, PostComment):
        reason = _why_not_post(task.action, event, report, fetched)
        return task.skipped(reason) if reason else task
    if action := _remaining(task.action, report, fetched):
        return replace(task, action=action)
    return task.skipped("a person has decided otherwise since")


def _remaining(action: Action, report: Report, fetched: Fetched) -> Action | None:
    if action.undone_by is None:
        return action
    return action.remaining(fetched.get(Timeline()), report.since)


def _why_not_post(
    comment: PostComment, event: Event, report: Report, fetched: Fetched
) -> str | None:
    closes = (task.action for task in report.tasks if isinstance(task.action, Close))
    if any(_remaining(close, report, fetched) is None for close in closes):
        return "it announces a close, and a person has reopened the thread since"
    if wording.has_checklist(comment.body) and not fetched.ledger.live.ask_under(event.key):
        return "its ask is no longer open"
    if event.kind == "clock" and any(
        later.created > event.at and later.author.is_named(report.reporter)
        for later in fetched.get(Comments())
    ):
        return "the reporter has written since the clock came due"
    return "the thread was muted since" if muting.is_muted_now(event, fetched) else None
