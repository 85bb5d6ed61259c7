"""What the App remembers about one thread."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from bot.model.codec import deep_copy
from bot.model.conversation import Person, Thread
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
    closed_thread: bool = False  # as `RuleState.closed_unanswered`; only version 1.0 set it
    account: int = 0  # the person's id
    after_comment: int = 0  # the id of the comment that caused the ask
    optional: list[str] = []  # those of the facts that do not keep it open
    inherited: list[str] = field(default_factory=list, name="carried")  # from an earlier ask
    joined: dict[str, float] = {}  # when each fact that was added later was added
    needs_clear_answer: bool = field(default=False, name="insists")  # a maintainer asked
    edited: float = 0  # when the person last edited a post of theirs
    handed_over: bool = False  # they replied but were not understood, so it is left to people
    answers: list[int] = []  # ids of the person's comments that gave a fact
    opening: str = ""  # for the reporter, a digest of the opening post, by which to recall an edit
    last_reply: int = 0  # the id of their latest comment
    earlier_round: bool = False  # a status label has been set since it was finished

    def person(self, thread: Thread) -> Person:
        """Only the reporter's ask has labels. That identifies them if `account` was not stored."""
        is_reporters = self.labels and not self.account and thread.reporter.login
        return thread.reporter if is_reporters else Person(self.login, id=self.account)

    def as_recorded(self) -> "Ask":
        """The ask as its comment's marker stores it. `recall` reads the rest from the thread."""
        unrecorded = dict.fromkeys(["comment_id", "edited", "last_reply"], 0)
        return replace(self, state="open", handed_over=False, earlier_round=False, **unrecorded)

    def is_answered_by(self, given: Collection[str]) -> bool:
        return all(fact in given or fact in self.optional for fact in self.facts)


class Clock(Struct, omit_defaults=True):
    """A rule with `after` that is waiting. It names the event that started it, without its text."""

    rule: str
    started: float
    due: float
    kind: EventKind
    actor: Person
    label: Label = NO_LABEL
    comment_id: int = 0
    event_at: float = 0  # when that event happened
    after_comment: int = 0  # the id of the last comment before it, where that matters

    @property
    def since(self) -> float:
        return self.event_at or self.started - 1

    def was_started_by(self, labels: Collection[Label]) -> bool:
        return self.kind == "label" and self.label in labels


class RuleState(Struct, omit_defaults=True):
    """What the App has done in one thread."""

    claims: set[str] = set()  # what `once` has used up
    answered_events: set[str] = field(default_factory=set, name="comments")  # their keys
    requested_events: set[str] = set()  # those of them where a maintainer asked for the reply
    released: dict[str, float] = {}  # rule -> when a status label last released its claims
    idle: dict[str, float] = {}  # idle rule -> when it last acted
    warning: str = ""  # the key of the last event on which a rule had something to say after a wait
    asks: list[Ask] = []
    clocks: list[Clock] = []
    labelled: dict[Label, str] = {}  # each label that the App set, and the rule that set it
    commanded: set[Label] = set()  # those of them that a command set
    removed_by_person: set[Label] = field(default_factory=set, name="removed")
    removed_by_command: set[Label] = field(default_factory=set, name="dismissed")
    last_speakers: list[str] = field(default_factory=list, name="spoke")  # rules in the last reply
    closed: bool = False  # the App closed the thread, and nobody has changed its state since
    closed_unanswered: bool = False  # it did so for want of an answer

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

    live: RuleState = field(default_factory=RuleState)
    shadow: RuleState = field(default_factory=RuleState)
    muted: bool = False
    muted_by_maintainer: bool = False  # rather than by the reporter
    muting_changed: float = 0  # when the latest mute or unmute was written
    is_unread: bool = False  # the thread may have a past that only `recall` can tell

    def copy(self) -> "Ledger":
        """Claims grow with a thread. Copying them as a set is much faster than as JSON."""
        live, shadow = replace(self.live, claims=set()), replace(self.shadow, claims=set())
        copy = deep_copy(replace(self, live=live, shadow=shadow))
        copy.live.claims, copy.shadow.claims = set(self.live.claims), set(self.shadow.claims)
        return copy

    @property
    def next_due(self) -> float | None:
        return min((clock.due for clock in self.live.clocks + self.shadow.clocks), default=None)

    @property
    def watching(self) -> bool:
        """Whether an event that matches no rule could still matter."""
        memories = self.live, self.shadow
        return any(m.open_asks or m.clocks or m.closed_unanswered for m in memories)
