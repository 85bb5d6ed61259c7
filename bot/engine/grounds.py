"""Whether the rules that fired for a plan would still fire on the thread as it is now."""

from contextlib import suppress

from msgspec.structs import replace

from bot.engine import idle
from bot.engine.context import Context
from bot.engine.text_cache import TooCostly
from bot.engine.view import View
from bot.model import Clock, Comment, Event, Label, Report, Thread
from bot.model.entries import Fired
from bot.model.queries import Comments, Timeline
from bot.rules import Rule
from bot.rules.verdicts import NoAnswer


def gone(context: Context, report: Report) -> dict[str, str]:
    """The rules whose grounds have gone, each with the reason."""
    thread = _without_own_writes(context, report, context.current_thread())
    context = replace(context, event=replace(context.event, thread=thread))
    reasons: dict[str, str] = {}
    for fired in report.grounds.fired:
        if fired.cause and fired.cause.rule in reasons:
            reasons[fired.rule] = reasons[fired.cause.rule]
        elif why := _why_gone(context, report, fired):
            reasons[fired.rule] = why
    return reasons


def _without_own_writes(context: Context, report: Report, thread: Thread) -> Thread:
    """A rule may take off the label that it depends on, and then close."""
    for task in report.tasks:
        for change in filter(thread.shows, task.action.changes()):
            # A write that got no answer may have been made all the same.
            if task.state == "done" or any(map(change.is_like, context.own_changes_since_event())):
                thread = thread.with_changes([change.opposite])
    return thread


def _why_gone(context: Context, report: Report, fired: Fired) -> str | None:
    rule = context.rules.rules.get(fired.rule)
    drastic = [action for action in report.pending_for(fired.rule) if action.is_hard_to_undo]
    if any(not action.remaining(context.get(Timeline()), report.since) for action in drastic):
        return "a person has reopened or unlocked the thread since"
    if not (rule and rule.mode == "live"):  # then the rest of a stored plan is finished
        return "the rule is no longer in force" if drastic else None
    trigger = _trigger(context, rule, fired)
    if why := trigger.why_gone(rule) or _why_wait_is_not_over(trigger, report):
        return why
    with suppress(NoAnswer, TooCostly):
        verdict = rule.condition.check(trigger)
        return None if verdict.holds else f"its conditions no longer hold ({verdict.why})"
    return "its conditions cannot be checked again"


class _ViewOfNow(View):
    def _replies(self) -> list[Comment]:
        """`replied` also counts those who have commented since the event."""
        if self.clock and self.clock.kind != "idle":
            return super()._replies()
        return [comment for comment in self.get(Comments()) if comment.id != self.event.comment_id]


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
    """Up to 1.1, a plan was stored without its clocks."""
    on, thread, at = rule.on[0], context.thread, context.event.at
    label = next((name for name in thread.labels if name.fits(on.label)), Label(on.label))
    kind = "open" if on.kind == "edit" else on.kind
    return Clock(rule.id, at, at, kind, thread.reporter, label, event_at=at - rule.wait)


def _why_wait_is_not_over(trigger: View, report: Report) -> str | None:
    context, clock, grounds = trigger.context, trigger.clock, report.grounds
    if not clock:
        return None
    if context.ledger.is_muted_by_maintainer_since(clock.since):
        return "a maintainer has muted the thread since"
    seen = min(grounds.updated or context.now, context.event.at - 1)
    theirs = (c for c in context.get(Comments()) if c.author.is_same(context.thread.reporter))
    if grounds.opening not in ("", context.thread.digest) or any(c.updated > seen for c in theirs):
        return "the reporter has written since the clock came due"
    last_write = max(task.done_at for task in report.tasks)
    if clock.kind == "idle" and idle.was_active_since(context, clock.started, last_write):
        return "the thread is no longer idle"
    return None
