"""Keep an installation's writes under GitHub's limits."""

from bot.github.writer import GitHubWriter
from bot.model import Repository
from bot.model.errors import RateLimited
from bot.service.context import ServiceContext
from bot.store import pacing


class PacedWriter(GitHubWriter):
    def __init__(self, context: ServiceContext, repository: Repository, number: int) -> None:
        super().__init__(context.installation(repository), repository.name, number)
        self._context = context
        self._installation_id = repository.installation

    async def prepare(self) -> None:
        await super().prepare()
        context = self._context
        if context.settings.pacing:
            database, now = context.database, context.now()
            if turn := await database.run_brief(pacing.take_turn, self._installation_id, now):
                raise RateLimited("writes are being paced", turn)
