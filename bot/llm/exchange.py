"""The exchange with an endpoint that speaks OpenAI's chat completions."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from hashlib import sha256

import aiohttp
import msgspec
from msgspec import Struct

from bot.endpoint import Endpoint
from bot.llm.completions import choice_in
from bot.llm.prompt import messages_for
from bot.model import DAY, MINUTE
from bot.model.errors import Unavailable
from bot.model.questions import Choice, Question

_LARGEST_REPLY = 1_000_000  # bytes
_ADVICE = {
    401: "check FOLLOWUP_LLM_KEY",
    403: "check FOLLOWUP_LLM_KEY",
    400: "check FOLLOWUP_LLM_MODEL, and that the model takes 8,000 tokens",
    404: "check FOLLOWUP_LLM_URL and FOLLOWUP_LLM_MODEL",
}


class CallFailed(Unavailable):
    """The message holds nothing from the endpoint's reply, which may quote the key or a post."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause  # one word, for the metrics


class Throttled(CallFailed):
    def __init__(self, seconds: float) -> None:
        super().__init__("throttled", "its endpoint has asked for a pause (429)")
        self.seconds = seconds


class Unusable(CallFailed):
    def __init__(self) -> None:
        super().__init__("unusable", "its reply names no option that was offered")


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Completion(Struct):
    message: _Message
    finish_reason: str | None = None


class _Reply(Struct):
    choices: list[_Completion]
    usage: Usage | None = None


def request_for(question: Question, endpoint: Endpoint) -> bytes:
    """It has no other field, as each is refused somewhere.

    OpenAI's newer models refuse `max_tokens` and `temperature`, and Gemini what it does not know.
    """
    return msgspec.json.encode({"model": endpoint.model, "messages": messages_for(question)})


def digest_of(question: Question, endpoint: Endpoint) -> str:
    """The same for the same request to the same model."""
    return sha256(endpoint.url.encode() + request_for(question, endpoint)).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Client:
    session: aiohttp.ClientSession
    endpoint: Endpoint
    count_tokens: Callable[[Usage], None] = lambda usage: None

    async def ask(self, question: Question, seconds: float) -> Choice:
        """One call, which is never repeated. Raises `CallFailed`."""
        try:
            async with asyncio.timeout(seconds):
                body = await self._post(request_for(question, self.endpoint))
            reply = msgspec.json.decode(body, type=_Reply)
        except TimeoutError:
            raise CallFailed("timeout", f"it took more than {seconds:.0f} seconds") from None
        except aiohttp.ClientError as error:
            message = f"it cannot be reached ({type(error).__name__}); check FOLLOWUP_LLM_URL"
            raise CallFailed("unreachable", message) from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise CallFailed("malformed", "the reply is no chat completion") from None
        self.count_tokens(reply.usage or Usage())
        # A reply that was cut off may end in a draft.
        finished = (each for each in reply.choices[:1] if each.finish_reason != "length")
        if choice := choice_in("".join(each.message.text for each in finished), question.names):
            return choice
        raise Unusable

    async def _post(self, request: bytes) -> bytes:
        headers = {"Content-Type": "application/json"}
        if self.endpoint.key:
            headers["Authorization"] = f"Bearer {self.endpoint.key}"
        async with self.session.post(
            self.endpoint.url, data=request, headers=headers, allow_redirects=False
        ) as response:
            _check_status(response)
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > _LARGEST_REPLY:
                    raise CallFailed("malformed", "the reply is over 1 MB")
            return bytes(body)


def _check_status(response: aiohttp.ClientResponse) -> None:
    status = response.status
    if status == 429:
        raise Throttled(min(_seconds_to_wait(response.headers.get("Retry-After", "")), DAY))
    if 300 <= status < 400:
        advice = "which is not followed; put the new address in FOLLOWUP_LLM_URL"
        raise CallFailed("refused", f"its endpoint answered with a redirect, {advice}")
    if status != 200:
        advice = f"; {_ADVICE[status]}" if status in _ADVICE else ""
        raise CallFailed("refused", f"its endpoint answered {status}{advice}")


def _seconds_to_wait(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(1, float(retry_after))
    with suppress(ValueError):
        return max(1, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return MINUTE
