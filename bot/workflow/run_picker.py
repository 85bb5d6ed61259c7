"""A workflow's calls to the language model. It can count them only within one run."""

from dataclasses import dataclass

from bot.llm import patience
from bot.llm.exchange import Client, Throttled
from bot.model import Now
from bot.model.errors import Unavailable
from bot.model.questions import Choice, Picker, Question

MOST_CALLS = 10


@dataclass(slots=True)
class RunPicker(Picker):
    client: Client
    now: Now
    calls: int = 0
    _deadline: float = 0
    _paused_until: float = 0

    def begin_attempt(self, received: float) -> None:
        self._deadline = patience.deadline(received, self.now())

    async def check_limits(self) -> None:
        if self.calls >= MOST_CALLS:
            raise Unavailable(f"this run has made its {MOST_CALLS} calls")
        if self._paused_until > self.now():
            raise Unavailable("its endpoint has asked for a pause")

    async def pick(self, question: Question) -> Choice:
        await self.check_limits()
        seconds = patience.seconds_left(self._deadline, self.now())
        self.calls += 1
        try:
            return await self.client.ask(question, seconds)
        except Throttled as error:
            self._paused_until = self.now() + error.seconds
            raise
