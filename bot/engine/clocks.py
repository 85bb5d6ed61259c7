"""Rules with `after`: start their clocks, and evaluate the rules when the clocks are due."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine import waiting
from bot.engine.builder import PlanBuilder, RuleSkipped
from bot.engine.evaluate import check_conditions, evaluate
from bot.engine.event_context import EventContext
from bot.engine.text_cache import TooCostly
from bot.model import Clock, Event
from bot.model.queries import Comments
from bot.rules import Rule

TIMELINE_LAG = 1  # GitHub's timeline can date an event a second later than its webhook does


def start(builder: PlanBuilder, rule: Rule, trigger: EventContext) -> None:
    """Start or restart the rule's clock, unless it is already certain that the rule won't fire."""
    event, now, memory = trigger.event, trigger.fetched.now, builder.memory
    others = [clock for clock in memory.clocks if clock.rule != rule.id]
    is_running = len(others) < len(memory.clocks)
    if event.actor.this_app and is_running:
        return  # GitHub's webhook for the App's own label, which has started this clock already
    try:
        check_conditions(builder, rule, trigger.before_waiting())
    except (RuleSkipped, TooCostly) as reason:
        builder.note(str(reason), rule.id)
        return
    started, due = max(now, event.at) + TIMELINE_LAG, now + (rule.after or 0)
    after_comment = _last_comment_id(builder) if rule.reads_replies else 0
    clock = Clock(
        rule.id,
        started,
        due,
        event.kind,
        event.actor,
        event.label,
        event.comment_id,
        event.at,
        after_comment,
    )
    memory.clocks = [*others, clock]
    builder.note("its clock has started", rule.id)


def _last_comment_id(builder: PlanBuilder) -> int:
    """The comment that `replied` counts from."""
    event = builder.event
    if event.brings_text:
        return event.comment_id
    return max((c.id for c in builder.context.get(Comments()) if c.created <= event.at), default=0)


def started_after(builder: PlanBuilder, moment: float) -> list[Clock]:
    return [clock for clock in builder.memory.clocks if clock.started - TIMELINE_LAG > moment]


def restart_for_reporter(builder: PlanBuilder, written: float) -> None:
    """The reporter has written, so each wait that an ask's label began starts again."""
    for clock, wait in _ask_clocks(builder):
        if written + wait > clock.due:
            clock.due = written + wait
            builder.note("the reporter wrote, so its clock starts again", clock.rule)


def restart_for_missed_comments(builder: PlanBuilder) -> None:
    """A clock can come due before the webhook for the reporter's comment has arrived."""
    if any(_ask_clocks(builder)):
        reporter, comments = builder.event.thread.reporter, builder.context.get(Comments())
        written = (c.created for c in comments if c.author.is_same(reporter))
        restart_for_reporter(builder, max(written, default=0))


def _ask_clocks(builder: PlanBuilder) -> Iterator[tuple[Clock, float]]:
    """The clocks that an ask's label started, each with the length of its wait."""
    rules = builder.context.rules
    labels = rules.ask_labels.union(*(ask.labels for ask in builder.memory.asks))
    for clock in builder.memory.clocks:
        rule = rules.rules.get(clock.rule)
        if rule and rule.after and clock.was_started_by(labels):
            yield clock, rule.after


def take_due(builder: PlanBuilder) -> list[Clock]:
    """Remove and return the clocks that were due first.

    If they are late, as after downtime, the later clocks are put back by as much. That way a
    reminder is still followed by its full notice.
    """
    now, memory = builder.context.fetched.now, builder.memory
    first = min((clock.due for clock in memory.clocks), default=None)
    if first is None or first > now:
        return []
    due = [clock for clock in memory.clocks if clock.due == first]
    memory.clocks = [clock for clock in memory.clocks if clock.due != first]
    for clock in memory.clocks:
        if clock.due <= now or clock.started == due[0].started:
            clock.due += now - first
    return due


def evaluate_due(builder: PlanBuilder, clock: Clock) -> None:
    context = builder.context
    rule = context.rules.rules.get(clock.rule)
    trigger = _trigger(context, clock)
    if not rule or rule.mode == "off" or not rule.after:
        builder.note("the rule no longer waits for a clock", clock.rule)
    elif not trigger:
        builder.note("the comment or label that started its clock is gone", rule.id)
    elif not waiting.hand_over_instead(builder, rule, clock):
        builder.since = min(builder.since, clock.started)
        evaluate(builder, rule, EventContext(trigger, context.fetched, context.rules, clock=clock))


def _trigger(context: EventContext, clock: Clock) -> Event | None:
    """The event that started the clock, on the thread as it is now."""
    event = replace(context.event, kind=clock.kind, actor=clock.actor, label=clock.label)
    if clock.comment_id:
        comment = context.fetched.comment(clock.comment_id)
        return replace(event, comment=comment) if comment else None
    if clock.kind == "label" and clock.label not in context.thread.labels:
        return None
    return event
