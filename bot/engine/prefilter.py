"""Judge from a listing alone whether a wait may be over in a thread, so that a sweep reads few."""

from typing import NoReturn, cast

from bot.engine import idle
from bot.engine.clocks import RECALLED_FOR
from bot.engine.event_context import EventContext
from bot.engine.lookups import Lookups
from bot.engine.overdue import trigger_of
from bot.engine.planner import plan
from bot.engine.text_cache import TooCostly
from bot.model import Event, Plan, RuleState, Thread
from bot.model.queries import Comments, Timeline
from bot.rules import Rule, RuleSet, Trigger
from bot.rules.verdicts import EventView, NotDueYet, Unknown


def idle_due_times(event: Event, rules: RuleSet) -> list[float]:
    """When each idle rule that may act on the thread of this `clock` event came due."""
    context, times = EventContext(event, Lookups(event.at), rules), []
    for clock in idle.clocks_of(event.thread, RuleState(), rules):
        if clock.due <= event.at and (trigger := trigger_of(context, clock)):
            holds = _holds(rules.rules[clock.rule], trigger)
            if holds is None or (holds and _would_write(event, rules)):
                times.append(clock.due)
    return times


def _would_write(event: Event, rules: RuleSet) -> bool:
    """A label that is on already, for example, is not set again."""
    without_history = Lookups(event.at, answers={Comments(): [], Timeline(): []})
    result = plan(event, without_history, rules)
    return not isinstance(result, Plan) or bool(result.actions or result.shadow_actions)


def clock_due_times(event: Event, rules: RuleSet) -> list[float]:
    """For each rule with `after` that may be due, the latest that it can come due."""
    thread, view = event.thread, cast(EventView, _LabelsAndState(event.thread))
    return [
        thread.updated + rule.wait
        for rule in rules.clock_rules
        if thread.created + rule.wait <= event.at
        and any(_may_have_happened(on, thread, event.at - rule.wait) for on in rule.on)
        and _holds(rule, view) is not False
    ]


def _may_have_happened(trigger: Trigger, thread: Thread, by: float) -> bool:
    if trigger.kind == "label":
        return any(label.fits(trigger.label) for label in thread.labels)
    if trigger.kind == "comment" and not thread.comment_count:
        return False
    return (thread.created if trigger.kind == "open" else thread.updated) >= by - RECALLED_FOR


def _holds(rule: Rule, view: EventView) -> bool | None:
    try:
        return rule.condition.check(view).holds
    except Unknown:
        return None
    except TooCostly:
        return False


class _LabelsAndState:
    """A view of a thread in which all that depends on an event is unknown."""

    def __init__(self, thread: Thread) -> None:
        self.thread = thread

    def thread_when_due(self) -> Thread:
        return self.thread

    def __getattr__(self, name: str) -> NoReturn:
        raise NotDueYet
