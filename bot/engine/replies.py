"""An event gets one comment at most. This puts it together, within the limits."""

from bot.engine import once, wording
from bot.engine.draft import Draft, Match
from bot.engine.marker import Details, Marker
from bot.engine.reducer import record
from bot.model import Event
from bot.model.actions import Close, PostComment
from bot.model.entries import Replied

MAX_COMMENTS = 10  # that the App volunteers in one thread
MAX_PARAGRAPHS = 5  # replies in one comment
MAX_LENGTH = 20_000  # with the longest checklist, still under GitHub's 65,536 characters


def why_not_reply(draft: Draft, match: Match) -> str | None:
    context, state = draft.context, draft.context.state
    paragraphs = _paragraphs(draft) + match.requested.paragraphs
    volunteered = state.answered_events - state.requested_events
    if context.is_muted_for(match.rule.id) and not match.by_maintainer:
        return "the thread is muted"
    if context.event.key in state.answered_events:
        return "this event was answered already"
    if len(volunteered) >= MAX_COMMENTS and not match.by_maintainer:
        return f"the thread has had its {MAX_COMMENTS} comments"
    if len(paragraphs) > MAX_PARAGRAPHS or sum(map(len, paragraphs)) > MAX_LENGTH:
        return "the comment is long enough already"
    return None


def compose(draft: Draft) -> PostComment | None:
    """The comment, if any rule has something to say. The ledger records it."""
    if not draft.speakers:
        return None
    context, event, paragraphs = draft.context, draft.context.event, _paragraphs(draft)
    if ask := context.state.ask_under(event.key):
        paragraphs.append(wording.checklist(ask, {}, context))
    rules = tuple(dict.fromkeys(match.rule.id for match in draft.speakers))
    login = event.actor.login if isinstance(event, Event) else ""
    marker = Marker(event.key, login, rules, _details(draft))
    record(Replied(event.key, marker.details.requested), context)
    body = wording.comment(paragraphs, marker, context.rules)
    answered = draft.speakers[0].event.comment_id if context.thread.kind == "discussion" else 0
    return PostComment(body, answered, origin="request" if marker.details.requested else "rule")


def _paragraphs(draft: Draft) -> list[str]:
    return list(dict.fromkeys(text for m in draft.speakers for text in m.requested.paragraphs))


def _details(draft: Draft) -> Details:
    """What `recall` needs to know of this comment, beyond its rules."""
    by_once = {match.rule.once_for(match.is_command): match for match in draft.speakers}
    per_author, per_event = by_once.get("author"), by_once.get("event")
    ask = draft.context.state.ask_under(draft.context.event.key)
    close = next((r for r in draft.requests if isinstance(r.action, Close)), None)
    is_idle = any(match.event.kind == "idle" for match in draft.speakers)
    return Details(
        account=per_author.event.actor.id if per_author else 0,
        post=once.post_of(per_event.rule, per_event.event) if per_event else None,
        requested=any(match.by_maintainer for match in draft.speakers),
        closes=("unanswered" if close.wants_answer else "other") if close else None,
        ask=ask.for_marker() if ask else None,
        opening=draft.context.thread.digest if is_idle else "",
    )
