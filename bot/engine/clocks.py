"""Rules with `after`: start their clocks, and start them again."""

from collections.abc import Iterator

from bot.engine.builder import PlanBuilder, RuleSkipped
from bot.engine.evaluate import check_conditions
from bot.engine.event_context import EventContext
from bot.engine.text_cache import TooCostly
from bot.model import DAY, Clock
from bot.model.queries import Comments
from bot.rules import Rule

TIMELINE_LAG = 1  # GitHub's timeline can date an event a second later than its webhook does
RECALLED_FOR = 30 * DAY
"""A clock that is overdue by more is not recalled, unless a label on an open thread started it."""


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
        builder.note_skipped(rule.id, reason)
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
