"""Get the plan for an event or a wakeup, reading as little of the thread as will do."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from bot.engine import Context, Lookups, Mode, NeedsRecall, plan, recall
from bot.engine.relevance import has_ask_label
from bot.model import MINUTE, Comment, DueClock, Event, Ledger, Plan, Thread, ThreadWork
from bot.model.queries import Comments, CurrentThread, Timeline
from bot.rules import RuleSet
from bot.rules.verdicts import NotFetched
from bot.runner.attempts import Attempt
from bot.runner.fetching import Fetcher

_JUST_NOW = MINUTE
_LONG_IN_QUEUE = MINUTE
_OLD = 5 * MINUTE  # by GitHub's clock, which may differ from ours


def is_late(event: ThreadWork | DueClock, attempt: Attempt) -> bool:
    """Whether people have had time to act since the event. A wakeup reads the thread anyway."""
    now = attempt.now()
    has_waited = now - attempt.received > _LONG_IN_QUEUE or now - event.at > _OLD
    is_delayed = has_waited or attempt.was_held_up or attempt.is_stateless
    return is_delayed and isinstance(event, Event) and event.kind != "gone"


async def context_of(
    work: ThreadWork, rules: RuleSet, ledger: Ledger, lookups: Lookups, fetcher: Fetcher
) -> Context:
    event: Event | DueClock
    if isinstance(work, Event):
        event = work
        if work.lacks_labels and (current := await fetcher.get(CurrentThread(), lookups)):
            event = replace(work, thread=replace(work.thread, labels=current.labels))
    elif thread := await fetcher.get(CurrentThread(), lookups):
        event = DueClock(work.key, work.repository, thread, work.at)
    else:
        event = Event(work.key, "gone", work.repository, Thread(work.number), at=work.at)
    attempt = fetcher.attempt
    return Context(event, rules, ledger, lookups, attempt.now(), Mode(is_dry_run=attempt.dry_run))


async def decide(work: ThreadWork, rules: RuleSet, ledger: Ledger, fetcher: Fetcher) -> Plan:
    """A thread without a record is recalled first, but only if the event may lead to anything."""
    attempt = fetcher.attempt
    # Without a database, what is left of an earlier run for this event is to be finished.
    lookups = Lookups(
        dict(attempt.answers), attempt.texts, work.key if attempt.is_stateless else ""
    )
    context = await context_of(work, rules, ledger, lookups, fetcher)
    if _has_no_past(work, ledger, attempt):
        blank = Lookups({Comments(): [], Timeline(): []}, attempt.texts)
        decided = await _plan(replace(context, ledger=Ledger(), lookups=blank), fetcher)
        # An ask reads the thread in any case. If that shows a change, there is a past after all.
        if blank.answers.get(CurrentThread(), context.thread) == context.thread:
            return decided
    if not ledger.is_unread:
        return await _plan(context, fetcher)
    if not _depends_on_the_past(context, attempt):
        with suppress(NeedsRecall):
            first = await _plan(context, fetcher)
            if not (first.actions or first.shadow_actions or (first.ledger or ledger).watching):
                return first
    recalled = await _recall(context, _first_comment(work, ledger, attempt), fetcher)
    decided = await _plan(replace(context, ledger=recalled), fetcher)
    return replace(decided, ledger=decided.ledger or recalled)


async def _recall(context: Context, first_comment: Comment | None, fetcher: Fetcher) -> Ledger:
    lookups, known_since = context.lookups, fetcher.attempt.known_since
    if first_comment and Comments() not in lookups.answers:
        # It stands in for the listing here alone. A rule that reads comments still fetches them.
        timeline = await fetcher.get(Timeline(), lookups)
        lookups.has_no_replies = True
        known = Lookups({Comments(): [first_comment], Timeline(): timeline}, lookups.texts)
        context = replace(context, lookups=known)
    return await fetcher.resolve(partial(recall, known_since=known_since), context)


def _has_no_past(work: ThreadWork, ledger: Ledger, attempt: Attempt) -> bool:
    """Whether the thread was opened just now, and the App cannot have written in it yet."""
    if not isinstance(work, Event) or work.kind != "open" or work.thread.comment_count:
        return False
    return _is_first_sight(work, ledger, attempt)


def _first_comment(work: ThreadWork, ledger: Ledger, attempt: Attempt) -> Comment | None:
    """The event's comment, if no other in its thread can be a reply of the App's or a mute.

    GitHub's count may leave the new comment out. But this process has run since the thread was
    opened, so an earlier reply or mute would have left a record.
    """
    if not isinstance(work, Event) or work.kind != "comment" or work.thread.comment_count > 1:
        return None
    is_watched = work.thread.has_timeline and work.thread.created > attempt.running_since()
    return work.comment if is_watched and _is_first_sight(work, ledger, attempt) else None


def _is_first_sight(event: Event, ledger: Ledger, attempt: Attempt) -> bool:
    """Whether this is the first attempt at a new post, in a thread without a record."""
    is_first = attempt.number == 1 and not attempt.was_held_up and ledger == Ledger(is_unread=True)
    # An event from before the start may have been answered by a database that was lost since.
    is_new = not event.edit and event.at >= attempt.running_since()
    return is_first and is_new and attempt.now() - event.at < _JUST_NOW


def _depends_on_the_past(context: Context, attempt: Attempt) -> bool:
    """Whether the event can matter even if no rule matches it."""
    event = context.event
    if isinstance(event, DueClock):
        return True
    if event.by_bot or event.kind == "gone" or not context.rules.covers(event.thread):
        return False
    # The service would know of an ask without a label, or of a close for want of an answer.
    may_answer = event.kind == "comment" or event.edit is not None
    may_be_awaited = attempt.is_stateless and may_answer and context.rules.awaits_answers
    return may_be_awaited or has_ask_label(event, context.rules)


async def _plan(context: Context, fetcher: Fetcher) -> Plan:
    planner, event = partial(plan, thorough=fetcher.attempt.thorough), context.event
    if isinstance(event, Event) and is_late(event, fetcher.attempt):
        # If it can lead to anything, see what has happened since.
        with suppress(NeedsRecall, NotFetched):
            if not (first := await fetcher.call(planner, context)).actions:
                return first
        # It is judged by its own text, but by the thread's present labels and state.
        current = await fetcher.resolve(Context.current_thread, context)
        if event.kind == "label" and event.label not in current.labels:
            return Plan.nothing("the label was removed meanwhile")
        own = event.thread
        thread = replace(current, title=own.title, body=own.body, updated=own.updated)
        context = replace(context, event=replace(event, thread=thread))
    return await fetcher.resolve(planner, context)
