"""An event gets one comment at most. This puts it together, within the limits."""

from typing import Literal

from bot.engine import once, wording
from bot.engine.builder import Match, PlanBuilder
from bot.engine.marker import Details, Marker
from bot.model.actions import Close, PostComment

MAX_COMMENTS = 10  # that the App volunteers in one thread
MAX_PARAGRAPHS = 5  # replies in one comment
MAX_LENGTH = 20_000  # with the longest checklist, still under GitHub's 65,536 characters


def why_not_reply(builder: PlanBuilder, match: Match) -> str | None:
    memory = builder.memory
    paragraphs = builder.paragraphs + match.requested.paragraphs
    volunteered = memory.answered_events - memory.requested_events
    if builder.ledger.muted and not match.by_maintainer:
        return "the thread is muted"
    if builder.event.key in memory.answered_events:
        return "this event was answered already"
    if len(volunteered) >= MAX_COMMENTS and not match.by_maintainer:
        return f"the thread has had its {MAX_COMMENTS} comments"
    if len(paragraphs) > MAX_PARAGRAPHS or sum(map(len, paragraphs)) > MAX_LENGTH:
        return "the comment is long enough already"
    return None


def add_paragraphs(builder: PlanBuilder, match: Match) -> None:
    if paragraphs := match.requested.paragraphs:
        builder.paragraphs += [text for text in paragraphs if text not in builder.paragraphs]
        builder.speakers.append(match)


def _details(builder: PlanBuilder) -> Details:
    """What `recall` needs to know of this comment, beyond its rules."""
    event, memory = builder.event, builder.memory
    by_once = {match.rule.once_for(match.is_command): match for match in builder.speakers}
    per_author, per_event = by_once.get("author"), by_once.get("event")
    ask = memory.ask_under(event.key)
    closes: Literal["unanswered", "other"] | None = None
    if any(isinstance(request.action, Close) for request in builder.requests):
        closes = "unanswered" if memory.closed_unanswered else "other"
    return Details(
        account=per_author.event.actor.id if per_author else 0,
        post=once.post_of(per_event.rule, per_event.event) if per_event else None,
        requested=event.key in memory.requested_events,
        closes=closes,
        ask=ask.as_recorded() if ask else None,
    )


def compose(builder: PlanBuilder) -> PostComment | None:
    """The comment, if any rule has something to say. The builder's memory records it."""
    paragraphs = builder.paragraphs + ([builder.checklist] if builder.checklist else [])
    if not paragraphs:
        return None
    event, memory = builder.event, builder.memory
    rules = list(dict.fromkeys(match.rule.id for match in builder.speakers))
    is_requested = any(match.by_maintainer for match in builder.speakers)
    memory.answered_events.add(event.key)
    if is_requested:
        memory.requested_events.add(event.key)
    memory.last_speakers = rules
    body = wording.comment(
        paragraphs, Marker(event.key, event.actor.login, tuple(rules), _details(builder))
    )
    return PostComment(body, origin="request" if is_requested else "rule")
