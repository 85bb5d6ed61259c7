"""What the readers of a rules file share: tables of keys, their schemas, and `LoadContext`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.model import Label
from bot.reading.facts import Fact
from bot.rules.faults import Faults, Invalid, Position, RulesError, unknown
from bot.rules.nodes import NO, YES, Node, some
from bot.rules.patterns import Pattern
from bot.rules.templates import Template
from bot.rules.verdicts import EventView, Verdict

T = TypeVar("T")
Schema = dict[str, Any]
"""A piece of the JSON Schema that editors use."""


def one_or_many(item: Schema) -> Schema:
    """A list inside the list is an alias, which is checked where its anchor stands."""
    return {"anyOf": [item, {"type": "array", "items": {"anyOf": [item, {"type": "array"}]}}]}


def enum(choices: Iterable[object]) -> Schema:
    return {"enum": list(choices)}


def matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^(?:{pattern})$"}


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def keyed(properties: Schema, *required: str) -> Schema:
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


TEXT: Schema = {"type": ["string", "number", "boolean"]}
TEXTS = one_or_many(TEXT)
YES_OR_NO = enum([True, False, *YES, *NO])


@dataclass(slots=True)
class PatternBudget:
    """What is left for one rule set's patterns. It bounds the time and memory they can take."""

    patterns: int = 10_000
    instructions: int = 2_000_000
    named_conditions: int = 200_000  # the conditions that `is` writes out

    def spend(self, pattern: Pattern) -> bool:
        self.patterns -= 1
        self.instructions -= pattern.size + len(pattern.written)
        return min(self.patterns, self.instructions) >= 0


@dataclass(slots=True)
class LoadContext:
    """What is known while one rule is read, and what is gathered from it."""

    facts: dict[str, Fact]
    faults: Faults
    budget: PatternBudget = field(default_factory=PatternBudget)
    conditions: Mapping[str, Node] = field(default_factory=dict)  # the file's, by name
    own_file: str = ""  # the nearest one, as against those that it extends
    names_used: dict[str, None] = field(default_factory=dict)  # those of them, in order
    within: tuple[str, ...] = ()  # the named conditions that are being read, outermost first
    patterns: list[Pattern] = field(default_factory=list)
    labels: list[tuple[Label, Position]] = field(default_factory=list)  # named without wildcards
    templates: list[Template] = field(default_factory=list)
    tested_labels: list[Label] = field(default_factory=list)  # by `label` conditions
    tested_facts: set[str] = field(default_factory=set)  # by `missing` conditions
    tested_states: set[str] = field(default_factory=set)  # by `state` conditions
    tested_kinds: set[str] = field(default_factory=set)  # by `kind` conditions that must hold
    lookups: set[str] = field(default_factory=set)  # such as "regular", "replied" and "about"
    triggers: set[str] = field(default_factory=set)  # the kinds under `on`
    commands: list[Callable[[EventView], Verdict]] = field(default_factory=list)  # their checks
    statement_names: list[str] = field(default_factory=list)  # under `about`
    is_negated: bool = False  # what is being read stands under an odd number of `unless`

    def place(self, name: str, at: Position) -> str:
        """How a reason points to a part of the file."""
        other_file = "" if at.file == self.own_file else f" of {at.file}"
        return f"{name}, line {at.line}{other_file}"

    def each(self, node: Node, read: Callable[[Node], T]) -> list[T]:
        """Read every item of a list. One that is at fault is noted and left out."""
        values = []
        for item in some(node):
            with self.faults.collecting():
                values.append(read(item))
        return values

    def pattern(self, kind: Callable[[str], Pattern], node: Node) -> Pattern:
        try:
            self.patterns.append(kind(node.text()))
        except ValueError as error:
            raise node.invalid(str(error)) from None
        if not self.budget.spend(self.patterns[-1]):
            self.faults.add(node.at, "over the limit on the number and size of words and patterns")
            raise RulesError(self.faults)
        return self.patterns[-1]

    def fact(self, name: str, at: Position) -> str:
        if name not in self.facts:
            raise Invalid(at, unknown("fact", name, self.facts))
        return name

    def fact_ids(self, node: Node) -> list[str]:
        return self.each(node, lambda item: self.fact(item.text(), item.at))

    def template(self, node: Node) -> Template:
        groups = [group for pattern in self.patterns for group in pattern.groups]
        self.templates.append(Template(node, groups, self.facts))
        return self.templates[-1]

    def label(self, node: Node) -> Label:
        name = Label(node.text().strip())
        if len(name) > 50 or name in (".", ".."):
            raise node.invalid("GitHub cannot use this label; a name has up to 50 characters")
        if "*" not in name and "?" not in name:
            self.labels.append((name, node.at))
        return name


@dataclass(frozen=True, slots=True)
class Key:
    """A key of a mapping in the file: what an editor accepts for it, and how its value is read."""

    schema: Schema
    read: Callable[[Node, LoadContext], Any]


Keys = Mapping[str, Key]


def schema_of(keys: Keys, *required: str) -> Schema:
    return keyed({name: key.schema for name, key in keys.items()}, *required)


def read_keys(node: Node, what: str, keys: Keys, context: LoadContext) -> dict[str, Any]:
    """The mapping's values, read in the table's order. One at fault is noted and left out."""
    entries, values = node.entries(what, keys, context.faults), {}
    for name, key in keys.items():
        if name in entries:
            with context.faults.collecting():
                values[name] = key.read(entries[name], context)
    return values
