"""The App can misread an answer. So a person who has replied is not reminded or closed on."""

from bot.engine import asks, checklists
from bot.engine.builder import Match, PlanBuilder
from bot.model import Ask, Clock
from bot.model.actions import Close, Reopen
from bot.model.queries import Comments
from bot.rules import Rule
from bot.rules.effects import AskFor


def hand_over_instead(builder: PlanBuilder, rule: Rule, clock: Clock) -> bool:
    """If this due clock would chase a person who has replied, leave the thread to people.

    Returns whether it did, in which case the rule must not fire.
    """
    ledger = builder.ledger
    if rule.closes or rule.reads_replies:
        builder.context.fetched.require_comments_since(clock.since)
    # A shadow rule may follow up a live ask.
    known_asks = builder.memory.open_asks
    if builder.memory is not ledger.live:
        known_asks += ledger.live.open_asks
    for ask in known_asks:
        if _follows_up(builder, rule, clock, ask) and _has_replied(builder, ask, clock):
            builder.note("the person asked has replied, and may have been misread", rule.id)
            if ask in builder.memory.asks:
                _hand_over(builder, ask)
            return True
    reporter = builder.event.thread.reporter
    was_asked = any(reporter.is_same(ask.person(builder.event.thread)) for ask in known_asks)
    if not was_asked and _chases_facts(rule) and _answered_a_person(builder, clock):
        builder.note("the reporter has replied, and may have been misread", rule.id)
        return True
    return False


def _chases_facts(rule: Rule) -> bool:
    """It waits for facts, and is not itself the question."""
    return bool(rule.awaited_facts) and not any(isinstance(e, AskFor) for e in rule.effects)


def _answered_a_person(builder: PlanBuilder, clock: Clock) -> bool:
    """A person asked by setting an ask's or a status label, and the reporter has written since."""
    rules, reporter = builder.context.rules, builder.event.thread.reporter
    is_question = clock.label in rules.ask_labels or rules.is_status(clock.label)
    is_by_person = clock.kind == "label" and not clock.actor.bot
    return (
        is_question
        and is_by_person
        and any(
            comment.author.is_same(reporter) and comment.created > clock.since
            for comment in builder.context.get(Comments())
        )
    )


def hand_over_after_last_clock(builder: PlanBuilder) -> None:
    """If a reply was not understood and the ask's clocks have all run, none will hand it over."""
    event, memory = builder.event, builder.memory
    if memory is not builder.ledger.live or not event.brings_text:
        return
    ask = asks.open_ask(builder, event.actor)
    if ask is None or ask.handed_over or any(c.was_started_by(ask.labels) for c in memory.clocks):
        return
    had_clocks = any(
        rule.after and rule.mode == "live" and rule.listens_to("label", label)
        for rule in builder.context.rules.rules.values()
        for label in ask.labels
    )
    if had_clocks and (ask.edited or builder.context.replies_to(ask)):
        builder.note("the person asked has replied, and may have been misread")
        _hand_over(builder, ask)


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


def note_close(builder: PlanBuilder, match: Match, close: Close) -> None:
    """Remember whether the rule closes the thread for want of an answer."""
    rule, event = match.rule, match.event
    waits_on_label = any(map(rule.watches, builder.context.rules.ask_labels))
    waits_on_ask = waits_on_label or asks.open_ask(builder, event.thread.reporter) is not None
    is_status = event.kind == "label" and builder.context.rules.is_status(event.label)
    gives_up = waits_on_ask or (is_status and close.reason == "not_planned")
    wants_answer = match.requested.facts or rule.awaited_facts or (rule.wait and gives_up)
    if event.thread.state == "open":
        builder.memory.closed_unanswered = bool(wants_answer)


def reopen_for_reply(builder: PlanBuilder) -> None:
    """Reopen what was closed for want of an answer, when the reporter comments or edits a post."""
    event, memory = builder.event, builder.memory
    if not (memory.closed_unanswered or any(ask.closed_thread for ask in memory.asks)):
        return
    has_replied = event.edit.editor.is_same(event.actor) if event.edit else event.kind == "comment"
    if not (has_replied and event.brings_text and event.actor.is_same(event.thread.reporter)):
        return
    memory.closed_unanswered = False
    for ask in memory.asks:
        ask.closed_thread = False
    builder.request(Reopen())
    if still_open := asks.open_ask(builder, event.actor):
        _hand_over(builder, still_open)
