"""Judge from a listing alone whether a wait may be over in a thread, so that a sweep reads few."""

from typing import Any, NoReturn, cast

from bot.engine import idle
from bot.engine.clocks import RECALLED_FOR
from bot.engine.context import Context
from bot.engine.lookups import Lookups
from bot.engine.planner import plan
from bot.engine.text_cache import TooCostly
from bot.engine.view import View
from bot.model import DueClock, Label, Ledger, Thread
from bot.model.conversation import ThreadKind
from bot.model.queries import Comments, Query, Timeline
from bot.rules import Rule, RuleSet, Trigger
from bot.rules.verdicts import EventView, NotDueYet, NotFetched, Unknown


def idle_due_times(due: DueClock, rules: RuleSet) -> list[float]:
    """When each idle rule that may act on the thread came due."""
    context, times = Context(due, rules, Ledger(), Lookups(), due.at), []
    for clock in idle.clocks_of(due.thread, context.state, rules):
        if clock.due <= due.at:
            holds = _holds(rules.rules[clock.rule], View.of_clock(context, clock))
            if holds is None or (holds and _would_write(due, rules)):
                times.append(clock.due)
    return times


def is_surely_due(due: DueClock, rules: RuleSet) -> bool:
    """Whether an idle rule's conditions are known to hold, as they can be without any comment."""
    known: dict[Query[Any], Any] = {} if due.thread.comment_count else {Comments(): []}
    context = Context(due, rules, Ledger(), Lookups(known), due.at)
    return any(
        clock.due <= due.at and _holds(rules.rules[clock.rule], View.of_clock(context, clock))
        for clock in idle.clocks_of(due.thread, context.state, rules)
    )


def _would_write(due: DueClock, rules: RuleSet) -> bool:
    """A label that is on already, for example, is not set again."""
    without_history = Lookups({Comments(): [], Timeline(): []})
    try:
        decided = plan(Context(due, rules, Ledger(), without_history, due.at))
    except NotFetched:
        return True
    return bool(decided.actions or decided.shadow_actions)


def clock_due_times(due: DueClock, rules: RuleSet) -> list[float]:
    """For each rule with `after` that may be due, the latest that it can come due."""
    thread = due.thread
    return [
        thread.updated + rule.wait
        for rule in rules.clock_rules
        if rule.covers(thread)
        if thread.created + rule.wait <= due.at and may_be_waiting(rule, thread, due.at)
    ]


def may_be_waiting(rule: Rule, thread: Thread, now: float) -> bool:
    """Whether the thread's labels and state allow that the rule was set off, and still holds."""
    was_set_off = any(_may_have_happened(on, thread, now - rule.wait) for on in rule.on)
    return was_set_off and _holds(rule, cast(EventView, _LabelsAndState(thread))) is not False


def _may_have_happened(trigger: Trigger, thread: Thread, by: float) -> bool:
    if trigger.kind == "label":
        return any(label.fits(trigger.label) for label in thread.labels)
    if trigger.kind == "type" and not Label(thread.type).fits(trigger.label):
        return False
    if trigger.kind == "comment" and not thread.comment_count:
        return False
    return (thread.created if trigger.kind == "open" else thread.updated) >= by - RECALLED_FOR


def may_act_in(rule: Rule, kind: ThreadKind) -> bool:
    """Whether its conditions can hold in any thread of this kind."""
    thread = Thread(0, kind=kind)
    return rule.covers(thread) and _holds(rule, cast(EventView, _KindOnly(thread))) is not False


def _holds(rule: Rule, view: EventView) -> bool | None:
    try:
        return rule.condition.check(view).holds
    except Unknown:
        return None
    except TooCostly:
        return False


class _KindOnly:
    """A view in which all but the thread's kind is unknown."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread

    def __getattr__(self, name: str) -> NoReturn:
        raise NotDueYet


class _LabelsAndState(_KindOnly):
    """A view of a thread in which all that depends on an event is unknown."""

    def thread_when_due(self) -> Thread:
        return self.thread
