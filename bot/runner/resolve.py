"""Call the engine, and fetch the answers to its queries until it has decided."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.engine import Fetched, plan, revalidate
from bot.engine.marker import find_reply
from bot.model import MINUTE, Event, Ledger, Plan, Report
from bot.model.queries import CommentById, Comments, CurrentThread, Query, Source
from bot.rules import RuleSet
from bot.runner.attempts import Attempt

T = TypeVar("T")

_LONG_IN_QUEUE = MINUTE
_OLD = 5 * MINUTE  # by GitHub's clock, which may differ from ours


async def decide(
    event: Event, rules: RuleSet, ledger: Ledger, source: Source, attempt: Attempt
) -> Plan:
    fetched = Fetched(attempt.now(), ledger, texts=attempt.texts)
    planner = partial(plan, dry_run=attempt.dry_run, thorough=attempt.thorough)
    waited = fetched.now - attempt.received > _LONG_IN_QUEUE
    if event.kind == "clock":  # it has only the thread's number
        thread = await _fetch(CurrentThread(), fetched, source)
        event = replace(event, thread=thread) if thread else replace(event, kind="gone")
    elif event.kind != "gone" and (waited or fetched.now - event.at > _OLD):
        # The event is late. If it can lead to anything, see what has happened since.
        first = await attempt.compute(partial(planner, event, fetched, rules))
        if isinstance(first, Plan) and not first.actions:
            return first
        if waited and await _was_deleted(event, fetched, source):
            return Plan.nothing("the comment was deleted meanwhile")
        event = await _with_current_state(event, fetched, source)
    return await _resolve(partial(planner, event, fetched, rules), fetched, source, attempt)


async def resume(
    event: Event, report: Report, ledger: Ledger, source: Source, attempt: Attempt
) -> Report:
    """Bring a stored plan up to date before any more of it is sent."""
    fetched = Fetched(attempt.now(), ledger, texts=attempt.texts)
    if (comment := report.comment) and comment.state == "pending":
        # An earlier attempt may have posted it without learning so. Its marker tells.
        comments = fetched.answers[Comments()] = await source.comments(cached=False)
        if posted := find_reply(event.key, comments):
            report = report.with_task(comment, comment.done(attempt.now(), posted.id))
        elif comment.unsure_until <= fetched.now:  # GitHub would have listed it by now
            report = report.with_task(comment, replace(comment, unsure_until=0))
    return await _resolve(partial(revalidate, event, report, fetched), fetched, source, attempt)


async def _resolve(
    engine: Callable[[], T | Query[Any]], fetched: Fetched, source: Source, attempt: Attempt
) -> T:
    while isinstance(result := await attempt.compute(engine), Query):
        await _fetch(result, fetched, source)
    return result


async def _fetch(query: Query[T], fetched: Fetched, source: Source) -> T:
    answer = fetched.answers[query] = await query.fetch(source)
    return answer


async def _was_deleted(event: Event, fetched: Fetched, source: Source) -> bool:
    if event.kind != "comment":
        return False
    return await _fetch(CommentById(event.comment_id), fetched, source) is None


async def _with_current_state(event: Event, fetched: Fetched, source: Source) -> Event:
    """A late event is judged by its own text, but by the thread's present labels and state."""
    now = await _fetch(CurrentThread(), fetched, source)
    if now is None or now.updated <= event.thread.updated:
        return event
    thread = replace(event.thread, labels=now.labels, state=now.state, locked=now.locked)
    return replace(event, thread=thread)
