"""The App can misread an answer. So a person who has replied is not reminded or closed on."""

from bot.engine import checklists
from bot.engine.context import Context
from bot.engine.draft import Draft
from bot.engine.posts import Posts
from bot.engine.reducer import record
from bot.model import Ask, Clock
from bot.model.entries import HandedOver
from bot.model.queries import Comments
from bot.rules import Rule

_MAY_BE_MISREAD = "has replied, and may have been misread"


def hand_over(draft: Draft, ask: Ask) -> None:
    """The ask's label comes off, so that a person sees the thread."""
    checklists.take_labels_off(draft, ask)
    record(HandedOver(ask), draft.context)


def replace_rule_if_replied(draft: Draft, rule: Rule, clock: Clock) -> bool:
    """If this due clock would chase a person who has replied, leave the thread to people.

    Returns whether it did, in which case the rule must not fire.
    """
    context = draft.context
    asks = [a for a in context.known_asks if a.is_open and _follows_up(context, rule, clock, a)]
    for ask in asks:
        if _has_replied(context, ask, clock):
            context.note(f"the person asked {_MAY_BE_MISREAD}", rule.id)
            if ask in context.state.asks:  # a shadow rule may follow up a live ask
                hand_over(draft, ask)
            return True
    was_asked = any(context.is_asked(context.thread.reporter, ask) for ask in asks)
    waits_for_facts = rule.awaited_facts and not rule.asks
    if waits_for_facts and not was_asked and _answered_someone(context, clock):
        context.note(f"the reporter {_MAY_BE_MISREAD}", rule.id)
        return True
    return False


def hand_over_unless_a_clock_will(draft: Draft, ask: Ask) -> None:
    """If a reply was not understood and the ask's clocks have all run, hand it over now."""
    context = draft.context
    is_timed = any(clock.was_started_by(ask.labels) for clock in context.state.clocks)
    if is_timed or context.mode.is_shadow or not ask.is_waiting:
        return
    had_clocks = any(
        rule.mode == "live" and rule.listens_to("label", label)
        for rule in context.rules.clock_rules
        for label in ask.labels
    )
    if had_clocks and (ask.edited or Posts(context, ask.person(context.thread)).replies_to(ask)):
        context.note(f"the person asked {_MAY_BE_MISREAD}")
        hand_over(draft, ask)


def _follows_up(context: Context, rule: Rule, clock: Clock, ask: Ask) -> bool:
    if clock.was_started_by(ask.labels) or any(map(rule.watches, ask.labels)):
        return True
    writer = clock.actor if clock.comment_id else context.thread.reporter
    return context.is_asked(writer, ask) and not rule.awaited_facts.isdisjoint(ask.facts)


def _has_replied(context: Context, ask: Ask, clock: Clock) -> bool:
    # A person who sets the label again after a reply has read it, and wants more.
    is_set_again = not ask.is_waiting and clock.kind == "label" and not clock.actor.this_app
    since = max(ask.asked, clock.since) if is_set_again else ask.asked
    if ask.edited and ask.edited >= since:
        return True
    return bool(Posts(context, ask.person(context.thread)).replies_to(ask, since))


def _answered_someone(context: Context, clock: Clock) -> bool:
    """Someone asked by setting an ask's or a status label, and the reporter has written since."""
    is_question = clock.label in context.rules.ask_labels or context.rules.is_status(clock.label)
    if not is_question or clock.kind != "label" or clock.actor.this_app:
        return False
    return any(
        comment.author.is_same(context.thread.reporter) and comment.created > clock.since
        for comment in context.get(Comments())
    )
