"""What the App remembers about one thread. Only `engine/reducer.py` changes it."""

from collections.abc import Collection

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from bot.model.ask import Ask
from bot.model.conversation import Person
from bot.model.events import EventKind
from bot.model.label import NO_LABEL, Label

_MUTABLE = (set, list, dict)


class Clock(Struct, frozen=True, omit_defaults=True):
    """A rule that is waiting. It names the event that started it, without its text."""

    rule: str
    started: float
    due: float
    kind: EventKind
    actor: Person
    label: Label = NO_LABEL
    comment_id: int = 0
    event_at: float = 0  # when that event happened
    after_comment: int = 0  # the id of the last comment before it, where that matters
    is_tentative: bool = False  # whether that event starts it depends on a lookup that was put off

    @property
    def since(self) -> float:
        return self.event_at or self.started - 1

    def was_started_by(self, labels: Collection[Label]) -> bool:
        return self.kind == "label" and self.label in labels


class RuleState(Struct, omit_defaults=True):
    """What the rules of one mode, live or shadow, have done in a thread."""

    claims: set[str] = set()  # what `once` has used up
    answered_events: set[str] = field(default_factory=set, name="comments")  # their keys
    requested_events: set[str] = set()  # those of them where a maintainer asked for the reply
    released: dict[str, float] = {}  # rule -> when a status label last released its claims
    idle: dict[str, float] = {}  # idle rule -> when it acted, if no person has since
    warning: str = ""  # the key of the last event on which a rule had something to say after a wait
    asks: list[Ask] = []
    clocks: list[Clock] = []
    labelled: dict[Label, str] = {}  # each label that the App set, and the rule that set it
    commanded: set[Label] = set()  # those of them that a command set
    removed_by_person: set[Label] = field(default_factory=set, name="removed")
    removed_by_command: set[Label] = field(default_factory=set, name="dismissed")
    hidden: set[int] = set()  # the comments that the App has hidden
    has_commanded_type: bool = False  # which is a person's choice
    closed: bool = False  # the App closed the thread, and nobody has changed its state since
    closed_unanswered: bool = False  # it did so for want of an answer

    def copy(self) -> "RuleState":
        return RuleState(*[v.copy() if type(v) in _MUTABLE else v for v in astuple(self)])

    @property
    def open_asks(self) -> list[Ask]:
        return [ask for ask in self.asks if ask.is_open]

    def ask_under(self, key: str) -> Ask | None:
        """The open ask in the reply to the event with this key."""
        return next((ask for ask in self.open_asks if ask.key == key), None)


class Ledger(Struct, omit_defaults=True):
    """A thread's record. What shadow rules would have done is kept apart from what was done."""

    live: RuleState = field(default_factory=RuleState)
    shadow: RuleState = field(default_factory=RuleState)
    muted: bool = False
    muted_by_maintainer: bool = False  # rather than by the reporter
    muting_changed: float = 0  # when the latest mute or unmute was written
    is_unread: bool = False  # the thread may have a past that only `recall` can tell
    known_since: float = 0  # of what came before, it lacks all that `recall` cannot see
    is_discussion: bool = False  # noted with its first clock, for the wakeup
    reopened: float = 0  # when a person last reopened it, if it has no timeline to tell that

    def copy(self) -> "Ledger":
        return replace(self, live=self.live.copy(), shadow=self.shadow.copy())

    def is_muted_by_maintainer_since(self, moment: float) -> bool:
        return self.muted and self.muted_by_maintainer and self.muting_changed > moment

    @property
    def next_due(self) -> float | None:
        return min((clock.due for clock in self.live.clocks + self.shadow.clocks), default=None)

    @property
    def watching(self) -> bool:
        """Whether an event that matches no rule could still matter."""
        return any(s.open_asks or s.clocks or s.closed_unanswered for s in (self.live, self.shadow))
