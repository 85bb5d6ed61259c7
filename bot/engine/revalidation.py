"""The check before a write that was delayed or is hard to undo: does it still stand?"""

from msgspec.structs import replace

from bot.engine import checklists, grounds, muting, wording
from bot.engine.context import Context
from bot.engine.reducer import record
from bot.engine.view import View
from bot.model import Ask, DueClock, Report, Task
from bot.model.actions import Action, AddLabels, PostComment, ReviseComment
from bot.model.queries import Comments, CurrentThread, Timeline


class _Outdated(Exception):
    """The action is not to be sent. The message says why."""


def revalidate(given: Context, report: Report, task: Task) -> Task:
    """The pending task, skipped or reduced if need be. Raises `NotFetched` for a lookup."""
    context = given.scratch_copy()
    if _was_sent_and_undone(context, task.action):
        return task.skipped("it was done already, and a later event has undone it")
    try:
        if task.action.origin != "upkeep":
            _check_still_wanted(context, task.action)
            muted = _muted_rules(context, report, task.action)
            gone = grounds.lost_by_rule(context, report) | muted
            task = _without_rules(context, task, report, gone)
        action = _not_overruled(context, report, task.action)
        return replace(task, action=_for_ask(context, action) if _is_of_ask(action) else action)
    except _Outdated as reason:
        if task.action.is_hard_to_undo and all(map(context.has_made, task.action.changes())):
            return task.done(context.now, 0)  # an earlier attempt arrived, but got no answer
        rules = report.rules_behind(task.action)
        return replace(task.skipped(str(reason)), withdrawn=tuple(rules))


def _was_sent_and_undone(context: Context, action: Action) -> bool:
    """A workflow's job can be run again after a later event has taken its write back."""
    own = context.own_changes_since_event() if action.changes() else []
    return any(
        undoing.at > context.event.at and undoing.is_like(sent.opposite)
        for position, sent in enumerate(own)
        if any(map(sent.is_like, action.changes()))
        for undoing in own[position:]
    )


def _check_still_wanted(context: Context, action: Action) -> None:
    event = context.event
    if event.kind == "gone":
        raise _Outdated("the thread was moved or deleted")
    is_reminder = isinstance(event, DueClock) and isinstance(action, PostComment)
    if is_reminder and context.was_closed_meanwhile(event.thread):
        raise _Outdated("the thread was closed since")


def _muted_rules(context: Context, report: Report, action: Action) -> dict[str, str]:
    """Those behind the action that a mute stops, each with the reason."""
    event = context.event
    for comment in context.get(Comments()):  # their events may be waiting behind this one
        if comment.is_after(event.at, event.comment_id) and muting.may_hold_command(comment.body):
            posted = context.event_like("comment", comment.author, comment=comment)
            if muted := muting.command_in(View(context, replace(posted, at=comment.updated))):
                record(muted, context)
    if not (context.ledger.muted and action.origin == "rule"):
        return {}
    rules, why = report.rules_behind(action), "the thread was muted since"
    if all(map(context.is_muted_for, rules)):
        raise _Outdated(why)
    return dict.fromkeys(filter(context.is_muted_for, rules), why)


def _without_rules(context: Context, task: Task, report: Report, gone: dict[str, str]) -> Task:
    """What is left of the task for the rules whose grounds have not gone."""
    action, rules = task.action, report.rules_behind(task.action)
    if not (withdrawn := [rule for rule in rules if rule in gone]):
        return task
    rest: Action | None
    if isinstance(action, PostComment):
        standing = [f for f in report.grounds.fired if f.rule in rules and f.rule not in gone]
        body = wording.with_only(action.body, standing, context.rules)
        rest = replace(action, body=body) if body else None
    else:
        subjects = action.subjects
        rest = action.only([s for s in subjects if set(report.rules_behind(action, s)) - set(gone)])
    if rest is None:
        raise _Outdated(gone[withdrawn[0]])
    return replace(task, action=rest, withdrawn=tuple(withdrawn))


def _not_overruled(context: Context, report: Report, action: Action) -> Action:
    timeline = context.get(Timeline()) if action.changes() else []
    if remaining := action.remaining(timeline, report.since):
        return remaining
    raise _Outdated("a person has decided otherwise since")


def _is_of_ask(action: Action) -> bool:
    if isinstance(action, ReviseComment):
        return not action.needs_comment  # which one that points to a later checklist does
    is_asks_label = isinstance(action, AddLabels) and action.needs_comment
    return is_asks_label or wording.shows_checklist(action)


def _for_ask(context: Context, action: Action) -> Action:
    """A checklist, its revision or its label, in the light of what has been answered since."""
    ask, event = _ask_of(context, action), context.event
    if ask is None or not context.rules.facts.keys() >= set(ask.facts):
        raise _Outdated("its ask is no longer open")
    thread = context.get(CurrentThread()) or event.thread
    now = replace(context, event=DueClock(event.key, event.repository, thread, event.at))
    given = checklists.given_facts(now, ask)
    if isinstance(action, ReviseComment):
        if revision := checklists.revision_of(now, ask, given):
            return revision
        raise _Outdated("the checklist is up to date")
    if ask.with_answers(given).is_complete:
        raise _Outdated("what it asks for has been given since")
    if context.was_closed_meanwhile(thread):
        raise _Outdated("the thread was closed since")
    if not isinstance(action, PostComment):
        return action
    rest = ask.with_answers(given).without_given()
    body = wording.revised(action.body, wording.checklist(rest, {}, context), rest, context.rules)
    return replace(action, body=body or action.body)


def _ask_of(context: Context, action: Action) -> Ask | None:
    state = context.state
    if isinstance(action, ReviseComment):
        current = (ask for ask in state.asks if ask.state in ("open", "answered"))
        return next((ask for ask in current if ask.comment_id == action.comment_id), None)
    if isinstance(action, AddLabels):
        waiting = (ask for ask in state.asks if ask.is_waiting)
        return next((ask for ask in waiting if action.labels[0] in ask.labels), None)
    return state.ask_under(context.event.key)
