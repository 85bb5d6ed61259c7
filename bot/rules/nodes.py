"""The values of a rules file. Each knows its position, and every scalar is a string."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import TypeVar

from bot.rules import yaml_hints
from bot.rules.faults import Faults, Invalid, Position, unknown

Choice = TypeVar("Choice", bound=str)

YES = ("true", "yes", "on")
NO = ("false", "no", "off")


@dataclass(slots=True)
class Node:
    at: Position

    def invalid(self, message: str) -> Invalid:
        return Invalid(self.at, message)

    def each(self) -> list["Node"]:
        """The items of a list. One bare value is a list of one."""
        return [self]

    def content(self) -> Hashable:
        """What is written, without where."""
        return tuple(item.content() for item in self.each())

    def text(self) -> str:
        raise self.invalid("expected text here; put it in quotes if it holds ': ', '[' or '{'")

    def texts(self) -> list[str]:
        return [item.text() for item in self.each()]

    def choice(self, what: str, choices: Collection[Choice]) -> Choice:
        text = self.text()
        for choice in choices:
            if choice == text.lower():
                return choice
        raise self.invalid(unknown(what, text, choices))

    def is_yes(self) -> bool:
        return self.choice("value", (*YES, *NO)) in YES

    def mapping(self) -> "Mapping":
        raise self.invalid("expected `key: value` lines here")

    def entries(self, what: str, keys: Collection[str], faults: Faults) -> dict[str, "Node"]:
        """The mapping's values under known keys. The other keys are noted as faults."""
        mapping = self.mapping()
        hints = set()  # a text with several commas is one mistake
        for key in (key for key in mapping.values if key not in keys):
            hint = mapping.how_to_retype(key, keys)
            if not (hint and hint in hints):
                faults.add(mapping.keys[key], hint or unknown(what, key, keys))
            hints.add(hint)
        return {key: value for key, value in mapping.values.items() if key in keys}


@dataclass(slots=True)
class Scalar(Node):
    value: str
    block: bool = False  # written under `|`, so its lines are the file's lines
    bare: bool = False  # written without quotes

    def invalid(self, message: str) -> Invalid:
        hint = message.startswith("expected") and yaml_hints.for_missing_space(self.value)
        return Invalid(self.at, hint or message)

    def content(self) -> Hashable:
        return self.value

    def text(self) -> str:
        if not self.value.strip():
            raise self.invalid("a value is missing or empty here; quote one that starts with '#'")
        return self.value


@dataclass(slots=True)
class Sequence(Node):
    items: list[Node] = field(default_factory=list)

    def each(self) -> list[Node]:
        # An alias of a list, placed in a list, extends it.
        return [node for item in self.items for node in item.each()]


@dataclass(slots=True)
class Mapping(Node):
    values: dict[str, Node] = field(default_factory=dict)
    keys: dict[str, Position] = field(default_factory=dict)

    def mapping(self) -> "Mapping":
        return self

    def content(self) -> Hashable:
        return frozenset((key, value.content()) for key, value in self.values.items())

    def how_to_retype(self, key: str, known_keys: Collection[str]) -> str | None:
        """An unknown key may lack a space after its colon, or be text after a comma."""
        if hint := yaml_hints.for_missing_space(key):
            return hint
        on_its_line = [name for name, at in self.keys.items() if at.line == self.keys[key].line]
        owner = ""  # the last key with a text
        pieces: list[str] = []  # into which commas have cut that text
        for name in on_its_line:
            value = self.values[name]
            if _is_blank(value):
                pieces += [name] if pieces else []
            elif key in pieces[1:]:
                break
            else:
                owner, pieces = name, [value.value] if isinstance(value, Scalar) else []
        return yaml_hints.for_comma(owner, pieces, known_keys) if key in pieces[1:] else None

    def under(self, other: "Mapping") -> "Mapping":
        """This mapping with `other`'s entries laid over it."""
        return Mapping(other.at, self.values | other.values, self.keys | other.keys)


def some(node: Node) -> list[Node]:
    """Like `Node.each`, where an empty list or mapping would be a mistake."""
    items = node.each()
    if items and all(item.values for item in items if isinstance(item, Mapping)):
        return items
    raise node.invalid("this is empty; add an item or remove the key")


def _is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.value
