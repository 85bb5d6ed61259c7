"""A thread that exists only in memory, for trying rules: plans are applied to it, not to GitHub."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from msgspec.structs import replace

from bot.engine.event_context import EventContext
from bot.engine.fetched import Fetched
from bot.engine.planner import plan
from bot.model import Action, Comment, Event, EventKind, Need, Person, Plan, Repository, Thread
from bot.reading.facts import Finding
from bot.rules import Example, RuleSet

APP = Person("followup[bot]", bot=True, this_app=True)
REPOSITORY = Repository(0, "owner/repo")


class Simulation:
    """Its repository is taken to have any label that a user names."""

    def __init__(
        self,
        rules: RuleSet,
        thread: Thread,
        *,
        maintainers: Iterable[str] = (),
        repository: Repository = REPOSITORY,
    ) -> None:
        self.rules = rules
        self.thread = thread
        self.repository = repository
        self.maintainers = set(maintainers)
        self.comments: list[Comment] = []
        self._ids = count(-1, -1)
        self.known = Fetched(comments=self.comments, changes=())

    def event(self, kind: EventKind, actor: Person, at: float, **details: Any) -> Event:
        key = str(next(self._ids))
        return Event(key, kind, self.repository, self.thread, actor, at, **details)

    def run(self, event: Event, *, thorough: bool = False) -> Plan:
        """Plan the event, and carry the plan out on this thread."""
        known = self.known
        known.now, known.thread = event.at, self.thread
        if event.comment:
            self.comments.append(event.comment)
        while isinstance(decided := plan(event, known, self.rules, thorough=thorough), Need):
            for name in decided.names:
                if decided.what == "maintainer":
                    known.maintainers[name] = name in self.maintainers
                else:
                    known.labels[name] = self.thread.label(name) or name
        known.ledger = decided.ledger or known.ledger
        for action in decided.actions:
            self._apply(action, event.at)
        return decided

    def clocks_until(self, moment: float) -> Iterator[tuple[Event, Plan]]:
        """Let time pass."""
        while (due := self.known.ledger.next_due) is not None and due <= moment:
            event = self.event("clock", Person(), due)
            yield event, self.run(event)

    def facts(self, event: Event) -> dict[str, Finding]:
        """All that the event's writer has given so far."""
        scene = EventContext(event, self.known, self.rules)
        return {name: found for name in self.rules.facts if (found := scene.fact(name))}

    def _apply(self, action: Action, now: float) -> None:
        thread = self.thread
        if action.kind == "comment":
            self.comments.append(Comment(next(self._ids), APP, action.body, now, now))
            for ask in self.known.ledger.live.asks:
                ask.comment_id = ask.comment_id or self.comments[-1].id
        elif action.kind == "revise":
            self.comments[:] = [
                replace(c, body=action.body) if c.id == action.comment_id else c
                for c in self.comments
            ]
        elif action.kind == "label":
            self.thread = replace(thread, labels=thread.labels + action.values)
        elif action.kind == "unlabel":
            kept = tuple(label for label in thread.labels if label not in action.values)
            self.thread = replace(thread, labels=kept)
        elif action.kind in ("close", "reopen"):
            self.thread = replace(thread, state="closed" if action.kind == "close" else "open")
        elif action.kind == "lock":
            self.thread = replace(thread, locked=True)


def stage(rules: RuleSet, example: Example) -> tuple[Simulation, Event]:
    """An otherwise empty thread, and the example's event in it."""
    actor = Person(example.author.removeprefix("@"))
    kind, label = example.on.kind, example.on.label
    labels = [name for name in example.labels if name.casefold() != label.casefold()]
    thread = Thread(
        number=1,
        title=example.title,
        body="" if kind == "comment" else example.text,
        reporter=actor if kind == "open" else Person("reporter"),
        kind=example.kind,
        state="closed" if kind == "close" else example.state,
        labels=(*labels, label) if kind == "label" else tuple(labels),
    )
    simulation = Simulation(rules, thread, maintainers=["maintainer"])
    comment = Comment(1, actor, example.text) if kind == "comment" else None
    return simulation, simulation.event(kind, actor, 0, comment=comment, label=label)
