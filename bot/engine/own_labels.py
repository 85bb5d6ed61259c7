"""What follows, within the same event, from the labels that the App itself changes."""

from collections.abc import Sequence

from bot.engine import assembly, observation
from bot.engine.draft import Draft
from bot.engine.evaluate import evaluate
from bot.engine.view import View
from bot.model.entries import OwnChange


def follow(draft: Draft, live_changes: Sequence[OwnChange] = ()) -> list[OwnChange]:
    """Record each change, and return them. With `labels_from: self`, they also set rules off.

    Those may change further labels, but each rule fires at most once for an event. In shadow mode,
    the changes of the live rules set rules off too.
    """
    handled: list[OwnChange] = []
    while True:
        changes = [*live_changes, *assembly.label_changes(draft)]
        if not (entry := next((each for each in changes if each not in handled), None)):
            return changes
        handled.append(entry)
        if entry not in live_changes:
            observation.own_change(draft.context, entry)
        if "self" in draft.context.rules.labels_from:
            _set_off_rules(draft, entry, changes)


def _set_off_rules(draft: Draft, entry: OwnChange, changes: list[OwnChange]) -> None:
    context = draft.context
    trigger = View.of_own_change(context, entry, tuple(each.change for each in changes))
    for rule in trigger.candidates():
        has_fired = any(fired.rule == rule.id for fired in draft.fired)
        if context.mode.runs(rule) and not (has_fired or rule.after):
            evaluate(draft, rule, trigger)
