"""What a language model is asked, and what it may answer. It only picks, and never writes."""

from abc import ABC, abstractmethod
from typing import Literal

from msgspec import Struct

from bot.model.errors import Unavailable
from bot.model.hits import Hit

NONE = "none"
"""The choice of no option."""


class Statement(Struct, frozen=True):
    """What a rule says that a post may be."""

    name: str
    text: str


class Question(Struct, frozen=True):
    """Which of these hits answers the post, or which of these statements is true of it?"""

    title: str
    text: str
    hits: tuple[Hit, ...] = ()
    statements: tuple[Statement, ...] = ()

    @property
    def key(self) -> Literal["answered_in", "about"]:
        """The condition that asks it."""
        return "about" if self.statements else "answered_in"

    @property
    def names(self) -> list[str]:
        return [hit.name for hit in self.hits] + [each.name for each in self.statements]

    def hit_named(self, name: str) -> Hit | None:
        return next((hit for hit in self.hits if hit.name == name), None)


class Choice(Struct, frozen=True):
    name: str  # of an option that was offered, or `NONE`
    is_sure: bool = True


class NotAskedYet(Exception):
    """A sweep's trial has come to a question that the model has not answered."""


class Picker(ABC):
    """A language model, for one event. Its methods raise `Unavailable` if it has no answer."""

    @property
    def why_idle(self) -> str:
        """Why it is never asked here, or else blank."""
        return ""

    async def check_limits(self) -> None:
        """Called first, so that no question is prepared in vain."""
        return

    @abstractmethod
    async def pick(self, question: Question) -> Choice: ...


class NoModel(Picker):
    def __init__(self, why: str) -> None:
        self._why = why

    @property
    def why_idle(self) -> str:
        return self._why

    async def pick(self, question: Question) -> Choice:
        raise Unavailable(self._why)


NO_MODEL = NoModel("none is set up")
