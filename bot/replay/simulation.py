"""Run events through the service's own runner, against a thread in memory."""

from collections.abc import Coroutine, Iterable, Iterator
from itertools import count
from math import inf
from typing import Any, TypeVar

from msgspec.structs import replace

from bot import runner
from bot.engine import Context, Lookups, idle
from bot.engine.posts import Posts, text_of
from bot.engine.relevance import relevance, why_passed_over
from bot.engine.text_cache import TextCache
from bot.model import (
    Access,
    Change,
    Comment,
    DueClock,
    Edit,
    Event,
    EventKind,
    Label,
    Ledger,
    Person,
    Plan,
    Relevance,
    Repository,
    Thread,
    ThreadWork,
    Wakeup,
)
from bot.model.queries import Comments, IsRegular, Query, Role, Sources
from bot.model.releases import version_in
from bot.reading.facts import Reading
from bot.replay.advisers import NO_ADVISERS, Advisers, Consultation, Recorder
from bot.replay.memory_thread import MemoryThread
from bot.rules import Example, RuleSet
from bot.runner.unsaved_journal import UnsavedJournal

T = TypeVar("T")

REPOSITORY = Repository(0, "owner/repo")


class Simulation:
    def __init__(
        self,
        rules: RuleSet,
        thread: Thread,
        *,
        maintainers: Iterable[str] = (),
        regulars: Iterable[str] = (),
        repository: Repository = REPOSITORY,
        advisers: Advisers = NO_ADVISERS,
    ) -> None:
        self.rules = rules
        self.advisers = advisers
        self.consultations: dict[str, list[Consultation]] = {}  # by the event's key
        self.thread = MemoryThread(thread, maintainers, regulars)
        self.ledger = Ledger()
        self._repository = repository
        self._texts = TextCache()
        self._keys = count(1)

    def event(self, kind: EventKind, actor: Person, at: float, **details: Any) -> Event:
        key = f"event-{next(self._keys)}"
        return Event(key, kind, self._repository, self.thread.current, actor, at, **details)

    def due_clock(self, at: float) -> DueClock:
        return DueClock(f"event-{next(self._keys)}", self._repository, self.thread.current, at)

    def run(self, event: Event | DueClock, *, thorough: bool = False) -> Plan:
        """Plan the event, and carry the plan out on the thread."""
        thread = self.thread
        thread.now = event.at
        if isinstance(event, DueClock):
            wakeup = Wakeup(event.key, event.repository, event.thread.number, event.at)
            return self._process(wakeup, thorough=thorough)
        thread.current = replace(thread.current, updated=max(event.at, thread.current.updated))
        if event.comment:
            thread.posted[event.comment.id] = event.comment
        # As in the service, most events need no plan.
        if thorough or self.ledger.watching or relevance(event, self.rules) is Relevance.SOME:
            return self._process(event, thorough=thorough)
        return Plan.nothing(why_passed_over(event, self.rules))

    def _process(self, work: ThreadWork, *, thorough: bool) -> Plan:
        journal, recorder = UnsavedJournal(self.ledger), Recorder(self.advisers.picker)
        sources = Sources(self.thread, lambda: self.advisers.finder, lambda: recorder)
        # These answers save planning again. But an explanation should show which are not needed.
        answers: dict[Query[Any], Any] = {}
        if isinstance(work, Event) and not thorough:
            queries: list[Query[Any]] = [Role(work.actor.login), IsRegular(work.actor.login)]
            answers = {query: run_without_loop(query.fetch(sources)) for query in queries}
        attempt = runner.Attempt(
            lambda: work.at, work.at, thorough=thorough, texts=self._texts, answers=answers
        )
        run_without_loop(
            runner.process(work, self._load_rules, sources, self.thread, journal, attempt)
        )
        self.ledger = journal.ledger
        if recorder.consultations:
            self.consultations[work.key] = recorder.consultations
        return journal.plan

    def add_replies(self, roles: Iterable[str], at: float) -> None:
        """Put a comment by each of these people on the thread, without running the rules on it."""
        for role in roles:
            author = self.thread.current.reporter if role == "reporter" else Person(role)
            comment = Comment(len(self.thread.posted) + 2, author, "A reply.", at, at)
            self.thread.posted[comment.id] = comment

    def clocks_until(self, moment: float) -> Iterator[tuple[DueClock, Plan]]:
        """Let time pass, and run each clock that comes due."""
        while (due := self._next_due()) <= moment:
            event = self.due_clock(due)
            yield event, self.run(event)

    def _next_due(self) -> float:
        """An idle rule that did not act when it came due is not tried again before an update."""
        thread, ledger = self.thread, self.ledger
        times = [
            clock.due
            for state in (ledger.live, ledger.shadow)
            for clock in idle.clocks_of(thread.current, state, self.rules)
            if clock.due > thread.now
        ]
        return min([*times, inf if ledger.next_due is None else ledger.next_due])

    def readings(self, event: Event | DueClock) -> dict[str, Reading]:
        """For each fact, what the event's writer has said so far, and what lost in this text."""
        lookups = Lookups({Comments(): list(self.thread.posted.values())}, self._texts)
        context = Context(event, self.rules, self.ledger, lookups, event.at)
        comment = event.comment
        text = text_of(context, comment or event.thread)
        posts = Posts(context, comment.author if comment else event.thread.reporter)
        readings = {}
        for name in self.rules.facts:
            here, finding = text.reading(name), posts.fact(name)
            is_from_here = finding == here.finding
            readings[name] = here if is_from_here else Reading(finding, losers=here.losers)
        return readings

    async def _load_rules(self) -> RuleSet:
        return self.rules


def run_without_loop(coroutine: Coroutine[Any, Any, T]) -> T:
    """Nothing in memory ever suspends, so the coroutine finishes at its first step.

    `asyncio.run` would cost more than planning does, and cannot be called inside a running loop.
    """
    try:
        coroutine.send(None)
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise RuntimeError("a replay must not wait for I/O")


def stage(
    rules: RuleSet, example: Example, advisers: Advisers = NO_ADVISERS
) -> tuple[Simulation, Event | DueClock]:
    """An otherwise empty thread, and the example's event in it."""
    actor = Person(example.author.removeprefix("@"))
    kind, label = example.on.kind, Label(example.on.label)
    is_reporter = kind in ("open", "edit", "idle") or example.author == "regular"
    thread = Thread(
        number=1,
        title=example.title,
        body="" if kind == "comment" else example.text,
        reporter=actor if is_reporter else Person("reporter"),
        kind="discussion" if example.category or example.answered else example.kind,
        state="closed" if kind == "close" else example.state,
        labels=tuple(map(Label, example.labels)),
        assignees=tuple(login.removeprefix("@") for login in example.assignees),
        milestone=example.milestone,
        type=example.type,
        category=example.category,
        is_answered=example.answered,
    )
    if kind in ("label", "unlabel", "type"):
        thread = thread.with_changes([Change(kind, actor, 0, label)])
    simulation = Simulation(rules, thread, maintainers=["maintainer"], regulars=["regular"])
    simulation.advisers = advisers
    simulation.add_replies(example.replied, at=-1)
    simulation.thread.latest = version_in(example.latest)
    if example.role:
        simulation.thread.roles[actor.login] = Access[example.role.upper()]
    if kind == "edit":
        return simulation, simulation.event("open", actor, 0, edit=Edit(actor, example.title, ""))
    comment = Comment(1, actor, example.text) if kind == "comment" else None
    if kind == "idle":
        return simulation, simulation.due_clock(example.on.seconds)
    return simulation, simulation.event(kind, actor, 0, comment=comment, label=label)
