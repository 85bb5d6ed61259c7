"""An event gets one comment at most. This puts it together, within the limits."""

from bot.engine import wording
from bot.engine.builder import Match, PlanBuilder
from bot.engine.marker import Marker
from bot.model.actions import PostComment

MAX_COMMENTS = 10  # by the App, in one thread
MAX_PARAGRAPHS = 5  # replies in one comment
MAX_LENGTH = 20_000  # with the longest checklist, still under GitHub's 65,536 characters


def why_not_reply(builder: PlanBuilder, match: Match) -> str | None:
    paragraphs = builder.paragraphs + match.requested.paragraphs
    if builder.ledger.muted:
        return "the thread is muted"
    if builder.event.key in builder.memory.answered_events:
        return "this event was answered already"
    if len(builder.memory.answered_events) >= MAX_COMMENTS:
        return f"the thread has had its {MAX_COMMENTS} comments"
    if len(paragraphs) > MAX_PARAGRAPHS or sum(map(len, paragraphs)) > MAX_LENGTH:
        return "the comment is long enough already"
    return None


def add_paragraphs(builder: PlanBuilder, match: Match) -> None:
    if paragraphs := match.requested.paragraphs:
        builder.paragraphs += [text for text in paragraphs if text not in builder.paragraphs]
        builder.speakers.append(match.rule.id)


def compose(builder: PlanBuilder) -> PostComment | None:
    """The comment, if any rule has something to say. The builder's memory records it."""
    paragraphs = builder.paragraphs + ([builder.checklist] if builder.checklist else [])
    if not paragraphs:
        return None
    event, rules = builder.event, list(dict.fromkeys(builder.speakers))
    builder.memory.answered_events.add(event.key)
    builder.memory.last_speakers = rules
    marker = Marker(event.key, event.actor.login, tuple(rules))
    return PostComment(wording.comment(paragraphs, marker))
