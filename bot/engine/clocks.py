"""Rules with `after`: start their clocks, and fire them when they are due."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import RuleSkipped, consider, triggered
from bot.engine.event_context import EventContext
from bot.engine.text_cache import TooCostly
from bot.model import Clock, Event
from bot.rules import Rule


def start_clock(draft: PlanBuilder, rule: Rule, scene: EventContext) -> None:
    """Start or restart the rule's clock, unless it is already certain that the rule won't fire."""
    event, now = scene.event, scene.known.now
    if event.actor.this_app and any(clock.rule == rule.id for clock in draft.memory.clocks):
        return  # GitHub's echo of the label that started it
    try:
        triggered(draft, rule, scene.before_waiting())
    except (RuleSkipped, TooCostly) as reason:
        draft.note(str(reason), rule.id)
        return
    comment_id = event.comment.id if event.comment else 0
    started = max(now, event.at) + 1
    due = now + (rule.after or 0)
    clock = Clock(rule.id, started, due, event.kind, event.actor, event.label, comment_id)
    draft.memory.clocks = [*(c for c in draft.memory.clocks if c.rule != rule.id), clock]
    draft.note("its clock has started", rule.id)


def _ask_clocks(draft: PlanBuilder) -> Iterator[tuple[Clock, float]]:
    """The clocks that an ask's label started, each with its wait."""
    rules = draft.scene.rules
    labels = {label.casefold() for ask in draft.memory.asks for label in ask.labels}
    for clock in draft.memory.clocks:
        rule = rules.rules.get(clock.rule)
        by_ask = clock.kind == "label" and clock.label.casefold() in labels | rules.ask_labels
        if rule and rule.after and by_ask:
            yield clock, rule.after


def restart_ask_clocks(draft: PlanBuilder, written: float) -> None:
    """The reporter has written, so the wait that an ask's label began starts again."""
    for clock, wait in _ask_clocks(draft):
        if written + wait > clock.due:
            clock.due = written + wait
            draft.note("the reporter wrote, so its clock starts again", clock.rule)


def notice_missed_comments(draft: PlanBuilder) -> None:
    """A clock may come due before a missed webhook is recovered."""
    if any(_ask_clocks(draft)):
        reporter, comments = draft.scene.thread.reporter, draft.scene.known.need_comments()
        written = (c.created for c in comments if c.author.is_named(reporter.login))
        restart_ask_clocks(draft, max(written, default=0))


def take_due(draft: PlanBuilder) -> list[Clock]:
    """Remove and return the clocks that were due first.

    If they are late, those behind them move back as far, so that after downtime a reminder is
    still followed by its full notice.
    """
    now, clocks = draft.scene.known.now, draft.memory.clocks
    first = min((clock.due for clock in clocks), default=None)
    if first is None or first > now:
        return []
    due = [clock for clock in clocks if clock.due == first]
    draft.memory.clocks = [clock for clock in clocks if clock.due != first]
    for clock in draft.memory.clocks:
        if clock.due <= now or clock.started == due[0].started:
            clock.due += now - first
    return due


def ring(draft: PlanBuilder, clock: Clock) -> None:
    scene = draft.scene
    rule = scene.rules.rules.get(clock.rule)
    trigger = _trigger(scene, clock)
    if not rule or rule.mode == "off" or not rule.after:
        draft.note("the rule no longer waits for a clock", clock.rule)
    elif not trigger:
        draft.note("the comment or label that started its clock is gone", rule.id)
    else:
        draft.since = min(draft.since, clock.started)
        consider(draft, rule, EventContext(trigger, scene.known, scene.rules))


def _trigger(scene: EventContext, clock: Clock) -> Event | None:
    """The event that started the clock, on the thread as it is now."""
    event = replace(scene.event, kind=clock.kind, actor=clock.actor, label=clock.label)
    if clock.comment_id:
        comments = (c for c in scene.known.need_comments() if c.id == clock.comment_id)
        return next((replace(event, comment=comment) for comment in comments), None)
    return event if clock.kind != "label" or scene.thread.label(clock.label) else None
