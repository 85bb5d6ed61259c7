"""Keep an installation's writes under GitHub's limits."""

from sqlalchemy import Connection

from bot.github.writer import GitHubWriter
from bot.model import Event, RulesPushed, ThreadWork, Wakeup, Work
from bot.model.actions import Action
from bot.model.errors import RateLimited
from bot.service.service_context import ServiceContext
from bot.store import pacing


def _account_of(work: Work) -> int:
    if isinstance(work, Event):
        return work.cause.id
    return 0 if isinstance(work, RulesPushed) else work.started_by


class Turn:
    """One job's right to make its next writes."""

    def __init__(self, context: ServiceContext, work: Work) -> None:
        self.writes_left = 0
        self._context = context
        self._repository = work.repository
        self._account = _account_of(work)
        self._is_from_sweep = isinstance(work, Wakeup) and work.is_from_sweep

    async def take(self, writes: int) -> None:
        """Raises `RateLimited` if the job must wait."""
        context = self._context
        if self.writes_left >= writes or not context.settings.pacing:
            return
        async with context.pacing:
            wait = await context.database.run_brief(self._take, context.now(), writes)
        if wait and wait.is_own:
            who = "sweeps have" if self._is_from_sweep else "this person has"
            why = f"{who} had their share of the writes for now"
            raise RateLimited(why, wait.until, is_for_all=False)
        if wait:
            raise RateLimited("writes are being paced", wait.until)
        self.writes_left = writes

    def _take(self, connection: Connection, now: float, writes: int) -> pacing.NotYet | None:
        wait = None
        if self._is_from_sweep:
            wait = pacing.wait_for_spare(connection, self._repository.installation, now, writes)
        return wait or pacing.take_turn(connection, self._repository, self._account, now, writes)


class PacedWriter(GitHubWriter):
    def __init__(self, context: ServiceContext, work: Work, turn: Turn) -> None:
        client = context.installation(work.repository)
        is_discussion = isinstance(work, ThreadWork) and work.is_discussion
        super().__init__(client, work.repository.name, work.number, is_discussion=is_discussion)
        self._turn = turn

    async def prepare(self, writes: int) -> None:
        await super().prepare(writes)
        await self._turn.take(writes)

    async def send(self, action: Action) -> int:
        self._turn.writes_left = max(0, self._turn.writes_left - 1)
        return await super().send(action)
