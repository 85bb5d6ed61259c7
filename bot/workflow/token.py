"""GitHub as a workflow's token sees it."""

from collections import deque
from collections.abc import Callable
from copy import copy

from bot.github import operations, wire
from bot.github.api import Api, ETags
from bot.github.client import Client
from bot.github.graphql_wire import Data
from bot.github.reads import unless_gone
from bot.github.retrying import RetryingTransport
from bot.github.transport import Server, Transport
from bot.github.writer import GitHubWriter
from bot.model import MINUTE, Person, ThreadWork
from bot.model.actions import Action, React
from bot.model.errors import PermanentError, RateLimited

LOGIN = "github-actions[bot]"
LONGEST_WAIT = 2 * MINUTE  # for a rate limit to end
_WRITES_PER_MINUTE = 75
_INSTALLATION = "ghs_"
_PERSONAL = ("ghp_", "github_pat_", "gho_", "ghu_")


class WorkflowClient(Client):
    def __init__(
        self, server: Server, token: str, former_login: str, tell: Callable[[str], None]
    ) -> None:
        self._token = token
        self._tell = tell
        self._login = ""
        self._may_be_personal = token.startswith(_PERSONAL)
        self.written: deque[float] = deque(maxlen=_WRITES_PER_MINUTE)
        super().__init__(server, former_login)

    def _transport(self, cache: ETags | None) -> Transport:
        return RetryingTransport(self.server, self, self._tell, cache, self.quota, LONGEST_WAIT)

    async def authorization(self) -> str:
        return f"token {self._token}"

    def rejected(self, authorization: str) -> bool:
        return False

    async def may(self, permission: str) -> bool:
        """The token does not tell. A call that it may not make fails."""
        return True

    async def is_me(self, who: Person, via: wire.ViaApp | None) -> bool:
        return who.bot and who.is_named(await self.login())

    async def login(self) -> str:
        """A workflow's own token and an App's look alike, but write under different names."""
        if not self._login and self._token.startswith(_INSTALLATION):
            try:
                viewer = (await self.api.graphql(Data, operations.VIEWER)).viewer
            except PermanentError as error:
                risk = "if it is an App's, name that in `former-login`, or replies will repeat"
                self._tell(f"::warning::GitHub did not say whose the token is ({error}); {risk}.")
            else:
                self._login = f"{viewer.login.removesuffix('[bot]')}[bot]" if viewer else ""
        self._login = self._login or LOGIN
        return self._login

    async def refuse_personal_token(self) -> None:
        """Replies under a person's name would not be recognised, and so would be repeated."""
        if not self._may_be_personal:
            return
        try:
            user = await self.api.item(wire.User, "/user")
        except PermanentError:
            self._may_be_personal = False
            return
        fix = "use the workflow's own token, or --dry-run"
        raise PermanentError(f"GITHUB_TOKEN would write in the name of {user.login}; {fix}")

    def without_waiting(self) -> "WorkflowClient":
        """For threads. After a rate limit they are read anew, so their reads do not wait it out."""
        other = copy(self)
        other.api, other.uncached_api = (
            Api(RetryingTransport(self.server, self, self._tell, cache, self.quota, longest_wait=0))
            for cache in (ETags(), None)
        )
        return other

    def check_pace(self, writes: int) -> None:
        """Raises `RateLimited` unless this many more writes stay within the minute's limit."""
        recent = [at for at in self.written if at + MINUTE > self.server.now()]
        if (excess := len(recent) + writes - _WRITES_PER_MINUTE) > 0:
            until = recent[excess - 1] + MINUTE
            raise RateLimited("writes are being paced", until, is_for_all=False)


class WorkflowWriter(GitHubWriter):
    def __init__(
        self, client: WorkflowClient, repository: str, work: ThreadWork, *, paced: bool
    ) -> None:
        super().__init__(client, repository, work.number, is_discussion=work.is_discussion)
        self._workflow = client
        self._paced = paced

    async def prepare(self, writes: int) -> None:
        await self._workflow.refuse_personal_token()
        if self._paced:
            self._workflow.check_pace(writes)

    async def send(self, action: Action) -> int:
        is_rest = not self._discussion
        if is_rest and isinstance(action, React) and await unless_gone(self._has_reacted(action)):
            return 0
        self._workflow.written.append(self._workflow.server.now())
        return await super().send(action)

    async def _has_reacted(self, action: React) -> bool:
        """A reaction leaves no trace in the comments or the timeline."""
        async for reaction in self._api.items(wire.Reaction, self._reactions(action.comment_id)):
            is_own = await self._workflow.is_own(wire.person(reaction.user))
            if is_own and reaction.content == action.reaction:
                return True
        return False
