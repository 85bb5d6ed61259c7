"""The App's calls to the language model: who may cause one, and what is counted."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import aiohttp
from cachetools import LRUCache

from bot.llm import patience
from bot.llm.exchange import CallFailed, Client, Throttled, Unusable, Usage, digest_of
from bot.model import Event, Now, Repository, ThreadWork, Wakeup
from bot.model.errors import Unavailable
from bot.model.questions import NO_MODEL, NONE, Choice, NoModel, NotAskedYet, Picker, Question
from bot.service.settings import Settings
from bot.service.telemetry import Metrics, log
from bot.store import llm_calls
from bot.store.database import Database

_AT_ONCE = 16
_PRIVATE = "a private repository's texts are sent to it only with FOLLOWUP_LLM_PRIVATE=on"

Waiting = Callable[[], AbstractContextManager[object]]
"""It is entered while the caller does nothing but wait for the endpoint."""


class LlmCalls:
    def __init__(
        self,
        settings: Settings,
        session: aiohttp.ClientSession,
        database: Database,
        metrics: Metrics,
        now: Now,
    ) -> None:
        self._client = Client(session, settings.llm, self._count_tokens) if settings.llm else None
        self._settings = settings
        self._database = database
        self._metrics = metrics
        self._now = now
        self._turns = asyncio.Semaphore(_AT_ONCE)
        # Each sweep finds the same idle threads again, and is not to ask about them again.
        self._for_sweeps: LRUCache[str, Choice] = LRUCache(10_000)

    def picker(self, work: ThreadWork, received: float, began: float, waiting: Waiting) -> Picker:
        """For an attempt that `began` then."""
        account = work.cause.id if isinstance(work, Event) else work.started_by
        is_swept = isinstance(work, Wakeup) and work.is_from_sweep
        deadline = patience.deadline(received, began)
        return self._idle(work.repository) or _Caller(self, account, deadline, waiting, is_swept)

    def picker_for_trial(self, wakeup: Wakeup) -> Picker:
        """It makes no call, but raises `NotAskedYet`."""
        return self._idle(wakeup.repository) or _Recaller(self)

    def picker_for_console(self, repository: Repository | None) -> Picker:
        """Without a repository, only what is typed there is sent."""
        now = self._now()
        return self._idle(repository) or _Caller(self, 0, patience.deadline(now, now))

    def _idle(self, repository: Repository | None) -> NoModel | None:
        if not self._client:
            return NO_MODEL
        may_send = not repository or repository.is_public or self._settings.llm_private
        return None if may_send else NoModel(_PRIVATE)

    def remembered(self, question: Question) -> Choice | None:
        assert self._client
        return self._for_sweeps.get(digest_of(question, self._client.endpoint))

    async def check_limits(self, account: int) -> None:
        limit, now = self._settings.llm_limit, self._now()
        self._refuse(await self._database.run(llm_calls.why_not_now, account, limit, now))

    async def ask(self, question: Question, caller: "_Caller") -> Choice:
        try:
            with caller.waiting():
                async with asyncio.timeout(patience.seconds_left(caller.deadline, self._now())):
                    await self._turns.acquire()
        except TimeoutError:
            raise Unavailable("it is busy with other events") from None
        try:
            return await self._call(question, caller)
        finally:
            self._turns.release()

    async def _call(self, question: Question, caller: "_Caller") -> Choice:
        assert self._client
        now, limit = self._now(), self._settings.llm_limit
        seconds = patience.seconds_left(caller.deadline, now)
        self._refuse(await self._database.run(llm_calls.take_call, caller.account, limit, now))
        self._metrics.llm_calls.inc()
        try:
            with caller.waiting():
                choice = await self._client.ask(question, seconds)
        except CallFailed as error:
            self._metrics.llm_failures.labels(error.cause).inc()
            log.warning("the language model gave no answer", error=str(error))
            if isinstance(error, Throttled):
                await self._database.run(llm_calls.pause, self._now() + error.seconds, now)
            if isinstance(error, Unusable):
                self._remember(question, Choice(NONE, is_sure=False), caller)
            raise
        self._remember(question, choice, caller)
        return choice

    def _remember(self, question: Question, choice: Choice, caller: "_Caller") -> None:
        if caller.is_swept and self._client:
            self._for_sweeps[digest_of(question, self._client.endpoint)] = choice

    def _refuse(self, why: str) -> None:
        if why:
            self._metrics.llm_failures.labels("limit").inc()
            raise Unavailable(why)

    def _count_tokens(self, usage: Usage) -> None:
        self._metrics.llm_tokens.labels("prompt").inc(max(0, usage.prompt_tokens or 0))
        self._metrics.llm_tokens.labels("completion").inc(max(0, usage.completion_tokens or 0))


@dataclass(frozen=True, slots=True)
class _Caller(Picker):
    """The `Picker` for one attempt at an event."""

    calls: LlmCalls
    account: int  # that its calls count against, or 0
    deadline: float
    waiting: Waiting = nullcontext
    is_swept: bool = False

    async def check_limits(self) -> None:
        await self.calls.check_limits(self.account)

    async def pick(self, question: Question) -> Choice:
        known = self.calls.remembered(question) if self.is_swept else None
        return known or await self.calls.ask(question, self)


@dataclass(frozen=True, slots=True)
class _Recaller(Picker):
    calls: LlmCalls

    async def check_limits(self) -> None:
        await self.calls.check_limits(0)

    async def pick(self, question: Question) -> Choice:
        if choice := self.calls.remembered(question):
            return choice
        await self.check_limits()
        raise NotAskedYet
