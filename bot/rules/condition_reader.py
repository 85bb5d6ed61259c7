"""Read what stands under `when` and `unless`."""

from dataclasses import replace

from bot.reading.document import Scope
from bot.rules.conditions import CONDITIONS, Condition
from bot.rules.faults import Position, RulesError, unknown
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, keyed, one_or_many, reference
from bot.rules.logic import All, AnyOf, Unless
from bot.rules.nodes import Mapping, Node, Sequence, some

CONDITION = one_or_many(reference("condition"))
MAX_DEPTH = 10  # of named conditions that use each other
_PLACE_KEYS = {"section": TEXTS}
NESTING_KEYS: Schema = {
    "in": one_or_many({"anyOf": [enum(Scope.PARTS), keyed(_PLACE_KEYS, "section")]}),
    "is": TEXTS,
    "any": CONDITION,
    "all": CONDITION,
    "unless": CONDITION,
}
"""The keys that may stand beside conditions."""


def read_condition(node: Node, context: LoadContext, scope: Scope) -> Condition:
    """A mapping means all of its keys, and a list any of its items."""
    if isinstance(node, Sequence):
        return _read_entry("any", node.at, node, context, scope)
    if not isinstance(node, Mapping):
        raise node.invalid("expected a condition here, such as `words: crash`")
    if context.within:
        _count_written_out(node, context)
    entries = node.entries("condition", [*CONDITIONS, *NESTING_KEYS], context.faults)
    if node.values.keys() <= {"in"}:
        raise node.invalid("there is no condition here; add one, such as `words: crash`")
    if "in" in entries:
        with context.faults.collecting():
            scope = _read_scope(entries.pop("in"), context)
    parts = []
    for key, value in entries.items():
        with context.faults.collecting():
            parts.append(_read_entry(key, node.keys[key], value, context, scope))
    return All(parts, is_negated=context.is_negated)


def _read_entry(
    key: str, at: Position, node: Node, context: LoadContext, scope: Scope
) -> Condition:
    place = context.place(" in ".join(reversed(context.within)) or key, at)
    if key in CONDITIONS:
        leaf = CONDITIONS[key](node, context, scope)
        leaf.place = place
        return leaf
    if key == "is":
        named = context.each(node, lambda item: read_named(item, context, scope))
        return AnyOf(named, place, is_negated=context.is_negated)
    if key == "unless":
        negated = replace(context, tested_states=set(), is_negated=not context.is_negated)
        return Unless(read_condition(node, negated, scope))
    parts = context.each(node, lambda item: read_condition(item, context, scope))
    if key == "all":
        return All(parts, is_negated=context.is_negated)
    return AnyOf(parts, place, is_negated=context.is_negated)


def read_named(node: Node, context: LoadContext, scope: Scope) -> Condition:
    """It is read anew at each use, as a part of the rule that uses it."""
    name = node.text().strip()
    if name not in context.conditions:
        raise node.invalid(unknown("name under `conditions`", name, context.conditions))
    if name in context.within:
        circle = " → ".join([*context.within[context.within.index(name) :], name])
        raise node.invalid(f"these conditions use each other in a circle: {circle}")
    if len(context.within) == MAX_DEPTH:
        raise node.invalid(f"named conditions can use each other {MAX_DEPTH} levels deep at most")
    context.names_used[name] = None
    inside = replace(context, within=(*context.within, name))
    return read_condition(context.conditions[name], inside, scope)


def _count_written_out(node: Mapping, context: LoadContext) -> None:
    context.budget.named_conditions -= sum(len(value.each()) for value in node.values.values())
    if context.budget.named_conditions < 0:
        context.faults.add(node.at, "the named conditions are too large once each use is counted")
        raise RulesError(context.faults)


def _read_scope(node: Node, context: LoadContext) -> Scope:
    parts: set[str] = set()
    headings: list[str] = []
    for item in some(node):
        if isinstance(item, Mapping):
            for section in item.entries("place", _PLACE_KEYS, context.faults).values():
                headings += section.texts()
        else:
            parts.add(item.choice("place", Scope.PARTS))
    return Scope(frozenset(parts), tuple(headings))
