"""The nouns that every layer shares.

The store keeps these as JSON: a field may be added, with a default, but never renamed.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal

from msgspec import Struct, field

Now = Callable[[], float]
"""Tells the time in seconds since the epoch. Tests pass one that they can move."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
RULES_PATH = ".github/followup.yaml"


class Person(Struct, frozen=True, omit_defaults=True):
    """An account. A deleted one has an empty login and is nobody in particular."""

    login: str = ""
    bot: bool = False
    this_app: bool = False

    def is_named(self, login: str) -> bool:
        return bool(login) and self.login.casefold() == login.casefold()


class Repository(Struct, frozen=True, omit_defaults=True):
    id: int
    name: str
    installation: int = 0
    archived: bool = False

    @property
    def owner(self) -> str:
        return self.name.partition("/")[0]


class Thread(Struct, frozen=True, omit_defaults=True):
    """An issue or a pull request."""

    number: int
    title: str = ""
    body: str = ""
    reporter: Person = Person()
    kind: Literal["issue", "pull_request"] = "issue"
    state: Literal["open", "closed"] = "open"
    locked: bool = False
    labels: tuple[str, ...] = ()
    url: str = ""
    created: float = 0
    updated: float = 0

    def label(self, name: str) -> str | None:
        """GitHub's spelling of the label, if the thread has it."""
        return next((has for has in self.labels if has.casefold() == name.casefold()), None)


class Comment(Struct, frozen=True, omit_defaults=True):
    id: int
    author: Person = Person()
    body: str = ""
    created: float = 0
    updated: float = 0


class Change(Struct, frozen=True):
    """An entry of a thread's timeline."""

    kind: Literal["label", "unlabel", "close", "reopen", "unassign", "unlock"]
    actor: Person
    at: float
    subject: str = ""  # the label or the assignee


class Edit(Struct, frozen=True):
    """Who edited, and what stood there before."""

    editor: Person
    title: str
    body: str


EventKind = Literal[
    "open", "comment", "close", "reopen", "label", "unlabel", "delete_comment", "clock", "gone"
]


class Event(Struct, frozen=True, omit_defaults=True, tag=True):
    """Something that happened in a thread. For a text, edited or new, `actor` is its writer."""

    key: str  # the same for every delivery of this event
    kind: EventKind
    repository: Repository
    thread: Thread
    actor: Person = Person()
    at: float = 0
    comment: Comment | None = None
    label: str = ""
    edit: Edit | None = None

    @property
    def brings_text(self) -> bool:
        return self.kind in ("open", "comment")

    @property
    def body(self) -> str:
        """The text that this event is about: the comment, or else the opening post."""
        return self.comment.body if self.comment else self.thread.body

    @property
    def writer(self) -> Person:
        """Who wrote that text."""
        return self.comment.author if self.comment else self.thread.reporter


class Relevance(Enum):
    """What an event could lead to, judged by the event alone."""

    NONE = auto()
    IF_WATCHED = auto()  # nothing, unless its thread has an ask, a clock or unfinished work
    SOME = auto()


class RulesPushed(Struct, frozen=True, tag=True):
    """A push to the default branch that may have changed the rules file."""

    key: str
    repository: Repository
    commit: str


class RulesProposed(Struct, frozen=True, tag=True):
    """A pull request's new head, which may change the rules file."""

    key: str
    repository: Repository
    number: int
    commit: str


class Uninstalled(Struct, frozen=True):
    """The App lost these repositories, or with `None` the whole installation."""

    installation: int
    repositories: tuple[int, ...] | None = None


Work = Event | RulesPushed | RulesProposed


ActionKind = Literal[
    "comment", "revise", "label", "unlabel", "assign", "react", "close", "reopen", "lock", "check"
]


class Action(Struct, frozen=True, omit_defaults=True):
    """One write to GitHub."""

    kind: ActionKind
    values: tuple[str, ...] = ()  # labels, logins, a reaction or a reason
    body: str = ""  # Markdown, or a check run as JSON
    comment_id: int = 0  # the comment to revise or to react to
    needs_comment: bool = False  # only once the event's comment is delivered

    def __str__(self) -> str:
        return f"{self.kind} {', '.join(self.values)}".strip()


class Ask(Struct, omit_defaults=True):
    """A checklist addressed to one person."""

    login: str
    facts: list[str]
    rules: list[str]
    key: str  # of the event whose comment holds the checklist
    asked: float
    comment_id: int = 0  # set once that comment is delivered
    labels: list[str] = []
    given: list[str] = []
    state: Literal["open", "answered", "ended", "replaced"] = "open"
    closed_thread: bool = False


