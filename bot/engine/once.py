"""`once`: a rule that fires leaves claims in the thread's memory, which stop it from repeating."""

from bot.engine.builder import PlanBuilder, RuleSkipped
from bot.engine.marker import marker_of
from bot.model import Event, Memory
from bot.rules.ruleset import Once


def _claim(rule_id: str, event: Event, once: Once) -> str:
    match once:
        case "thread":
            return rule_id
        case "author":
            return _author_claim(rule_id, event.actor.login)
        case "event":  # a post and its edits count as one event
            post = event.comment.id if event.comment else "open"
            return f"{rule_id}#{post if event.brings_text else event.key}"


def _author_claim(rule_id: str, login: str) -> str:
    return f"{rule_id}@{login.casefold()}"


def check(memory: Memory, rule_id: str, event: Event, once: Once) -> None:
    if _claim(rule_id, event, once) in memory.claims:
        raise RuleSkipped(f"once: it has already fired for this {once}")


def claim(memory: Memory, rule_id: str, event: Event, once: Once) -> None:
    """The thread and the author are always claimed, in case the rule's `once` is changed later."""
    for kind in ("thread", "author", once):
        memory.claims.add(_claim(rule_id, event, kind))


def read_markers(builder: PlanBuilder) -> None:
    """Add the claims that the App's own comments show, in case the database has lost them."""
    for marker in filter(None, map(marker_of, builder.context.fetched.own_comments())):
        builder.memory.answered_events.add(marker.key)
        for rule_id in marker.rules:
            builder.memory.claims |= {rule_id, _author_claim(rule_id, marker.login)}
