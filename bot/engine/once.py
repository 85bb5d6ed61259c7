"""`once`: a rule that fires leaves claims in the thread's ledger, which stop it from repeating."""

from bot.engine.context import Context, RuleSkipped
from bot.engine.draft import Match
from bot.engine.marker import Marker
from bot.model import Event
from bot.model.entries import Fired
from bot.rules.ruleset import Once, Rule


def _of_author(rule_id: str, login: str, account: int = 0) -> set[str]:
    """Markers know a person by login, which can change."""
    return {f"{rule_id}@{login.casefold()}"} | ({f"{rule_id}@#{account}"} if account else set())


def _of_event(rule_id: str, key: str, post: int | None) -> set[str]:
    return {f"{rule_id}#{key if post is None else post or 'open'}"}


def _claims(rule: Rule, event: Event, once: Once) -> set[str]:
    match once:
        case "thread":
            return {rule.id}
        case "author":
            return _of_author(rule.id, event.actor.login, event.actor.id)
        case "event":
            return _of_event(rule.id, event.key, post_of(rule, event))


def post_of(rule: Rule, event: Event) -> int | None:
    """A post and its edits count as one event. This is its comment's id, or 0 for the opening."""
    return event.comment_id if event.brings_text and not rule.takes_as_edit(event) else None


def check(context: Context, rule: Rule, event: Event, is_command: bool) -> None:
    once = rule.once_for(is_command)
    if event.kind != "idle" and not context.state.claims.isdisjoint(_claims(rule, event, once)):
        raise RuleSkipped(f"it has already fired for this {once} ({rule.places['once']})")


def fired(context: Context, match: Match) -> Fired:
    """The thread and the author are always claimed, in case the rule's `once` is changed later."""
    rule = match.rule
    kinds: list[Once] = ["thread", "author", rule.once_for(match.is_command)]
    claims = frozenset(claim for kind in kinds for claim in _claims(rule, match.event, kind))
    trigger, said = match.trigger, tuple(match.requested.paragraphs)
    new = claims - context.state.claims
    return Fired(rule.id, new, trigger.clock, trigger.cause, trigger.changes, said)


def fired_by_marker(context: Context, rule_id: str, marker: Marker, at: float) -> Fired:
    details = marker.details
    claims = _of_event(rule_id, marker.key, details.post)
    if at >= context.state.released.get(rule_id, 0) or marker.key == context.event.key:
        claims |= {rule_id} | _of_author(rule_id, marker.login, details.account)
        if details.ask and rule_id in details.ask.rules:  # it may have joined the list later
            claims |= _of_author(rule_id, details.ask.login)
    return Fired(rule_id, frozenset(claims))
