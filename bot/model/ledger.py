"""What the App remembers about one thread."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct, field

from bot.model.conversation import Person
from bot.model.events import EventKind
from bot.model.label import NO_LABEL, Label


class Ask(Struct, omit_defaults=True):
    """A checklist of facts, addressed to one person."""

    login: str
    facts: list[str]
    rules: list[str]
    key: str  # of the event whose reply holds the checklist
    asked: float
    comment_id: int = 0  # set once that reply is delivered
    labels: list[Label] = []
    given: list[str] = []
    state: Literal["open", "answered", "ended", "replaced"] = "open"
    closed_thread: bool = False  # the App closed the thread while it waited for the answer


class Clock(Struct, omit_defaults=True):
    """A rule with `after` that is waiting. It names the event that started it, without its text."""

    rule: str
    started: float
    due: float
    kind: EventKind
    actor: Person
    label: Label = NO_LABEL
    comment_id: int = 0

    def was_started_by(self, labels: Collection[Label]) -> bool:
        return self.kind == "label" and self.label in labels


class Memory(Struct, omit_defaults=True):
    """What the App has done in one thread."""

    claims: set[str] = set()  # what `once` has used up
    answered_events: set[str] = field(default_factory=set, name="comments")  # their keys
    asks: list[Ask] = []
    clocks: list[Clock] = []
    labelled: dict[Label, str] = {}  # each label that the App set, and the rule that set it
    commanded: set[Label] = set()  # those of them that a command set
    removed_by_person: set[Label] = field(default_factory=set, name="removed")
    removed_by_command: set[Label] = field(default_factory=set, name="dismissed")
    last_speakers: list[str] = field(default_factory=list, name="spoke")  # rules in the last reply
    closed: bool = False  # the App closed the thread, and nobody has changed its state since

    @property
    def open_asks(self) -> list[Ask]:
        return [ask for ask in self.asks if ask.state == "open"]

    def ask_under(self, key: str) -> Ask | None:
        """The open ask in the reply to the event with this key."""
        return next((ask for ask in self.open_asks if ask.key == key), None)

    def stop_clocks(self, labels: Collection[Label]) -> None:
        """Stop the clocks that these labels started."""
        self.clocks = [clock for clock in self.clocks if not clock.was_started_by(labels)]


class Ledger(Struct, omit_defaults=True):
    """A thread's record. What shadow rules would have done is kept apart from what was done."""

    live: Memory = field(default_factory=Memory)
    shadow: Memory = field(default_factory=Memory)
    muted: bool = False
    muting_changed: float = 0  # when the latest mute or unmute was written

    @property
    def next_due(self) -> float | None:
        return min((clock.due for clock in self.live.clocks + self.shadow.clocks), default=None)

    @property
    def watching(self) -> bool:
        """Whether an event that matches no rule could still matter."""
        return any(memory.open_asks or memory.clocks for memory in (self.live, self.shadow))
