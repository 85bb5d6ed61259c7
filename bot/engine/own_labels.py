"""What follows, within the same event, from the labels that the App itself changes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from bot.engine import assembly, checklists, clocks, labels, rounds
from bot.engine.builder import PlanBuilder
from bot.engine.evaluate import evaluate
from bot.engine.event_context import EventContext
from bot.model import Label, Person, Thread
from bot.model.actions import Action, AddLabels, RemoveLabel

RuleFilter = Callable[[str], bool]
"""Says of a rule's id whether the rule takes part."""

_APP = Person(bot=True, this_app=True)


@dataclass(frozen=True, slots=True)
class LabelChange:
    kind: Literal["label", "unlabel"]
    label: Label


def every_rule(rule_id: str) -> bool:
    return True


def changes_in(actions: list[Action]) -> list[LabelChange]:
    changes = []
    for action in actions:
        if isinstance(action, RemoveLabel):
            changes.append(LabelChange("unlabel", action.label))
        elif isinstance(action, AddLabels):
            changes += [LabelChange("label", label) for label in action.labels]
    return changes


def kept(builder: PlanBuilder) -> list[LabelChange]:
    """An answered ask's label stays on if the same event starts another. That is a new wait."""
    ask = builder.memory.ask_under(builder.event.key)
    actions = [request.action for request in builder.requests]
    removed = {action.label for action in actions if isinstance(action, RemoveLabel)}
    return [
        LabelChange("label", label) for label in (ask.labels if ask else ()) if label in removed
    ]


def trigger_rules(builder: PlanBuilder, runs: RuleFilter, earlier: list[LabelChange]) -> None:
    """Start the rounds of status labels. With `labels_from: self`, also evaluate the rules.

    A rule's labels may trigger further rules, but each rule fires at most once for an event.
    `earlier` are changes that another builder has made for this event.
    """
    rules, handled = builder.context.rules, set[LabelChange]()
    while True:
        changes = earlier + changes_in(assembly.expected_label_actions(builder))
        change = next((change for change in changes if change not in handled), None)
        if change is None:
            return
        handled.add(change)
        if change.kind == "label":
            rounds.start(builder, change.label)
        if "self" not in rules.labels_from:
            continue
        trigger = _as_event(builder, change, _thread_after(builder.event.thread, changes))
        for rule in trigger.candidates():
            has_fired = any(step.fired and step.rule == rule.id for step in builder.trace)
            if runs(rule.id) and not (has_fired or rule.after):
                evaluate(builder, rule, trigger)
        start_clocks_of_removal(builder, trigger, runs)


def start_clocks_of_removal(builder: PlanBuilder, trigger: EventContext, runs: RuleFilter) -> None:
    """The clocks of added labels start in `follow`."""
    if trigger.event.kind != "unlabel":
        return
    for rule in trigger.candidates():
        if rule.after and runs(rule.id):
            clocks.start(builder, rule, trigger)


def that_start_clocks(builder: PlanBuilder, changes: list[LabelChange]) -> list[LabelChange]:
    """The changes, without the added labels that leave nothing to wait for."""
    memory, rules = builder.memory, builder.context.rules
    is_echo = builder.event.actor.this_app
    finished = (ask for ask in memory.asks if ask.state != "open" or ask.handed_over)
    # The webhook for an ask's label can arrive after the ask is over.
    late = {label for ask in finished for label in ask.labels} if is_echo else set()
    # If a command set an ask's label, nothing was asked.
    idle = late | (memory.commanded & rules.ask_labels)
    return [change for change in changes if change.kind == "unlabel" or change.label not in idle]


def follow(builder: PlanBuilder, runs: RuleFilter, changes: list[LabelChange]) -> None:
    """Start and stop the builder's clocks."""
    for change in changes:
        if change.kind == "unlabel":
            labels.forget(builder.memory, change.label)
            builder.memory.stop_clocks([change.label])
            checklists.end_by_label(builder, change.label, by_app=True)
            continue
        trigger = _as_event(builder, change, builder.event.thread)
        for rule in trigger.candidates():
            if rule.after and runs(rule.id):
                clocks.start(builder, rule, trigger)


def _thread_after(thread: Thread, changes: list[LabelChange]) -> Thread:
    for change in changes:
        if change.kind == "label":
            thread = thread.with_labels([change.label])
        else:
            thread = thread.without_label(change.label)
    return thread


def _as_event(builder: PlanBuilder, change: LabelChange, thread: Thread) -> EventContext:
    event = replace(
        builder.event,
        kind=change.kind,
        label=change.label,
        thread=thread,
        actor=_APP,
        comment=None,
        edit=None,
    )
    return builder.context.for_event(event)
