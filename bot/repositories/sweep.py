"""Find the threads of a repository in which a wait is over, with a bounded number of requests."""

import random
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from math import ceil, inf
from secrets import token_hex

from bot.engine import prefilter
from bot.engine.clocks import RECALLED_FOR
from bot.github.api import PER_PAGE
from bot.github.client import Client
from bot.github.reads import Reads
from bot.github.webhooks import event_key
from bot.model import DueClock, Label, Repository, Thread, Wakeup
from bot.model.errors import PermanentError, RateLimited
from bot.model.label import NO_LABEL
from bot.rules import Rule, RuleSet
from bot.runner.attempts import Compute, call_directly

MOST_ACTED = 30  # threads
MOST_EXAMINED = 80  # threads, at three requests each, and about six more if one is closed
MOST_PAGES = 140
MOST_DISCUSSION_PAGES = 100  # they count against GraphQL's quota
SPARE_QUOTA = 200  # requests that are left for events
_MOST_LABELS = 10  # for a glob that fits more, threads are listed whatever their labels

Examine = Callable[[Wakeup], Awaitable[bool]]
"""Handles a wakeup, and returns whether there was anything to do."""


@dataclass(slots=True)
class Progress:
    pages: int = 0
    found: int = 0  # threads in which a wait may be over
    examined: int = 0
    unread: int = 0  # those of them that neither this sweep nor an earlier one has read
    acted: int = 0
    since_last: float = 0  # seconds since the sweep before, if that is known
    is_listed_in_part: bool = False
    why_no_discussions: str = ""  # if a rule waits in them, and they cannot be listed

    @property
    def is_complete(self) -> bool:
        return self.examined == self.found and not self.is_listed_in_part


