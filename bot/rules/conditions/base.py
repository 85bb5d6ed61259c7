"""What every condition is, and the table in which each is registered."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from bot.reading.document import Scope
from bot.rules.grammar import TEXTS, LoadContext, Schema
from bot.rules.nodes import Node
from bot.rules.patterns import Pattern
from bot.rules.verdicts import EventView, Verdict

_LONGEST = 40  # characters of a rule's text in a reason


class Condition(ABC):
    cost: ClassVar[int] = 0  # cheaper conditions are tried first

    gate: frozenset[Pattern] | None = None
    """Patterns of which one must be in the text for this to hold, if there are such."""

    has_command = False
    """Whether this can hold because of a `command`."""

    outcomes_without_model = frozenset([True, False])
    """Whether it can hold, and whether it can fail, where there is no language model."""

    @abstractmethod
    def check(self, view: EventView) -> Verdict: ...

    def times_passed(self, key: str) -> set[int]:
        """For each way in which it can hold, how many conditions with this key that passes."""
        return {0}


class Leaf(Condition):
    """A condition that is written as one key and its value."""

    key: ClassVar[str]
    schema: ClassVar[Schema] = TEXTS

    place = ""
    """Its name and its line, for reasons. It is set once the condition has been read."""

    @abstractmethod
    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None: ...

    def times_passed(self, key: str) -> set[int]:
        return {int(key == self.key)}

    def verdict(self, holds: bool, sentence: str, **details: Any) -> Verdict:
        """The sentence may quote the rule, but never a user: a trace outlasts the text."""
        return Verdict(holds, f"{sentence} ({self.place})", **details)


CONDITIONS: dict[str, type[Leaf]] = {}
L = TypeVar("L", bound=Leaf)


def condition(key: str) -> Callable[[type[L]], type[L]]:
    """Make the class available under this key."""

    def register(cls: type[L]) -> type[L]:
        cls.key = key
        CONDITIONS[key] = cls
        return cls

    return register


def quoted(names: Sequence[str], joint: str = "or") -> str:
    """The first few, each cut short."""
    shown = [f"“{name if len(name) <= _LONGEST else name[:_LONGEST] + '…'}”" for name in names[:3]]
    more = f" {joint} {len(names) - 3} more" if len(names) > 3 else ""
    return f" {joint} ".join(shown) + more
