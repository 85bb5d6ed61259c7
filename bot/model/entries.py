"""The entries of a thread's log, from which the reducer makes its ledger.

The planner records them as it decides, and `recall` reads the same ones from GitHub. Two more kinds
are defined elsewhere: an `Event` is what someone else did, and a `Clock` is one that has started.
"""

from msgspec import Struct

from bot.model import Label
from bot.model.ask import Ask
from bot.model.conversation import Change
from bot.model.ledger import Clock


class Muted(Struct, frozen=True):
    at: float
    is_muted: bool
    by_maintainer: bool


class ReporterWrote(Struct, frozen=True):
    at: float


class OwnChange(Struct, frozen=True, omit_defaults=True):
    """The App has changed the thread's labels, state or assignees."""

    change: Change
    rule: str = ""
    is_commanded: bool = False
    wants_answer: bool = False  # it is a close for want of an answer


class Fired(Struct, frozen=True, omit_defaults=True):
    """A rule has fired. With no `clock` and no `cause`, the event itself has set it off."""

    rule: str
    claims: frozenset[str] = frozenset()  # what it has newly used up of its `once`
    clock: Clock | None = None
    cause: OwnChange | None = None  # a label of the same plan
    changes: tuple[Change, ...] = ()  # with a `cause`, all that the plan had done to the labels
    paragraphs: tuple[str, ...] = ()


class ClockEnded(Struct, frozen=True):
    rule: str


class ActedAfterWait(Struct, frozen=True):
    clock: Clock
    at: float


class Hid(Struct, frozen=True):
    comment_id: int


class Warned(Struct, frozen=True):
    """A rule had something to say after a wait. No close follows unless that is delivered."""


class Replied(Struct, frozen=True):
    key: str  # of the event
    is_requested: bool  # by a maintainer


class Asked(Struct, frozen=True):
    """A new checklist."""

    ask: Ask


class Revised(Struct, frozen=True):
    """A checklist has more questions or more answers."""

    ask: Ask


class HandedOver(Struct, frozen=True):
    ask: Ask


class AskEnded(Struct, frozen=True):
    ask: Ask
    why: str


class PostEdited(Struct, frozen=True):
    """The person asked has edited a post, though no event told of it."""

    ask: Ask
    at: float


class LabelRenamed(Struct, frozen=True):
    old: Label
    new: Label
