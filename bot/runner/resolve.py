"""Call the engine, and fetch the answers to its queries until it has decided."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.engine import Lookups, NeedsRecall, plan, recall
from bot.engine.planner import has_ask_label
from bot.model import MINUTE, Event, Ledger, Plan, Thread, ThreadWork
from bot.model.queries import CommentById, Comments, CurrentThread, Query, Source, Timeline
from bot.rules import RuleSet
from bot.runner.attempts import Attempt

T = TypeVar("T")

_JUST_NOW = MINUTE
_LONG_IN_QUEUE = MINUTE
_OLD = 5 * MINUTE  # by GitHub's clock, which may differ from ours


def as_event(work: ThreadWork) -> Event:
    if isinstance(work, Event):
        return work
    return Event(work.key, "clock", work.repository, Thread(work.number), at=work.at)


def is_late(event: Event, attempt: Attempt) -> bool:
    """Whether people have had time to act since the event. A clock reads the thread anyway."""
    now = attempt.now()
    has_waited = now - attempt.received > _LONG_IN_QUEUE or now - event.at > _OLD
    return (has_waited or attempt.is_stateless) and event.kind not in ("clock", "gone")


async def decide(
    work: ThreadWork, rules: RuleSet, ledger: Ledger, source: Source, attempt: Attempt
) -> Plan:
    """A thread without a record is recalled first, but only if the event may lead to anything."""
    event = as_event(work)
    fetched = Lookups(attempt.now(), ledger, dict(attempt.answers), attempt.texts)
    if attempt.is_stateless:  # what is left of an earlier run is to be finished
        fetched.repeats = event.key
    if event.kind == "clock":  # it has only the thread's number
        thread = await _fetch(CurrentThread(), fetched, source)
        event = replace(event, thread=thread) if thread else replace(event, kind="gone")
    if _has_no_past(event, ledger, attempt):
        blank = Lookups(fetched.now, Ledger(), {Comments(): [], Timeline(): []}, attempt.texts)
        decided = await _plan(event, rules, blank, source, attempt)
        # An ask reads the thread in any case. If that shows a change, there is a past after all.
        if blank.answers.get(CurrentThread(), event.thread) == event.thread:
            return decided
    if not ledger.is_unread:
        return await _plan(event, rules, fetched, source, attempt)
    if not _depends_on_the_past(event, rules, attempt):
        with suppress(NeedsRecall):
            first = await _plan(event, rules, fetched, source, attempt)
            if not _leads_to_anything(first):
                return first
    recalling = partial(recall, event, fetched, rules)
    fetched.ledger = await resolve(recalling, event, fetched, source, attempt)
    decided = await _plan(event, rules, fetched, source, attempt)
    return replace(decided, ledger=decided.ledger or fetched.ledger)


def _has_no_past(event: Event, ledger: Ledger, attempt: Attempt) -> bool:
    """Whether the thread was opened just now, and the App cannot have written in it yet."""
    if event.kind != "open" or event.edit or event.thread.comment_count:
        return False
    is_first = attempt.number == 1 and ledger == Ledger(is_unread=True)
    # An event from before the start may have been answered by a database that was lost since.
    is_since_start = event.at >= attempt.running_since()
    return is_first and is_since_start and attempt.now() - event.at < _JUST_NOW


def _depends_on_the_past(event: Event, rules: RuleSet, attempt: Attempt) -> bool:
    """Whether the event can matter even if no rule matches it."""
    if event.by_bot or event.kind == "gone":
        return False
    if event.kind == "clock" or has_ask_label(event, rules):
        return True
    # The service would know of an ask without a label, or of a close for want of an answer.
    may_answer = event.kind == "comment" or event.edit is not None
    return attempt.is_stateless and may_answer and rules.awaits_answers


def _leads_to_anything(decided: Plan) -> bool:
    ledger = decided.ledger or Ledger()
    return bool(decided.actions or decided.shadow_actions or ledger.watching)


async def _plan(
    event: Event, rules: RuleSet, fetched: Lookups, source: Source, attempt: Attempt
) -> Plan:
    planner = partial(plan, dry_run=attempt.dry_run, thorough=attempt.thorough)
    if is_late(event, attempt):
        # If it can lead to anything, see what has happened since.
        trial = partial(planner, event, fetched, rules)
        with suppress(NeedsRecall):
            first = await attempt.compute(trial, _length(event, fetched))
            if isinstance(first, Plan) and not first.actions:
                return first
        if await _was_deleted(event, fetched, source):
            return Plan.nothing("the comment was deleted meanwhile")
        event = await _with_current_state(event, fetched, source)
        if event.kind == "label" and event.label not in event.thread.labels:
            return Plan.nothing("the label was removed meanwhile")
    return await resolve(partial(planner, event, fetched, rules), event, fetched, source, attempt)


async def resolve(
    engine: Callable[[], T | Query[Any]],
    event: Event,
    fetched: Lookups,
    source: Source,
    attempt: Attempt,
) -> T:
    while isinstance(result := await attempt.compute(engine, _length(event, fetched)), Query):
        await _fetch(result, fetched, source)
    return result


def _length(event: Event, fetched: Lookups) -> int:
    """How much text the engine may have to read."""
    texts = [event.body, event.thread.body, event.edit.body if event.edit else ""]
    texts += [comment.body for comment in fetched.get_if_fetched(Comments()) or ()]
    return sum(map(len, texts))


async def _fetch(query: Query[T], fetched: Lookups, source: Source) -> T:
    if query not in fetched.answers:
        fetched.put(query, await query.fetch(source))
    return fetched.get(query)


async def _was_deleted(event: Event, fetched: Lookups, source: Source) -> bool:
    if event.kind != "comment":
        return False
    if any(c.id == event.comment_id for c in fetched.get_if_fetched(Comments()) or ()):
        return False
    return await _fetch(CommentById(event.comment_id), fetched, source) is None


async def _with_current_state(event: Event, fetched: Lookups, source: Source) -> Event:
    """A late event is judged by its own text, but by the thread's present labels and state."""
    current = await _fetch(CurrentThread(), fetched, source)
    if current is None or current.updated <= event.thread.updated:
        return event
    thread = replace(
        event.thread,
        labels=current.labels,
        state=current.state,
        locked=current.locked,
        assignees=current.assignees,
        milestone=current.milestone,
    )
    return replace(event, thread=thread)
