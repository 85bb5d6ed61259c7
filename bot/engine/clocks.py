"""Start the clocks of rules with `after`."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine.context import Context, RuleSkipped
from bot.engine.matching import check_conditions, verdict_of
from bot.engine.reducer import TIMELINE_LAG, record
from bot.engine.text_cache import TooCostly
from bot.engine.view import View, ViewBeforeWait
from bot.model import DAY, Clock, Event
from bot.model.queries import Comments
from bot.rules import Rule
from bot.rules.verdicts import NoAnswer, NotFetched

RECALLED_FOR = 30 * DAY
"""A clock that is overdue by more is not recalled, unless a label on an open thread started it."""


def start(context: Context, event: Event, rules: Iterable[Rule]) -> None:
    """Start or restart each rule's clock, unless it is already certain that it will not fire."""
    for rule in rules:
        if rule.after and rule.mode != "off" and rule.is_triggered_by(event):
            _start(ViewBeforeWait(context.for_rule(rule), event), rule)


def _start(trigger: View, rule: Rule) -> None:
    context, event, is_tentative = trigger.context, trigger.event, False
    try:
        check_conditions(rule, trigger)
    except (RuleSkipped, TooCostly) as reason:
        context.note_skipped(rule.id, reason)
        return
    except (NotFetched, NoAnswer) as unknown:
        if isinstance(unknown, NotFetched) and not unknown.query.is_read_when_due:
            raise
        is_tentative = True
    clock = Clock(
        rule.id,
        started=max(context.now, event.at) + TIMELINE_LAG,
        due=context.now + rule.wait,
        kind=event.kind,
        actor=event.actor,
        label=event.label,
        comment_id=event.comment_id,
        event_at=event.at,
        after_comment=_last_comment_id(context, event) if rule.reads_replies else 0,
        is_tentative=is_tentative,
    )
    record(clock, context)
    context.note(f"its clock has started ({rule.places['after']})", rule.id)


def restarts(context: Context, event: Event, rule: Rule) -> bool:
    """Whether the event is sure to start the rule's clock anew, once it is handled."""
    if not (rule.after and rule.is_set_off_anew_by(event)):
        return False
    try:
        return verdict_of(rule, ViewBeforeWait(context, event)).holds
    except (NoAnswer, TooCostly):
        return False


def _last_comment_id(context: Context, event: Event) -> int:
    """The comment that `replied` counts from."""
    if event.brings_text:
        return event.comment_id
    return max((c.id for c in context.get(Comments()) if c.created <= event.at), default=0)


def settle_tentative(context: Context, rule: Rule) -> None:
    """One of the rule's clocks is due. Find out which event has really started it last."""
    first, *later = [clock for clock in context.state.clocks if clock.rule == rule.id]
    if later:
        latest = next((clock for clock in reversed(later) if _starts(context, rule, clock)), first)
        record(replace(latest, is_tentative=False), context)


def _starts(context: Context, rule: Rule, clock: Clock) -> bool:
    trigger = ViewBeforeWait.of_clock(context, clock)
    try:
        return not trigger.why_undone(rule) and check_conditions(rule, trigger).holds
    except (RuleSkipped, TooCostly):
        return False
    except NoAnswer:
        return True
