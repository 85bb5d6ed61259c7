"""What a condition may ask about an event, and how it answers."""

from dataclasses import dataclass
from typing import Any, Protocol

from bot.model import Event, Person, Thread
from bot.model.hits import Hit as SearchHit
from bot.model.hits import Search
from bot.model.queries import Answer, Query
from bot.reading.contents import Content
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules.patterns import Hit, Pattern


class Unknown(Exception):
    """A condition is neither true nor false yet. Another condition may still decide the rule."""


class NotFetched(Unknown):
    """It depends on the answer to this query."""

    def __init__(self, query: Query[Any]) -> None:
        self.query = query


class NoAnswer(Unknown):
    """It depends on a lookup whose answer cannot be had. The message says why."""


class NotDueYet(Unknown):
    """It depends on how the thread will be when the rule's clock is due."""


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    why: str  # for the trace: it quotes the rule, never a user
    hits: tuple[Hit, ...] = ()
    args: tuple[str, ...] = ()
    is_command: bool = False  # a `command` condition is among those that made it hold
    is_exception: bool = False  # an `unless` made it fail, and the hits are its
    not_found: tuple[Pattern, ...] = ()  # what a text condition that failed looked for
    picks: tuple[
        SearchHit | str, ...
    ] = ()  # what the language model chose: hits, and statements' names


class EventView(Protocol):
    """Any method may raise `Unknown`."""

    actor: Person
    thread: Thread
    event: Event

    def get(self, query: Query[Answer]) -> Answer:
        """Look something up on GitHub or in the search index, or ask the language model."""

    def thread_when_due(self) -> Thread:
        """The thread, for whatever can change while a clock runs."""

    def search(self, pattern: Pattern, scope: Scope) -> Hit | None: ...

    def post_to_search_for(self, *, is_command: bool) -> Search:
        """The thread's title with the event's text; for a command, with the opening post."""

    def command_lines(self, command: Pattern) -> list[tuple[int, str]]:
        """The lines that could hold this command, with their offsets."""

    def by_maintainer(self) -> bool: ...

    def is_maintainer(self, person: Person) -> bool: ...

    def earlier_commenters(self) -> list[Person]:
        """Who has commented before this event; or for a due clock, since it started."""

    def writer_has(self, kind: Content) -> bool: ...

    def fact(self, fact_id: str) -> Finding | None: ...
