"""Followup as GitHub knows it: an installation of the App, or a workflow's token."""

from abc import ABC, abstractmethod

from cachetools import TTLCache

from bot.github import wire
from bot.github.api import Api, ETags
from bot.github.discussions import Discussions, KnownIds
from bot.github.transport import Quota, Server, Transport
from bot.model import DAY, MINUTE, Access, Person


class Client(ABC):
    """One token and its caches. Nothing in them is shared with another account."""

    def __init__(self, server: Server, former_login: str) -> None:
        self.server = server
        self.quota = Quota(server.now)
        self.api = Api(self._transport(ETags()))
        self.uncached_api = Api(self._transport(None))
        self.roles: TTLCache[tuple[str, str], Access] = TTLCache(1000, MINUTE, server.now)
        # By repository and login: their first threads, and the thread for which that was fetched.
        self.first_threads: TTLCache[tuple[str, str], tuple[list[int], int]] = TTLCache(
            1000, DAY, server.now
        )
        self.releases: TTLCache[str, str] = TTLCache(1000, 10 * MINUTE, server.now)
        self._node_ids: KnownIds = TTLCache(5000, 10 * MINUTE, server.now)
        self._former_login = former_login

    def discussions(self, repository: str) -> Discussions:
        return Discussions(self.api, repository, self._node_ids)

    def _transport(self, cache: ETags | None) -> Transport:
        return Transport(self.server, self, cache, self.quota)

    @abstractmethod
    async def authorization(self) -> str: ...

    @abstractmethod
    def rejected(self, authorization: str) -> bool:
        """Called after a 401. Returns whether a second try would use other credentials."""

    @abstractmethod
    async def may(self, permission: str) -> bool: ...

    @abstractmethod
    async def is_me(self, who: Person, via: wire.ViaApp | None) -> bool: ...

    async def is_own(self, who: Person, via: wire.ViaApp | None = None) -> bool:
        """Whether what they did in a thread counts as Followup's."""
        return (who.bot and who.is_named(self._former_login)) or await self.is_me(who, via)
