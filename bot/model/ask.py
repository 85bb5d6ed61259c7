"""An ask is a checklist of facts for one person. This is its state machine.

    waiting ──────┬──▶ answered   nothing that is required is missing
       │          ├──▶ ended      a maintainer removed its label or its comment
       ▼          └──▶ replaced   a later comment holds its questions
    handed over ──┘

An ask is handed over when its person has replied and was not understood. Nobody is reminded or
closed on after that, but answers still tick the list. Those first two states are the open ones.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from bot.model.conversation import Person, Thread
from bot.model.label import Label

T = TypeVar("T")

_ANSWERS_KEPT = 10


def _distinct(*parts: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for part in parts for item in part))


class Ask(Struct, frozen=True, omit_defaults=True):
    login: str
    facts: tuple[str, ...]
    rules: tuple[str, ...]
    key: str  # of the event whose reply holds the checklist
    asked: float
    comment_id: int = 0  # set once that reply is delivered
    labels: tuple[Label, ...] = ()
    given: tuple[str, ...] = ()
    state: Literal["open", "answered", "ended", "replaced"] = "open"
    account: int = 0  # the person's id
    after_comment: int = 0  # the id of the comment that caused the ask
    optional: tuple[str, ...] = ()  # those of the facts that do not keep it open
    inherited: tuple[str, ...] = field(default=(), name="carried")  # from the ask it replaced
    joined: dict[str, float] = {}  # when each fact that was added later was added
    needs_clear_answer: bool = field(default=False, name="insists")  # a maintainer asked
    edited: float = 0  # when the person last edited a post of theirs
    handed_over: bool = False
    answers: tuple[int, ...] = ()  # ids of the person's comments that gave a fact
    opening: str = ""  # for the reporter, a digest of the opening post, by which to recall an edit
    last_reply: int = 0  # the id of their latest comment
    earlier_round: bool = False  # a status label has been set since it was finished

    @classmethod
    def of(cls, person: Person, thread: Thread, key: str, at: float, comment_id: int = 0) -> "Ask":
        """An ask without questions yet."""
        ask = cls(person.login, (), (), key, at, account=person.id, after_comment=comment_id)
        return replace(ask, opening=thread.digest) if person.is_same(thread.reporter) else ask

    # What others may read.

    @property
    def is_open(self) -> bool:
        return self.state == "open"

    @property
    def is_waiting(self) -> bool:
        return self.is_open and not self.handed_over

    @property
    def is_complete(self) -> bool:
        return all(fact in self.given or fact in self.optional for fact in self.facts)

    @property
    def settled_facts(self) -> Collection[str]:
        """Those that were answered or waived, so that no rule asks for them again."""
        if self.earlier_round or self.state not in ("answered", "ended"):
            return ()
        return [fact for fact in self.facts if self.state == "ended" or fact not in self.optional]

    def person(self, thread: Thread) -> Person:
        """Only the reporter's ask has labels. That identifies them if `account` was not stored."""
        is_reporters = self.labels and not self.account and thread.reporter.login
        return thread.reporter if is_reporters else Person(self.login, id=self.account)

    def for_marker(self) -> "Ask":
        """The ask as its comment stores it. `recall` reads the rest from the thread."""
        unrecorded = dict.fromkeys(["comment_id", "edited", "last_reply"], 0)
        return replace(self, state="open", handed_over=False, earlier_round=False, **unrecorded)

    # What its checklist says. The planner works these out, and its comment records them.

    def with_questions(
        self, rule: str, required: Sequence[str], optional: Sequence[str], at: float = 0
    ) -> "Ask":
        """`at` is given if the checklist was posted without them."""
        new = [fact for fact in (*required, *optional) if fact not in self.facts]
        return replace(
            self,
            rules=_distinct(self.rules, [rule]),
            facts=_distinct(self.facts, new),
            optional=_distinct(fact for fact in (*self.optional, *new) if fact not in required),
            inherited=tuple(fact for fact in self.inherited if fact not in required),
            joined=self.joined | dict.fromkeys(new if at else (), at),
        )

    def with_labels(self, labels: Iterable[Label]) -> "Ask":
        return replace(self, labels=_distinct(self.labels, labels))

    def needing_clear_answer(self) -> "Ask":
        return replace(self, needs_clear_answer=True)

    def taking_over(self, earlier: "Ask", defined: Collection[str]) -> "Ask":
        """With the earlier ask's open questions, of those facts that are still defined."""
        still_open = (f for f in earlier.facts if f in defined and f not in earlier.given)
        facts = tuple(sorted(still_open, key=lambda fact: fact in earlier.optional))
        return replace(
            self,
            rules=earlier.rules,
            facts=facts,
            inherited=facts,
            optional=tuple(fact for fact in facts if fact in earlier.optional),
            labels=earlier.labels if earlier.is_waiting else (),
        )

    def with_answers(self, given: Iterable[str], comment_id: int = 0) -> "Ask":
        """`comment_id` is that of a comment that has just given or corrected one of them."""
        answers = self.answers
        if comment_id:
            answers = (*(other for other in answers if other != comment_id), comment_id)
        return replace(self, given=tuple(given), answers=answers[-_ANSWERS_KEPT:])

    def without_given(self) -> "Ask":
        """For a checklist that is posted late: only what is still missing."""
        return replace(self, facts=tuple(f for f in self.facts if f not in self.given), given=())

    # What happens to it. Only the reducer calls these.

    def posted(self, comment_id: int) -> "Ask":
        return replace(self, comment_id=comment_id)

    def with_reply(self, person: Person, comment_id: int) -> "Ask":
        """Its person has written, perhaps under a new login. With 0, that was no reply."""
        last_reply = comment_id or self.last_reply
        return replace(self, login=person.login, account=person.id, last_reply=last_reply)

    def edited_at(self, moment: float) -> "Ask":
        return replace(self, edited=moment)

    def revised(self) -> "Ask":
        return replace(self, state="answered") if self.is_complete else self

    def stopped(self, how: Literal["handed over", "ended", "replaced"]) -> "Ask":
        return replace(self, handed_over=True) if how == "handed over" else replace(self, state=how)

    def with_label_renamed(self, old: Label, new: Label) -> "Ask":
        return replace(self, labels=tuple(new if label == old else label for label in self.labels))

    def in_new_round(self) -> "Ask":
        return replace(self, earlier_round=not self.is_open)
