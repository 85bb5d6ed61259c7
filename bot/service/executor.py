"""Carry out a stored plan. This is the only code that writes to a repository."""

import asyncio
import random
from collections.abc import Sequence
from typing import Protocol

from bot.engine.marker import answer_to
from bot.engine.muting import mutes
from bot.engine.policy import can_be_overruled, permitted
from bot.engine.wording import has_checklist
from bot.github.errors import GitHubError, PermanentError, TransientError
from bot.github.writes import perform
from bot.model import DAY, MINUTE, Change, Event, Report, Task
from bot.service.context import ServiceContext
from bot.store.queue import Job

MAX_ATTEMPTS = 20  # about three hours of them


class Wait(Exception):
    """The job must be taken up again later. Only a fault `counts` as an attempt."""

    def __init__(self, why: str, until: float, *, counts: bool) -> None:
        super().__init__(why)
        self.until = until
        self.counts = counts


def backoff(attempts: int) -> float:
    return min(2.0 ** (attempts - 1), 15 * MINUTE) * random.uniform(0.5, 1.5)


class BeforeWrite(Protocol):
    async def __call__(self, *, save: bool) -> float | None:
        """Returns when to try again, if not now. With `save`, the tasks' state is stored."""


class Executor:
    """`resumed` says that the plan was made earlier, so people may have acted since."""

    def __init__(
        self,
        context: ServiceContext,
        job: Job,
        report: Report,
        before_write: BeforeWrite,
        *,
        resumed: bool,
    ) -> None:
        self._before_write = before_write
        self._context = context
        self._job = job
        self._report = report
        self._resumed = resumed
        self._repository = job.work.repository
        self._number = job.work.thread.number if isinstance(job.work, Event) else 0
        self._changes: Sequence[Change] | None = None

    async def run(self) -> None:
        """Do all that can be done now. Raises `Wait` or `RateLimited` if anything is left."""
        waits = []
        for task in self._report.tasks:
            if task.state != "pending" or self._must_wait(task):
                continue
            try:
                await self._attempt(task)
            except Wait as wait:
                waits.append(wait)
            except TransientError as error:
                if self._job.attempts >= MAX_ATTEMPTS:
                    task.state, task.note = "failed", str(error)
                else:
                    again = self._context.now() + backoff(self._job.attempts)
                    waits.append(Wait(str(error), again, counts=True))
            except PermanentError as error:
                deleted = error.gone and task.action.kind in ("revise", "react")
                task.state = "skipped" if deleted or error.read_only else "failed"
                task.note = str(error)
        if waits:
            first = min(waits, key=lambda wait: wait.until)
            raise Wait(str(first), first.until, counts=any(wait.counts for wait in waits))

    def _must_wait(self, task: Task) -> bool:
        tasks = self._report.tasks
        if task.action.kind == "lock":  # GitHub refuses most writes afterwards
            return any(other.state == "pending" for other in tasks if other is not task)
        return task.action.needs_comment and tasks[0].state == "pending"

    async def _attempt(self, task: Task) -> None:
        context, action = self._context, task.action
        if task.unsure_until and await self._turned_up(task):
            return
        if context.settings.dry_run:
            task.state, task.note = "skipped", "FOLLOWUP_DRY_RUN is on"
        elif action.needs_comment and (comment := self._report.tasks[0]).state != "done":
            task.state, task.note = comment.state, "the comment that explains it was not delivered"
        elif action.kind == "comment" and context.now() - self._job.received > DAY:
            raise PermanentError("the reply is over a day old, and was dropped")
        elif self._resumed and (reason := await self._outdated(task)):
            task.state, task.note = "skipped", reason
        else:
            await self._send(task)

    async def _outdated(self, task: Task) -> str | None:
        """Why a stored action should no longer be taken, given what people have done since."""
        event, report = self._job.work, self._report
        if task.action.kind != "comment" or not isinstance(event, Event):
            return "a person has decided otherwise since" if await self._overruled(task) else None
        for other in report.tasks:
            if other.action.kind == "close" and await self._overruled(other):
                return "it announces a close, and a person has reopened the thread since"
        reads, ledger = self._context.reads(self._repository), self._job.ledger
        if has_checklist(task.action.body) and not ledger.live.ask_under(event.key):
            return "its ask is no longer open"
        muted = ledger.muted
        for later in (c for c in await reads.comments(self._number) if c.created > event.at):
            by_reporter = later.author.is_named(report.reporter)
            if by_reporter and event.kind == "clock":
                return "the reporter has written since the clock came due"
            if mutes(later) and (by_reporter or await reads.is_maintainer(later.author.login)):
                muted = muted or later.updated > ledger.muting_changed
        return "the thread was muted since" if muted else None

    async def _turned_up(self, task: Task) -> bool:
        """Look for a comment of unknown fate. It may be sent again only after a late look."""
        now = self._context.now()
        comments = await self._context.reads(self._repository, cached=False).comments(self._number)
        if posted := answer_to(self._job.work.key, comments):
            self._done(task, posted.id)
        elif now < task.unsure_until:
            again = min(task.unsure_until, now + max(2, self._context.settings.settle_seconds / 4))
            raise Wait("waiting to see whether the comment arrived", again, counts=False)
        return posted is not None

    async def _overruled(self, task: Task) -> bool:
        if not can_be_overruled(task.action):
            return False
        if self._changes is None:
            self._changes = await self._context.reads(self._repository).changes(self._number)
        left = permitted(task.action, self._changes, self._report.since)
        task.action = left or task.action
        return left is None

    async def _send(self, task: Task) -> None:
        context, settings = self._context, self._context.settings
        installation = context.app.installation(self._repository.installation)
        await installation.authorization()
        is_comment, unsure_before = task.action.kind == "comment", task.unsure_until
        if is_comment:  # stored first, in case this process dies with the request under way
            task.unsure_until = context.now() + settings.timeout + settings.settle_seconds
        if turn := await self._before_write(save=is_comment):
            task.unsure_until = unsure_before
            raise Wait("writes are being paced", turn, counts=False)
        try:
            async with asyncio.timeout(settings.timeout):
                name = self._repository.name
                self._done(task, await perform(installation.api, name, self._number, task.action))
        except (GitHubError, TimeoutError) as error:
            unsure = isinstance(error, TimeoutError) or (
                isinstance(error, TransientError) and error.unsure
            )
            settled = context.now() + settings.settle_seconds
            task.unsure_until = settled if unsure and is_comment else unsure_before
            if isinstance(error, TimeoutError):
                raise TransientError(f"{task.action.kind}: GitHub did not answer in time") from None
            raise

    def _done(self, task: Task, comment_id: int) -> None:
        task.state, task.unsure_until, task.comment_id = "done", 0, comment_id
        if comment_id:
            self._context.metrics.time_to_reply.observe(self._context.now() - self._job.received)