class Sweep:
    """Acting on a thread updates it, so the next sweep does not find it.

    One that needs nothing is found again. `read_before` tells when each of those was last read, so
    that the others go first. The sweep adds to it.
    """

    def __init__(
        self,
        client: Client,
        repository: Repository,
        rules: RuleSet,
        compute: Compute = call_directly,
        read_before: dict[int, float] | None = None,
    ) -> None:
        self._read = {} if read_before is None else read_before
        self.progress = Progress()
        self._client = client
        self._reads = Reads(client.uncached_api, repository.name)
        self._repository = repository
        self._rules = rules
        self._compute = compute
        self._now = client.server.now()
        self._discussions: set[int] = set()  # the numbers of those that were listed
        self._distances: dict[int, float] = {}  # by number: how far from now its due time is
        self._sure: set[int] = set()  # those in which a rule is known to be due

    async def find_idle(self) -> None:
        rules = self._rules.idle_rules
        by_state = [("open", rules), ("closed", [rule for rule in rules if rule.covers_closed])]
        for state, covering in random.sample(by_state, 2):  # the first may use up the pages
            if covering:
                until = self._now - min(rule.wait for rule in covering)
                await self._consider(self._listed(state, until=until), prefilter.idle_due_times)
            if waits := [rule.wait for rule in covering if rule.covers_discussions]:
                listed = self._listed_discussions(state, until=self._now - min(waits))
                await self._consider(listed, prefilter.idle_due_times)

    async def find_clocks(self) -> None:
        """For a workflow. The service knows when its clocks are due."""
        since_by_filter: dict[tuple[str, Label], float] = {}
        for rule in self._rules.clock_rules:
            for state, label, since in await self._filters(rule):
                earliest = since_by_filter.get((state, label), since)
                since_by_filter[state, label] = min(earliest, since)
        for (state, label), since in since_by_filter.items():
            await self._consider(self._listed(state, since, label), prefilter.clock_due_times)
        # Nothing tells when a discussion's label was set, so no wait on one can be over.
        waits = [
            rule.wait
            for rule in self._rules.clock_rules
            if rule.covers_discussions and any(not on.label for on in rule.on)
        ]
        if waits:
            listed = self._listed_discussions(since=self._now - max(waits) - RECALLED_FOR)
            await self._consider(listed, prefilter.clock_due_times)

    async def _filters(self, rule: Rule) -> list[tuple[str, Label, float]]:
        """The state, the label and the earliest update of the threads in which it may be due."""
        recent = self._now - rule.wait - RECALLED_FOR
        filters = []
        for trigger in rule.on:
            is_label = trigger.kind == "label"
            labels = await self._labels(trigger.label) if is_label else [NO_LABEL]
            for label in labels:
                filters.append(("open", label, 0 if is_label else recent))
                if rule.covers_closed or trigger.kind == "close":
                    filters.append(("closed", label, recent))
        return filters

    async def _labels(self, glob: str) -> list[Label]:
        """The labels to list threads by. With `NO_LABEL`, all threads are listed."""
        labels = [Label(glob)]
        if "*" in glob or "?" in glob:
            labels = sorted(label for label in await self._reads.labels() if label.fits(glob))
        # GitHub splits this filter at commas, and has no way to escape one.
        is_listable = len(labels) <= _MOST_LABELS and not any("," in label for label in labels)
        return labels if is_listable else [NO_LABEL]

    async def _listed(
        self, state: str, since: float = 0, label: str = "", until: float | None = None
    ) -> AsyncIterator[Thread]:
        """Those that were last updated in this period, oldest first.

        If there are too many, a quarter of the pages that are left go to a random later part.
        """
        progress = self.progress
        if until is None:
            until = self._now
        if progress.pages >= MOST_PAGES or self._is_short_of_quota():
            progress.is_listed_in_part = True
            return
        most = ceil((MOST_PAGES - progress.pages) * 3 / 4) * PER_PAGE
        progress.pages += 1
        listed = 0
        async for issue in self._reads.by_update(state, since, label):
            if (thread := issue.thread()).updated > until:
                return
            yield thread
            listed += 1
            if listed == most or self._is_short_of_quota():
                progress.is_listed_in_part = True
                later = random.uniform(thread.updated, until)
                async for other in self._listed(state, later, label, until):
                    yield other
                return
            if listed % PER_PAGE == 0:
                progress.pages += 1

    async def _listed_discussions(
        self, state: str = "", since: float = 0, until: float = inf
    ) -> AsyncIterator[Thread]:
        """Those that were last updated in this period. The list can start only at either end."""
        progress, after = self.progress, ""
        discussions = self._client.discussions(self._repository.name)
        if not await self._client.may("discussions"):
            progress.why_no_discussions = "the permission is missing"
            return
        for _ in range(MOST_DISCUSSION_PAGES):
            try:
                page = await discussions.page(
                    "UPDATED_AT", "DESC" if since else "ASC", after, state
                )
            except (PermanentError, RateLimited) as error:  # issues are swept all the same
                progress.why_no_discussions = str(error)
                return
            for thread in (discussion.as_rest().thread() for discussion in page.items):
                if not since <= thread.updated <= until:
                    return
                self._discussions.add(thread.number)
                yield thread
            if not (after := page.next_cursor):
                return
        progress.is_listed_in_part = True

    async def _consider(
        self, threads: AsyncIterator[Thread], due_times: Callable[[DueClock, RuleSet], list[float]]
    ) -> None:
        async for thread in threads:
            if thread.locked:
                continue
            due = DueClock("", self._repository, thread, self._now)
            if times := await self._compute(partial(due_times, due, self._rules), len(thread.body)):
                self._distances[thread.number] = min(abs(self._now - at) for at in times)
                if self._read.get(thread.number, 0) < max(thread.updated, *times):
                    self._read.pop(thread.number, None)  # it has changed, or come due, since
                judging = partial(prefilter.is_surely_due, due, self._rules)
                if await self._compute(judging, len(thread.body)):
                    self._sure.add(thread.number)

    async def act(self, examine: Examine, most: int = MOST_ACTED) -> None:
        progress, in_order = self.progress, self._in_order()
        progress.found = len(in_order)
        progress.since_last = self._now - max(self._read.values(), default=self._now)
        progress.unread = len(self._distances.keys() - self._read.keys())
        if not progress.is_listed_in_part:
            for number in self._read.keys() - self._distances.keys():
                del self._read[number]
        for number in in_order[:MOST_EXAMINED]:
            if progress.acted >= most or self._is_short_of_quota():
                return
            progress.examined += 1
            progress.unread -= number not in self._read
            self._read[number] = self._now
            progress.acted += await examine(self._wakeup(number))

    def _in_order(self) -> list[int]:
        """Unread threads go first: those that are sure or have just come due, then any at random.

        So even without notes, threads that need nothing, such as muted ones, hold up no other.
        """
        unread = [number for number in self._distances if number not in self._read]
        unread.sort(key=lambda number: (number not in self._sure, self._distances[number]))
        # A run has few calls to the model, which must not go to the same threads each time.
        asks_model = any(rule.wait for rule in self._rules.model_rules)
        by_rank = 0 if asks_model else MOST_EXAMINED // 2
        first, others = unread[:by_rank], unread[by_rank:]
        again = sorted(self._distances.keys() & self._read.keys(), key=self._read.__getitem__)
        return first + random.sample(others, len(others)) + again

    def _is_short_of_quota(self) -> bool:
        return self._client.quota.is_below(SPARE_QUOTA)

    def _wakeup(self, number: int) -> Wakeup:
        key = event_key("clock", self._repository.id, number, token_hex(8))
        now, is_discussion = self._client.server.now(), number in self._discussions
        return Wakeup(
            key, self._repository, number, now, is_from_sweep=True, is_discussion=is_discussion
        )
