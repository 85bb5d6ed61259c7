"""A thread and its ledger as they were at one moment of its history."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from msgspec.structs import replace

from bot.engine.clocks import RECALLED_FOR
from bot.engine.context import Context
from bot.engine.marker import Marker
from bot.engine.view import View
from bot.model import Clock, DueClock, Event, EventKind, Ledger, RuleState
from bot.model.conversation import Change, Comment, Person, Thread
from bot.model.queries import Comments, CurrentThread, Timeline
from bot.rules import Rule

SAME_MOMENT = 2  # seconds by which GitHub's times for one happening can differ
_CAUSES_KEPT = 10  # a workflow may get to an event only after several others have happened


@dataclass(frozen=True, slots=True)
class Revision:
    """The last edit of one of the App's comments."""

    comment: Comment


@dataclass(slots=True)
class Cause:
    """An event or a due clock, which may explain what the App did next."""

    trigger: View
    fired: set[str] = field(default_factory=set)  # the rules that are known to have fired for it


Item = Comment | Change | Revision


def in_order(comments: Iterable[Comment], timeline: Iterable[Change]) -> list[tuple[float, Item]]:
    """GitHub's times are whole seconds. Within one, a cause is put before what it causes."""
    ranked: list[tuple[float, int, Item]] = []
    for comment in comments:
        ranked.append((comment.created, 1, comment))
        if comment.author.this_app:
            ranked.append((max(comment.created, comment.updated), 3, Revision(comment)))
    app_acted = None
    for change in timeline:
        app_acted = change.at if change.actor.this_app else app_acted
        ranked.append((change.at, 2 if change.at == app_acted else 0, change))
    return [(at, item) for at, _, item in sorted(ranked, key=lambda each: each[:2])]


class Past:
    def __init__(self, present: Context, timeline: Sequence[Change], known_since: float) -> None:
        thread = present.thread
        self.present = present
        self.now = thread.created
        self.thread = _as_opened(thread, timeline)
        self.ledger = Ledger(
            # The timeline can lag behind a webhook that told of a removal.
            RuleState(removed_by_person=set(present.state.removed_by_person)),
            known_since=known_since,
            reopened=present.ledger.reopened,
        )
        self.comments: list[Comment] = []
        self.causes: deque[Cause] = deque(maxlen=_CAUSES_KEPT)
        self.last_marker: Marker | None = None
        self.latest_clocks: dict[str, Clock] = {}  # by rule, even if they have lapsed
        self.found_due: set[Clock] = set()
        # A workflow keeps no clock, so for an event they only explain what the App has done.
        last_own = max((change.at for change in timeline if change.actor.this_app), default=0)
        is_workflows_event = present.lookups.replanned_key and isinstance(present.event, Event)
        self._clocks_until = last_own if is_workflows_event else inf
        self._timeline: list[Change] = []
        self._lookups = present.lookups.for_the_past()
        self._lookups.put(Comments(whole=True), self.comments)
        self._lookups.put(Timeline(whole=True), self._timeline)

    def add(self, item: Comment | Change) -> None:
        if isinstance(item, Comment):
            self.comments.append(item)
        else:
            self._timeline.append(item)
            self.thread = self.thread.with_changes([item])
        self.thread = replace(self.thread, updated=self.now)

    def context(self) -> Context:
        """For what happens at this moment without anyone's doing."""
        present = self.present
        moment = DueClock(f"recalled-{self.now}", present.event.repository, self.thread, self.now)
        self._lookups.put(CurrentThread(), self.thread)
        return Context(moment, present.rules, self.ledger, self._lookups, self.now)

    def view(self, kind: EventKind, actor: Person, **details: Any) -> View:
        """For an event at this moment."""
        context = self.context()
        return View(context, context.event_like(kind, actor, **details))

    def rules_with_clocks(self, event: Event) -> list[Rule]:
        """A comment's clocks may need its author's role, so they start only if they can matter."""
        rules = self.present.rules.clock_rules
        longest = max((rule.wait for rule in rules), default=0)
        may_matter = self.present.now - longest - RECALLED_FOR <= event.at <= self._clocks_until
        return rules if may_matter or event.kind != "comment" else []


def _as_opened(thread: Thread, timeline: Sequence[Change]) -> Thread:
    """What an issue form sets is in the opening event, and in the timeline just after it."""
    added = [change for change in timeline if change.kind in ("label", "type")]
    from_form = [
        change
        for change in added
        if change.at <= thread.created + SAME_MOMENT and change.actor.is_same(thread.reporter)
    ]
    opened = replace(thread, state="open", locked=False, updated=thread.created)
    return opened.with_changes([*(change.opposite for change in added), *from_form])
