"""Call the planner, and fetch what it needs until it has a plan."""

from functools import partial

from msgspec.structs import replace

from bot.engine import Fetched, plan
from bot.github.reads import Reads, unless_gone
from bot.model import MINUTE, Event, Need, Plan, Step, Thread
from bot.rules import RuleSet
from bot.service.context import ServiceContext
from bot.store.queue import Job

_LATE = 5 * MINUTE  # by GitHub's clock, which may differ from ours
_QUICK = 10_000  # characters that the server's own rules plan without leaving the event loop


async def decide(
    context: ServiceContext, job: Job, event: Event, rules: RuleSet, *, trusted: bool
) -> Plan:
    reads = context.reads(event.repository)
    known = Fetched(context.now(), job.ledger)
    event = await _identify(context, event)
    if event.kind == "clock":
        known.thread = await unless_gone(reads.thread(event.thread.number))
        event = replace(event, thread=known.thread) if known.thread else replace(event, kind="gone")
    waited = known.now - job.received > MINUTE
    late = (waited or known.now - event.at > _LATE) and event.kind not in ("clock", "gone")
    while True:
        attempt = partial(plan, event, known, rules, dry_run=context.settings.dry_run)
        if trusted and _size(event, known) < _QUICK:
            decided = attempt()
        else:
            decided = await context.cpu_pool.run(event.repository.installation, attempt)
        if late and (isinstance(decided, Need) or decided.actions):
            late, post = False, event.comment if event.brings_text else None
            if waited and post and not await unless_gone(reads.comment(post.id)):
                return Plan(trace=[Step("", False, "the comment was deleted meanwhile")])
            await _fetch(Need("thread"), known, reads, event)
            event = replace(event, thread=_as_it_is(event.thread, known.need_thread()))
        elif isinstance(decided, Need):
            await _fetch(decided, known, reads, event)
        else:
            return decided


def _as_it_is(thread: Thread, live: Thread) -> Thread:
    """A late event is judged by its own text, but by the thread's present state."""
    if live.updated <= thread.updated:
        return thread
    return replace(thread, labels=live.labels, state=live.state, locked=live.locked)


def _size(event: Event, known: Fetched) -> int:
    history = sum(len(comment.body) for comment in known.comments or ())
    return (
        history + len(event.body + event.thread.body) + len(event.edit.body if event.edit else "")
    )


async def _identify(context: ServiceContext, event: Event) -> Event:
    """Tell the App's own label changes from another bot's."""
    if event.kind in ("label", "unlabel") and await context.app.is_me(event.actor):
        return replace(event, actor=replace(event.actor, this_app=True))
    return event


async def _fetch(need: Need, known: Fetched, reads: Reads, event: Event) -> None:
    number = event.thread.number
    match need.what:
        case "comments":
            comments = await reads.comments(number)
            # A checklist that is not listed may only be listed late. Deleted, it is a 404.
            posted = {ask.comment_id for ask in known.ledger.live.open_asks if ask.comment_id}
            for comment_id in posted - {comment.id for comment in comments}:
                comments += filter(None, [await unless_gone(reads.comment(comment_id))])
            known.comments = comments
        case "changes":
            known.changes = await reads.changes(number)
        case "thread":
            known.thread = await unless_gone(reads.thread(number)) or event.thread
        case "labels":
            existing = await reads.labels()
            known.labels |= {name: existing.get(name.casefold(), "") for name in need.names}
        case "maintainer":
            known.maintainers |= {name: await reads.is_maintainer(name) for name in need.names}
