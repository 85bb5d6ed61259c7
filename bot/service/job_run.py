"""What the parts that handle one leased job share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from msgspec.structs import replace

from bot.github.renames import as_it_is_now
from bot.model import Thread, Wakeup, Work
from bot.model.errors import PermanentError
from bot.runner import Attempt
from bot.runner.attempts import API_LAG
from bot.service.paced_writer import Turn
from bot.service.repository_rules import RepositoryRules
from bot.service.search_indexes import SearchIndexes
from bot.service.service_context import ServiceContext
from bot.store.journal import SqlJournal
from bot.store.queue import Job

W = TypeVar("W", bound=Work)


class RepositoryLost(PermanentError):
    def __init__(self) -> None:
        super().__init__("the repository was deleted, or taken from the App", 410)


class JobRun:
    def __init__(
        self, context: ServiceContext, rules: RepositoryRules, indexes: SearchIndexes, job: Job
    ) -> None:
        self.indexes = indexes
        self.context = context
        self.rules = rules
        self.job = job
        self.journal = SqlJournal(context.database, job, context.now)
        self.turn = Turn(context, job.work)
        self.attempt = Attempt(
            now=context.now,
            received=job.received,
            number=job.attempts,
            was_held_up=job.was_held_up,
            running_since=context.running_since,
            known_since=context.known_since(),
            is_young=not isinstance(job.work, Wakeup) and context.now() - job.received < API_LAG,
            dry_run=context.settings.dry_run,
            write_timeout=context.settings.timeout,
            settle_seconds=context.settings.settle_seconds,
        )
        # These are found out on the way, and are shown in the console.
        self.rules_problem = ""
        self.thread: Thread | None = None
        self.holds_slot = True

    @contextmanager
    def out_of_slot(self) -> Iterator[None]:
        """While it only waits, the worker takes up another job in its place."""
        self.holds_slot = False
        self.context.work_waiting.set()
        try:
            yield
        finally:
            self.holds_slot = True

    async def under_current_name(self, work: W) -> W:
        """Since the job was queued, another repository may have taken its repository's name."""
        repository = work.repository
        if current := await as_it_is_now(self.context.installation(repository).api, repository):
            return replace(work, repository=current)
        raise RepositoryLost
