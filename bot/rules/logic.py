"""Combine conditions, each of which is true, false or not known yet."""

from bot.reading.document import Scope
from bot.rules.conditions import CONDITIONS, Condition
from bot.rules.grammar import LoadContext
from bot.rules.nodes import Mapping, Node, Sequence, some
from bot.rules.verdicts import EventView, Unknown, Verdict

NESTING = ("any", "all", "unless")


class All(Condition):
    def __init__(self, parts: list[Condition]) -> None:
        self._parts = sorted(parts, key=lambda part: part.cost)
        self.gate = min((p.gate for p in parts if p.gate is not None), key=len, default=None)

    def check(self, view: EventView) -> Verdict:
        verdicts = _until(False, self._parts, view)
        if verdicts and not verdicts[-1].holds:
            return verdicts[-1]
        return Verdict(
            True,
            "; ".join(verdict.why for verdict in verdicts if verdict.why),
            tuple(hit for verdict in verdicts for hit in verdict.hits),
            tuple(argument for verdict in verdicts for argument in verdict.args),
        )


class AnyOf(Condition):
    cost = 1

    def __init__(self, parts: list[Condition]) -> None:
        self._parts = parts
        if all(part.gate is not None for part in parts):
            self.gate = frozenset(pattern for part in parts for pattern in part.gate or ())

    def check(self, view: EventView) -> Verdict:
        verdicts = _until(True, self._parts, view)
        if verdicts and verdicts[-1].holds:
            return verdicts[-1]
        return Verdict(False, "; ".join(verdict.why for verdict in verdicts))


class Unless(Condition):
    cost = 3

    def __init__(self, exception: Condition) -> None:
        self._exception = exception

    def check(self, view: EventView) -> Verdict:
        verdict = self._exception.check(view)
        return Verdict(False, f"unless {verdict.why}") if verdict.holds else Verdict(True, "")


def _until(decisive: bool, parts: list[Condition], view: EventView) -> list[Verdict]:
    """Check parts until one decides. What is unknown matters only if none does."""
    verdicts, unknown = [], None
    for part in parts:
        try:
            verdicts.append(part.check(view))
        except Unknown as error:
            unknown = unknown if unknown and unknown.need else error
            continue
        if verdicts[-1].holds == decisive:
            return verdicts
    if unknown:
        raise unknown
    return verdicts


def read_condition(node: Node, context: LoadContext, scope: Scope) -> Condition:
    """A mapping means all of its keys, and a list any of its items."""
    if isinstance(node, Sequence):
        return AnyOf(context.each(node, lambda item: read_condition(item, context, scope)))
    if not isinstance(node, Mapping):
        raise node.invalid("expected a condition here, such as `words: crash`")
    entries = node.entries("condition", [*CONDITIONS, "in", *NESTING], context.faults)
    if node.values.keys() <= {"in"}:
        raise node.invalid("there is no condition here; add one, such as `words: crash`")
    if "in" in entries:
        with context.faults.collecting():
            scope = _read_scope(entries.pop("in"), context)
    parts = []
    for key, value in entries.items():
        with context.faults.collecting():
            parts.append(_read_entry(key, value, context, scope))
    return All(parts)


def read_unless(node: Node, context: LoadContext, scope: Scope) -> Condition:
    is_command = context.command  # a command that must be absent does not make a command rule
    condition = Unless(read_condition(node, context, scope))
    context.command = is_command
    return condition


def _read_entry(key: str, node: Node, context: LoadContext, scope: Scope) -> Condition:
    if key in CONDITIONS:
        return CONDITIONS[key](node, context, scope)
    if key == "unless":
        return read_unless(node, context, scope)
    parts = context.each(node, lambda item: read_condition(item, context, scope))
    return All(parts) if key == "all" else AnyOf(parts)


def _read_scope(node: Node, context: LoadContext) -> Scope:
    parts: set[str] = set()
    headings: list[str] = []
    for item in some(node):
        if isinstance(item, Mapping):
            for section in item.entries("place", ["section"], context.faults).values():
                headings += section.texts()
        else:
            parts.add(item.choice("place", Scope.PARTS))
    return Scope(frozenset(parts), tuple(headings))
