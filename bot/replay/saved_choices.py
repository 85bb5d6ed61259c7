"""A backtest's language model. Questions are gathered, asked several at a time, and saved."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import msgspec

from bot.endpoint import Endpoint
from bot.llm.exchange import CallFailed, Client, Throttled, Unusable, digest_of
from bot.model import MINUTE
from bot.model.errors import Unavailable
from bot.model.questions import NONE, Choice, Picker, Question

PATIENCE = 2 * MINUTE  # for an answer, or for the end of a pause

_AT_ONCE = 4
_TRIES = 5  # for a question that meets a 429
_FAILURES_IN_A_ROW = 8  # then the endpoint is taken to be down


class SavedChoices(Picker):
    """It answers from what is saved. Any other question is noted in `unasked`."""

    def __init__(self, endpoint: Endpoint, cache: Path) -> None:
        self.unasked: dict[str, Question] = {}  # by digest
        self.failures: dict[str, str] = {}  # the same
        self.outcomes: dict[str, str] = {}  # the same: what kind of answer each has had
        self.calls = 0
        self._endpoint = endpoint
        self._folder = cache / "answers"
        self._failed_in_a_row = 0
        self._last_failure = ""
        self._paused_until = 0.0

    async def pick(self, question: Question) -> Choice:
        digest = digest_of(question, self._endpoint)
        if digest in self.failures:
            raise Unavailable(self.failures[digest])
        try:
            saved = (self._folder / digest).read_bytes()
            choice: Choice | None = msgspec.json.decode(saved, type=Choice | None)
        except (FileNotFoundError, ValueError):
            self.unasked[digest] = question
            raise Unavailable("it has not been asked") from None
        self.outcomes[digest] = _kind_of(choice)
        if choice is None:
            raise Unusable
        return choice

    async def ask_all(self, client: Client, advance: Callable[[], None]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        waiting, self.unasked = iter(self.unasked.items()), {}

        async def work() -> None:
            for digest, question in waiting:
                await self._settle(client, digest, question)
                advance()

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))

    async def _settle(self, client: Client, digest: str, question: Question) -> None:
        """A reply that names no option was paid for too, so it is saved. A failure is not."""
        if self._failed_in_a_row >= _FAILURES_IN_A_ROW:
            self.failures[digest] = self._last_failure
            return
        choice = None
        try:
            choice = await self._ask(client, question)
        except Unusable:
            pass
        except CallFailed as error:
            self.failures[digest] = self._last_failure = str(error)
            self._failed_in_a_row += _FAILURES_IN_A_ROW if isinstance(error, Throttled) else 1
            return
        self._failed_in_a_row = 0
        (self._folder / digest).write_bytes(msgspec.json.encode(choice))

    async def _ask(self, client: Client, question: Question) -> Choice:
        now, tries_left = asyncio.get_running_loop().time, _TRIES
        while True:
            await asyncio.sleep(self._paused_until - now())
            self.calls += 1
            tries_left -= 1
            try:
                return await client.ask(question, PATIENCE)
            except Throttled as error:
                if not tries_left or error.seconds > PATIENCE:
                    raise
                self._paused_until = max(self._paused_until, now() + error.seconds)


def _kind_of(choice: Choice | None) -> str:
    if choice is None:
        return "named no option"
    if not choice.is_sure:
        return "not sure"
    return "sure of none" if choice.name == NONE else "sure of an option"