class Clock(Struct, omit_defaults=True):
    """A rule with `after`, waiting. It names its trigger but holds none of the text."""

    rule: str
    started: float
    due: float
    kind: EventKind
    actor: Person
    label: str = ""
    comment_id: int = 0


class Memory(Struct, omit_defaults=True):
    """What the App has done in one thread."""

    claims: set[str] = set()
    comments: set[str] = set()  # keys of the events that were answered
    asks: list[Ask] = []
    clocks: list[Clock] = []
    labelled: dict[str, str] = {}  # case-folded label -> the rule that set it
    removed: set[str] = set()  # case-folded labels that a person took off
    dismissed: set[str] = set()  # those that a person had a command take off
    spoke: list[str] = []  # the rules behind the latest comment
    closed: bool = False

    @property
    def open_asks(self) -> list[Ask]:
        return [ask for ask in self.asks if ask.state == "open"]

    def ask_under(self, key: str) -> Ask | None:
        """The open ask that this event's comment holds."""
        return next((ask for ask in self.open_asks if ask.key == key), None)


class Ledger(Struct, omit_defaults=True):
    """A thread's memory. What shadow rules would have done is kept apart from what was done."""

    live: Memory = field(default_factory=Memory)
    shadow: Memory = field(default_factory=Memory)
    muted: bool = False
    muting_changed: float = 0

    @property
    def next_due(self) -> float | None:
        return min((clock.due for clock in self.live.clocks + self.shadow.clocks), default=None)

    @property
    def watching(self) -> bool:
        """Whether an event that matches no rule could still matter."""
        return any(memory.open_asks or memory.clocks for memory in (self.live, self.shadow))


class Span(Struct, frozen=True):
    """A stretch of an event's title or body, as `bot.reading` normalises it."""

    start: int
    end: int
    in_title: bool = False


class Step(Struct, frozen=True, omit_defaults=True):
    """A line of a plan's trace. It never quotes a user's text, so it can outlive the event."""

    rule: str  # empty for the engine's own decisions
    fired: bool
    why: str
    shadow: bool = False
    spans: tuple[Span, ...] = ()  # what matched


Metric = Literal["fired", "shadow", "asked", "answered", "taken_back", "muted"]


class Plan(Struct, omit_defaults=True):
    """What to do about an event, and why."""

    actions: list[Action] = []
    shadow_actions: list[Action] = []
    trace: list[Step] = []
    missing: list[str] = []  # ids of the facts asked for
    tallies: list[tuple[str, Metric]] = []  # for the rules' scorecards
    reporter: str = ""
    since: float = 0  # what a person did after this moment overrules the actions
    ledger: Ledger | None = None  # the thread's ledger after this event, if it changed

    @property
    def fired(self) -> list[str]:
        return [step.rule for step in self.trace if step.fired and step.rule and not step.shadow]

    @property
    def shadow_fired(self) -> list[str]:
        return [step.rule for step in self.trace if step.fired and step.rule and step.shadow]

    @property
    def reply(self) -> str | None:
        return next((action.body for action in self.actions if action.kind == "comment"), None)

    @property
    def labels(self) -> list[str]:
        return [name for act in self.actions if act.kind == "label" for name in act.values]


class Need(Struct, frozen=True):
    """Something that `plan` must be told before it can decide."""

    what: Literal["comments", "changes", "labels", "thread", "maintainer"]
    names: tuple[str, ...] = ()  # of the labels or the person in question


class Task(Struct, omit_defaults=True):
    """An action of a stored plan, and how far it has got."""

    action: Action
    state: Literal["pending", "done", "skipped", "failed"] = "pending"
    note: str = ""
    unsure_until: float = 0  # a comment was sent, and until then may turn up without a word
    comment_id: int = 0  # of the comment that it posted


class Report(Struct, omit_defaults=True):
    """What became of an event. Once it is finished, this holds none of the users' text."""

    trace: list[Step] = []
    tasks: list[Task] = []
    shadow_actions: list[str] = []
    since: float = 0
    reporter: str = ""
    error: str = ""

    @property
    def rules(self) -> list[str]:
        """The ids of those that fired, live or in shadow mode."""
        return [step.rule for step in self.trace if step.fired and step.rule]
