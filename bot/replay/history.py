"""A thread's history, and its replay one event at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

from msgspec.structs import replace

from bot.github import wire
from bot.model import Change, Comment, DueClock, Event, Label, Person, Plan, Repository, Thread
from bot.replay.regulars import Regulars
from bot.replay.simulation import REPOSITORY, Simulation
from bot.rules import RuleSet

_FORM_SECONDS = 5  # within which the timeline shows the labels and the type that a form has set


@dataclass(frozen=True, slots=True)
class History:
    thread: Thread  # as it was last seen
    comments: Sequence[Comment]
    maintainers: frozenset[str]
    closed: float
    unlisted: int  # comments that the export counts but does not hold
    anonymous: int  # comments without an author
    has_labels: bool  # whether the export tells of labels at all
    first_by_maintainer: float  # when one first commented, or infinity
    timeline: Sequence[Change] = ()  # oldest first; an export has none

    @property
    def later_changes(self) -> list[Change]:
        """Those that did not come with the opening post. An export tells only of the close."""
        thread = self.thread
        if not self.timeline:
            is_closed = self.closed and thread.state == "closed"
            return [Change("close", Person(), self.closed)] if is_closed else []
        return [change for change in self.timeline if not self._is_from_form(change)]

    def _is_from_form(self, change: Change) -> bool:
        is_at_once = change.at <= self.thread.created + _FORM_SECONDS
        is_by_reporter = change.actor.is_same(self.thread.reporter)
        return change.kind in ("label", "type") and is_at_once and is_by_reporter

    @property
    def is_dated(self) -> bool:
        return self.thread.created > 0

    @property
    def repository_url(self) -> str:
        """Blank if the export does not tell it."""
        return wire.repository_url(self.thread.url)

    @classmethod
    def of(cls, issue: wire.Issue, listed: Sequence[wire.Comment]) -> "History":
        posts: list[wire.Issue | wire.Comment] = [issue, *listed]
        maintainers = frozenset(
            post.user.login
            for post in posts
            if post.user and wire.looks_like_maintainer(post.author_association)
        )
        thread = issue.thread()
        comments, at = [], thread.created
        for position, comment in enumerate(map(wire.Comment.comment, listed), 1):
            at = comment.created or at
            author = comment.author if comment.author.login else Person(f"unknown-{position}")
            comments.append(Comment(comment.id or position, author, comment.body, at, at))
        comments.sort(key=lambda comment: comment.created)
        return cls(
            thread,
            comments,
            maintainers,
            closed=wire.seconds(issue.closed_at),
            unlisted=0 if listed else issue.comments,
            anonymous=sum(not wire.person(comment.user).login for comment in listed),
            has_labels=issue.labels is not None,
            first_by_maintainer=min(
                (c.created for c in comments if c.author.login in maintainers), default=inf
            ),
        )


class Replay:
    """The thread as it was opened, growing by one event at a time."""

    def __init__(
        self,
        history: History,
        rules: RuleSet,
        repository: Repository = REPOSITORY,
        regulars: Regulars | None = None,
        *,
        with_labels: bool = False,
    ) -> None:
        self._changes = history.later_changes
        thread = history.thread.with_changes(c.opposite for c in reversed(self._changes))
        logins = {thread.reporter.login, *(comment.author.login for comment in history.comments)}
        known = [login for login in logins if regulars and regulars.includes(login, thread.number)]
        self._labels = thread.labels if with_labels else ()
        opened = replace(thread, state="open", locked=False, updated=thread.created)
        opened = replace(opened, labels=self._labels, type=thread.type if with_labels else "")
        opened = replace(opened, is_answered=False)  # nothing tells when that came about
        self.simulation = Simulation(
            rules, opened, maintainers=history.maintainers, regulars=known, repository=repository
        )
        self._history = history

    def plans(
        self, now: float, *, thorough: bool = False
    ) -> Iterator[tuple[Event | DueClock, Plan]]:
        simulation, history = self.simulation, self._history
        thread = history.thread
        event = simulation.event("open", thread.reporter, thread.created)
        yield event, simulation.run(event, thorough=thorough)
        for label in self._labels:  # as an issue form sets them
            event = simulation.event("label", thread.reporter, thread.created, label=label)
            yield event, simulation.run(event, thorough=thorough)
        later: list[tuple[float, Comment | Change]] = [(c.created, c) for c in history.comments]
        later += [(change.at, change) for change in self._changes]
        for at, entry in sorted(later, key=lambda pair: pair[0]):
            if history.is_dated:
                yield from simulation.clocks_until(at)
            if happened := self._event_of(entry):
                yield happened, simulation.run(happened, thorough=thorough)
        ended_when_unknown = thread.state == "closed" and not history.closed
        if history.is_dated and not ended_when_unknown:
            yield from simulation.clocks_until(now)

    def _event_of(self, entry: Comment | Change) -> Event | None:
        """A change is also made to the thread, even if rules do not learn of it."""
        simulation, thread = self.simulation, self.simulation.thread
        if isinstance(entry, Comment):
            return simulation.event("comment", entry.author, entry.created, comment=entry)
        if entry.actor.bot and thread.current.shows(entry):
            return None  # it may be the App's own, which the replay has made already
        thread.current = thread.current.with_changes([entry])
        thread.changes.append(entry)
        if not entry.event_kind:
            return None
        return simulation.event(entry.event_kind, entry.actor, entry.at, label=Label(entry.subject))
