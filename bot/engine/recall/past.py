"""A thread and its ledger as they were at one moment of its history."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from bot.engine.builder import PlanBuilder
from bot.engine.event_context import EventContext
from bot.engine.lookups import Lookups
from bot.model import Change, Clock, Comment, Event, EventKind, Label, Ledger, Person, Thread
from bot.model.queries import Comments, CurrentThread, Timeline
from bot.rules import RuleSet

SAME_MOMENT = 2  # seconds by which GitHub's times for one happening can differ
_CAUSES_KEPT = 10  # a workflow may get to an event only after several others have happened


@dataclass(frozen=True, slots=True)
class Revision:
    """The last edit of one of the App's comments."""

    comment: Comment


@dataclass(slots=True)
class Cause:
    """An event or a due clock, which may explain what the App did next."""

    trigger: EventContext
    clock: Clock | None = None
    fired: set[str] = field(default_factory=set)  # the rules that are known to have fired for it


Entry = Comment | Change | Revision


def in_order(comments: Iterable[Comment], timeline: Iterable[Change]) -> list[tuple[float, Entry]]:
    """GitHub's times are whole seconds. Within one, a cause is put before what it causes."""
    ranked: list[tuple[float, int, Entry]] = []
    for comment in comments:
        ranked.append((comment.created, 1, comment))
        if comment.author.this_app:
            ranked.append((max(comment.created, comment.updated), 3, Revision(comment)))
    app_acted = None
    for change in timeline:
        app_acted = change.at if change.actor.this_app else app_acted
        ranked.append((change.at, 2 if change.at == app_acted else 0, change))
    return [(at, entry) for at, _, entry in sorted(ranked, key=lambda item: item[:2])]


class Past:
    def __init__(
        self, event: Event, fetched: Lookups, rules: RuleSet, timeline: Sequence[Change]
    ) -> None:
        self.present = event
        self.present_time = fetched.now
        self.repeats = fetched.repeats
        self.rules = rules
        self.ledger = Ledger()
        self.memory = self.ledger.live
        # The timeline can lag behind a webhook that told of a removal.
        self.memory.removed_by_person = set(fetched.ledger.live.removed_by_person)
        self.causes: deque[Cause] = deque(maxlen=_CAUSES_KEPT)
        self.started: dict[str, Clock] = {}  # by rule: its latest clock, even if that has lapsed
        self.found_due: set[tuple[str, float]] = set()
        self.closes: str | None = None  # what the App's latest comment said of a close
        thread = event.thread
        self.thread = _as_opened(thread, timeline)
        self.fetched = Lookups(thread.created, self.ledger, dict(fetched.answers), fetched.texts)
        self.comments: list[Comment] = []
        self._timeline: list[Change] = []
        self.fetched.put(Comments(whole=True), self.comments)
        self.fetched.put(Timeline(whole=True), self._timeline)

    def add(self, entry: Comment | Change) -> None:
        if isinstance(entry, Comment):
            self.comments.append(entry)
        else:
            self._timeline.append(entry)
            self.thread = self.thread.after([entry])
        self.thread = replace(self.thread, updated=self.fetched.now)

    def builder(self, kind: EventKind, actor: Person, **details: Any) -> PlanBuilder:
        """For an event at this moment. Only what it does to the ledger is kept."""
        now, repository = self.fetched.now, self.present.repository
        event = Event(f"recalled-{now}", kind, repository, self.thread, actor, now, **details)
        self.fetched.put(CurrentThread(), self.thread)
        context = EventContext(event, self.fetched, self.rules)
        return PlanBuilder(context, self.ledger, self.memory, now)

    def clock_builder(self) -> PlanBuilder:
        """For what happens at this moment without anyone's doing."""
        return self.builder("clock", Person())


def _as_opened(thread: Thread, timeline: Iterable[Change]) -> Thread:
    """The labels of an issue form are in the opening event, and in the timeline just after it."""
    added = [change for change in timeline if change.kind == "label"]
    in_timeline = {Label(change.subject) for change in added}
    from_form = (
        Label(change.subject)
        for change in added
        if change.at <= thread.created + SAME_MOMENT and change.actor.is_same(thread.reporter)
    )
    undated = tuple(label for label in thread.labels if label not in in_timeline)
    opened = replace(thread, labels=undated, state="open", locked=False, updated=thread.created)
    return opened.with_labels(from_form)
