"""`once`: a rule that fires leaves claims in the thread's memory, which stop it from repeating."""

from bot.engine.builder import PlanBuilder, RuleSkipped
from bot.engine.marker import Marker, marker_of
from bot.model import Comment, Event, RuleState
from bot.rules.ruleset import Once, Rule


def _claims(rule: Rule, event: Event, once: Once) -> set[str]:
    rule_id = rule.id
    match once:
        case "thread":
            return {rule_id}
        case "author":  # markers know a person by login, which can change
            by_id = {f"{rule_id}@#{event.actor.id}"} if event.actor.id else set()
            return {_login_claim(rule_id, event.actor.login), *by_id}
        case "event":
            post = post_of(rule, event)
            return {f"{rule_id}#{event.key if post is None else post or 'open'}"}


def post_of(rule: Rule, event: Event) -> int | None:
    """A post and its edits count as one event. This is its comment's id, or 0 for the opening."""
    return event.comment_id if event.brings_text and not rule.takes_as_edit(event) else None


def _login_claim(rule_id: str, login: str) -> str:
    return f"{rule_id}@{login.casefold()}"


def check(memory: RuleState, rule: Rule, event: Event, is_command: bool) -> None:
    once = rule.once_for(is_command)
    if event.kind != "idle" and not memory.claims.isdisjoint(_claims(rule, event, once)):
        raise RuleSkipped(f"once: it has already fired for this {once}")


def claim(memory: RuleState, rule: Rule, event: Event, is_command: bool) -> None:
    """The thread and the author are always claimed, in case the rule's `once` is changed later."""
    for kind in ("thread", "author", rule.once_for(is_command)):
        memory.claims |= _claims(rule, event, kind)


def release(memory: RuleState, rule_id: str, now: float) -> None:
    """Let the rule fire again in this thread, though not for an event that it has fired for."""
    memory.claims = {claim for claim in memory.claims if claim.partition("@")[0] != rule_id}
    memory.released[rule_id] = now


def read_markers(builder: PlanBuilder) -> None:
    """Add the claims of those of the App's comments that the ledger does not know of."""
    for comment in builder.context.fetched.own_comments():
        marker = marker_of(comment)
        if marker and marker.key not in builder.memory.answered_events:
            claim_marker(builder, marker, comment)


def claim_marker(builder: PlanBuilder, marker: Marker, comment: Comment) -> None:
    memory, details = builder.memory, marker.details
    memory.answered_events.add(marker.key)
    if details.requested:
        memory.requested_events.add(marker.key)
    post = marker.key if details.post is None else details.post or "open"
    for rule_id in marker.rules:
        if (rule := builder.context.rules.rules.get(rule_id)) and rule.idle:
            memory.idle[rule_id] = max(comment.created, memory.idle.get(rule_id, 0))
        memory.claims.add(f"{rule_id}#{post}")
        if comment.created >= memory.released.get(rule_id, 0) or marker.key == builder.event.key:
            memory.claims |= {rule_id, _login_claim(rule_id, marker.login)}
            if details.ask and rule_id in details.ask.rules:  # it may have joined the list later
                memory.claims.add(_login_claim(rule_id, details.ask.login))
            if details.account:
                memory.claims.add(f"{rule_id}@#{details.account}")
