"""The App can misread an answer. So a person who has replied is not reminded or closed on."""

from bot.engine import asks, checklists
from bot.engine.builder import Match, PlanBuilder
from bot.model import Ask, Clock
from bot.model.actions import Reopen
from bot.rules import Rule


def hand_over_instead(builder: PlanBuilder, rule: Rule, clock: Clock) -> bool:
    """If this due clock would chase a person who has replied, leave the thread to people.

    Returns whether it did, in which case the rule must not fire.
    """
    ledger = builder.ledger
    # A shadow rule may follow up a live ask.
    known_asks = builder.memory.open_asks + [
        a for a in ledger.live.open_asks if builder.memory is not ledger.live
    ]
    for ask in known_asks:
        if _follows_up(builder, rule, clock, ask) and _has_replied(builder, ask, clock):
            builder.note("the person asked has replied, and may have been misread", rule.id)
            if ask in builder.memory.asks:
                _hand_over(builder, ask)
            return True
    return False


def _follows_up(builder: PlanBuilder, rule: Rule, clock: Clock, ask: Ask) -> bool:
    thread = builder.event.thread
    if clock.was_started_by(ask.labels) or any(map(rule.watches, ask.labels)):
        return True
    writer = clock.actor if clock.comment_id else thread.reporter
    return writer.is_same(ask.person(thread)) and not rule.awaited_facts.isdisjoint(ask.facts)


def _has_replied(builder: PlanBuilder, ask: Ask, clock: Clock) -> bool:
    # A person who sets the label again after a reply has read it, and wants more.
    set_again = ask.handed_over and clock.kind == "label" and not clock.actor.this_app
    since = max(ask.asked, clock.since) if set_again else ask.asked
    return (ask.edited > 0 and ask.edited >= since) or bool(builder.context.replies_to(ask, since))


def _hand_over(builder: PlanBuilder, ask: Ask) -> None:
    """The ask's label comes off, so that a person sees the thread. Answers still tick the list."""
    checklists.take_labels_off(builder, ask)
    ask.handed_over = True


def note_close(builder: PlanBuilder, match: Match) -> None:
    """Remember whether the rule closes the thread for want of an answer."""
    rule, event = match.rule, match.event
    waits_on_label = any(map(rule.watches, builder.context.rules.ask_labels))
    waits_on_ask = waits_on_label or asks.open_ask(builder, event.thread.reporter) is not None
    wants_answer = match.requested.facts or rule.awaited_facts or (rule.after and waits_on_ask)
    if event.thread.state == "open":
        builder.memory.closed_unanswered = bool(wants_answer)


def reopen_for_reply(builder: PlanBuilder, answered_before: set[str]) -> None:
    """Reopen what was closed for want of an answer, on any comment or an edit that gives a fact.

    `answered_before` is what `given_so_far` returned before this event was read.
    """
    event, memory = builder.event, builder.memory
    if not (memory.closed_unanswered or any(ask.closed_thread for ask in memory.asks)):
        return
    is_comment = event.kind == "comment" and not event.edit
    has_replied = is_comment or given_so_far(builder) != answered_before
    if not (has_replied and event.brings_text and event.actor.is_same(event.thread.reporter)):
        return
    memory.closed_unanswered = False
    for ask in memory.asks:
        ask.closed_thread = False
    builder.request(Reopen())
    if still_open := asks.open_ask(builder, event.actor):
        _hand_over(builder, still_open)


def given_so_far(builder: PlanBuilder) -> set[str]:
    return {fact for ask in builder.memory.asks for fact in ask.given}
