"""What a condition may ask about an event, and how it answers."""

from dataclasses import dataclass
from typing import Protocol

from bot.model import Need, Person, Thread
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules.patterns import Hit, Pattern


class Unknown(Exception):
    """Neither true nor false yet. With no `need`, only time will tell."""

    def __init__(self, need: Need | None) -> None:
        self.need = need


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    why: str  # in the rule's own terms: it never quotes a user
    hits: tuple[Hit, ...] = ()
    args: tuple[str, ...] = ()


class EventView(Protocol):
    """Any method may raise `Unknown`."""

    actor: Person
    thread: Thread

    def present(self) -> Thread:
        """The thread, for what can change while a clock runs."""

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None: ...

    def command_lines(self, command: Pattern) -> list[tuple[int, str]]:
        """The lines that could hold this command, with their offsets."""

    def by_maintainer(self) -> bool: ...

    def fact(self, fact_id: str) -> Finding | None: ...
