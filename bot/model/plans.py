"""What was decided about an event (`Plan`), and how far carrying it out has got (`Report`)."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from bot.model.actions import Action, AddLabels, PostComment
from bot.model.entries import Fired
from bot.model.label import Label
from bot.model.ledger import Ledger

_MOST_AT_ONCE = 5  # writes


class Span(Struct, frozen=True):
    """A range in an event's title or body, after `bot.reading` has normalised the text."""

    start: int
    end: int
    in_title: bool = False


class Step(Struct, frozen=True, omit_defaults=True):
    """A line of a plan's trace. It is kept longer than the event's text, so it never quotes it."""

    rule: str  # empty for the engine's own decisions
    fired: bool
    why: str
    shadow: bool = False
    spans: tuple[Span, ...] = ()  # what matched: in `when` if it fired, and else in `unless`
    nearly: bool = False  # it did not fire, but little was lacking
    post: int = 0  # the comment that set off a rule that fired; 0 for the opening post


Metric = Literal["fired", "shadow", "asked", "answered"]
Tally = tuple[str, Metric]
"""A rule's id, and what to count for it on the console's Rules page."""


class Attribution(Struct, frozen=True, omit_defaults=True):
    """One rule's part in a write, for its scorecard."""

    action: str  # its name
    label: str = ""  # or another subject of the action, in lower case
    rule: str = ""

    def is_in(self, action: Action) -> bool:
        return action.name == self.action and (
            not self.label or Label(self.label) in action.subjects
        )


class Grounds(Struct, frozen=True, omit_defaults=True):
    """What a plan rests on. It is checked again before a write that is late or hard to undo."""

    fired: list[Fired] = []
    updated: float = 0  # the thread's last update when the plan was made
    opening: str = ""  # and the digest of its opening post


class Plan(Struct, omit_defaults=True):
    """What to do about an event, and why."""

    actions: list[Action] = []
    shadow_actions: list[Action] = []
    trace: list[Step] = []
    missing: list[str] = []  # ids of the facts asked for
    tallies: list[Tally] = []
    attributions: list[Attribution] = []
    shadow_attributions: list[Attribution] = []
    undone: list[Attribution] = []  # earlier ones, which this event takes back
    since: float = 0  # what a person did after this time overrules the actions
    grounds: Grounds = field(default_factory=Grounds)
    ledger: Ledger | None = None  # the thread's ledger after this event, if it changed

    @classmethod
    def nothing(cls, why: str) -> "Plan":
        return cls(trace=[Step("", False, why)])

    @property
    def fired(self) -> list[str]:
        return [step.rule for step in self.trace if step.fired and step.rule and not step.shadow]

    @property
    def shadow_fired(self) -> list[str]:
        return [step.rule for step in self.trace if step.fired and step.rule and step.shadow]

    @property
    def post(self) -> int:
        """The comment that set its rules off, even if that was before a wait; or 0."""
        return next((step.post for step in self.trace if step.post), 0)

    @property
    def reply(self) -> str | None:
        return next((a.body for a in self.actions if isinstance(a, PostComment)), None)

    @property
    def shadow_reply(self) -> str | None:
        return next((a.body for a in self.shadow_actions if isinstance(a, PostComment)), None)

    @property
    def labels(self) -> list[Label]:
        return [label for a in self.actions if isinstance(a, AddLabels) for label in a.labels]


class Task(Struct, frozen=True, omit_defaults=True):
    """An action of a stored plan, and what has become of it."""

    action: Action
    state: Literal["pending", "done", "skipped", "failed"] = "pending"
    note: str = ""
    unsure_until: float = 0  # a comment was sent without an answer; it may appear until this time
    comment_id: int = 0  # of the comment that it posted
    done_at: float = 0
    withdrawn: tuple[str, ...] = ()  # the rules whose part in it was dropped

    @property
    def is_comment(self) -> bool:
        return isinstance(self.action, PostComment)

    def done(self, now: float, comment_id: int) -> "Task":
        return Task(self.action, "done", "", 0, comment_id, now, self.withdrawn)

    def skipped(self, why: str) -> "Task":
        return replace(self, state="skipped", note=why)

    def failed(self, why: str) -> "Task":
        return replace(self, state="failed", note=why)


class Report(Struct, frozen=True, omit_defaults=True):
    """A stored plan and its progress."""

    trace: list[Step] = []
    tasks: list[Task] = []
    shadow_actions: list[str] = []
    since: float = 0
    error: str = ""
    shadow_reply: str = ""  # unlike a reply that is sent, it is kept as long as the trace
    attributions: list[Attribution] = field(default_factory=list, name="deeds")
    grounds: Grounds = field(default_factory=Grounds)
    undid: list[Attribution] = []  # the earlier writes that a person took back by this event

    @classmethod
    def of(cls, plan: Plan) -> "Report":
        tasks = [Task(action) for action in plan.actions]
        shadow_actions = [str(action) for action in plan.shadow_actions]
        return cls(
            plan.trace,
            tasks,
            shadow_actions,
            plan.since,
            shadow_reply=plan.shadow_reply or "",
            attributions=plan.attributions,
            grounds=plan.grounds,
        )

    @property
    def rules(self) -> list[str]:
        """The ids of the rules that fired, live or in shadow mode."""
        return [step.rule for step in self.trace if step.fired and step.rule]

    @property
    def comment(self) -> Task | None:
        """The task that posts the reply. A plan has at most one."""
        return next((task for task in self.tasks if task.is_comment), None)

    @property
    def pending(self) -> list[Task]:
        return [task for task in self.tasks if task.state == "pending"]

    @property
    def delivered(self) -> list[Attribution]:
        done = [task for task in self.tasks if task.state == "done"]
        return [
            part
            for part in self.attributions
            if any(part.is_in(task.action) and part.rule not in task.withdrawn for task in done)
        ]

    @property
    def next_writes(self) -> int:
        """How many are to be sent without a pause. A close follows its announcement at once."""
        pending = self.pending
        if any(task.unsure_until for task in pending):
            return 0
        is_drastic = any(task.action.is_hard_to_undo for task in pending)
        return min(len(pending), _MOST_AT_ONCE if is_drastic and pending[0].is_comment else 1)

    def rules_behind(self, action: Action, subject: str | None = None) -> list[str]:
        """The rules that requested it, or that subject of it. Version 1.0 did not store which."""
        part = action if subject is None else action.only([subject]) or action
        rules = [each.rule for each in self.attributions if each.is_in(part)]
        return list(dict.fromkeys(rules or (fired.rule for fired in self.grounds.fired)))

    def pending_for(self, rule: str) -> list[Action]:
        return [task.action for task in self.pending if rule in self.rules_behind(task.action)]

    def with_task(self, old: Task, new: Task) -> "Report":
        return replace(self, tasks=[new if task is old else task for task in self.tasks])

    def without_text(self) -> "Report":
        tasks = [replace(task, action=task.action.without_text()) for task in self.tasks]
        return replace(self, tasks=tasks, attributions=[], grounds=Grounds())
