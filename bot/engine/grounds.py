"""Whether the rules that fired for a plan would still fire on the thread as it is now."""

from msgspec.structs import replace

from bot.engine import clocks, idle, missed
from bot.engine.context import Context
from bot.engine.text_cache import TooCostly
from bot.engine.view import View
from bot.model import MINUTE, Clock, Comment, Event, Report, Thread
from bot.model.entries import Fired
from bot.model.label import NO_LABEL
from bot.model.queries import Comments, Timeline
from bot.rules import Rule
from bot.rules.verdicts import NoAnswer


def lost_by_rule(context: Context, report: Report) -> dict[str, str]:
    """The rules whose grounds have gone, each with the reason."""
    thread = _without_own_writes(context, report, context.current_thread())
    context = replace(context, event=replace(context.event, thread=thread))
    reasons: dict[str, str] = {}
    for fired in report.grounds.fired:
        if fired.cause and fired.cause.rule in reasons:
            reasons[fired.rule] = reasons[fired.cause.rule]
        elif why := _why_lost(context, report, fired):
            reasons[fired.rule] = why
    return reasons


def _without_own_writes(context: Context, report: Report, thread: Thread) -> Thread:
    """A rule may take off the label that it depends on, and then close."""
    for task in report.tasks:
        for change in filter(thread.shows, task.action.changes()):
            # A write that got no answer may have been made all the same.
            if task.state == "done" or context.has_made(change):
                thread = thread.with_changes([change.opposite])
    return thread


def _why_lost(context: Context, report: Report, fired: Fired) -> str | None:
    rule = context.rules.rules.get(fired.rule)
    drastic = [action for action in report.pending_for(fired.rule) if action.is_hard_to_undo]
    if any(not action.remaining(context.get(Timeline()), report.since) for action in drastic):
        return "a person has reopened or unlocked the thread since"
    if not (rule and rule.mode == "live"):  # then the rest of a stored plan is finished
        return "the rule is no longer in force" if drastic else None
    trigger = _trigger(context, rule, fired)
    if why := trigger.why_undone(rule) or _why_wait_is_not_over(rule, trigger, report):
        return why
    if drastic and rule.questions and _was_edited(trigger, context, report):
        return "the text was edited after the language model read it"
    try:
        verdict = rule.condition.check(trigger)
    except (NoAnswer, TooCostly) as reason:
        return f"its conditions are not known to hold ({reason})"
    return None if verdict.holds else f"its conditions no longer hold ({verdict.why})"


def _was_edited(trigger: View, context: Context, report: Report) -> bool:
    if comment := trigger.event.comment:
        return comment.updated > context.event.at
    return report.grounds.opening != context.thread.digest


class _ViewOfNow(View):
    def _replies(self) -> list[Comment]:
        """`replied` also counts those who have commented since the event."""
        if self.clock and self.clock.kind != "idle":
            return super()._replies()
        return [c for c in self.get(Comments()) if not self._is_or_follows_up_event(c)]

    def _is_or_follows_up_event(self, other: Comment) -> bool:
        """Of two maintainers' comments, the second must not keep the first from being the first."""
        event, reporter = self.event, self.thread.reporter
        if not event.comment or event.edit or event.comment.is_after(other.created, other.id):
            return other.id == event.comment_id
        if reporter.is_same(other.author) or reporter.is_same(self.actor):
            return other.author.is_same(self.actor)
        return self.is_maintainer(other.author) == self.by_maintainer()


def _trigger(context: Context, rule: Rule, fired: Fired) -> View:
    event = context.event
    if fired.cause:
        return _ViewOfNow.of_own_change(context, fired.cause, fired.changes)
    if not isinstance(event, Event):
        return _ViewOfNow.of_clock(context, fired.clock or _likely_clock(rule, context))
    if event.comment and event.brings_text:
        listed = context.lookups.comment(event.comment_id)
        is_edited = listed is None or listed.updated > event.comment.updated
        event = replace(event, comment=listed) if is_edited else event
    return _ViewOfNow(context, event)


def _likely_clock(rule: Rule, context: Context) -> Clock:
    """Up to 1.1, a plan was stored without its clocks. Only a label can still be checked."""
    thread, at = context.thread, context.event.at
    clock = Clock(rule.id, at, at, "idle" if rule.idle else "open", thread.reporter)
    clock = replace(clock, event_at=at - rule.wait)
    if any(on.kind != "label" for on in rule.on):
        return clock
    fitting = (label for label in thread.labels if rule.listens_to("label", label))
    return replace(clock, kind="label", label=next(fitting, NO_LABEL))


def _why_wait_is_not_over(rule: Rule, trigger: View, report: Report) -> str | None:
    context, clock, grounds = trigger.context, trigger.clock, report.grounds
    if not clock:
        return None
    if context.ledger.is_muted_by_maintainer_since(clock.since):
        return "a maintainer has muted the thread since"
    # GitHub can date a comment or a change a little later than the update that it caused.
    seen = min((grounds.updated or context.now) + MINUTE, context.event.at - 1)
    theirs = (c for c in context.get(Comments()) if c.author.is_same(context.thread.reporter))
    if grounds.opening not in ("", context.thread.digest) or any(c.updated > seen for c in theirs):
        return "the reporter has written since the clock came due"
    last_write = max(task.done_at for task in report.tasks)
    must_be_idle = clock.kind == "idle" or rule.needs_idle
    if must_be_idle and idle.was_active_since(context, seen, last_write):
        return "the thread is no longer idle"
    past = replace(context, lookups=context.lookups.for_the_past())
    if any(clocks.restarts(past, event, rule) for event in missed.events_since(context, seen)):
        return "its wait has begun again"
    return None
