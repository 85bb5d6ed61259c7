"""A stand-in for a language model's endpoint. It answers as it is told to."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web

Json = dict[str, Any]
Answer = Callable[[Json], str | web.Response]
"""Gives the model's words for a request, or a whole response."""


def choosing(choice: str, *, sure: bool = True) -> Answer:
    return lambda request: json.dumps({"choice": choice, "sure": sure})


@dataclass
class ModelEndpoint:
    answer: Answer = field(default_factory=lambda: choosing("none"))
    key: str = "sk-sandbox-key"
    url: str = ""
    requests: list[Json] = field(default_factory=list)
    may_answer: asyncio.Event = field(default_factory=asyncio.Event)  # clear it to make it hang

    def environment(self) -> dict[str, str]:
        return {
            "FOLLOWUP_LLM_URL": self.url,
            "FOLLOWUP_LLM_MODEL": "stand-in",
            "FOLLOWUP_LLM_KEY": self.key,
        }

    async def complete(self, request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if given != self.key:  # real endpoints quote it too
            return web.json_response({"error": {"message": f"Incorrect key: {given}"}}, status=401)
        self.requests.append(body := await request.json())
        await self.may_answer.wait()
        if not isinstance(answer := self.answer(body), str):
            return answer
        message = {"role": "assistant", "content": answer}
        usage = {"prompt_tokens": len(json.dumps(body)) // 4, "completion_tokens": len(answer) // 4}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        return web.json_response({"object": "chat.completion", "choices": choices, "usage": usage})


@asynccontextmanager
async def serving_model(endpoint: ModelEndpoint) -> AsyncIterator[ModelEndpoint]:
    app = web.Application()
    app.router.add_post("/v1/chat/completions", endpoint.complete)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        endpoint.url = f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        endpoint.may_answer.set()
        yield endpoint
    finally:
        await runner.cleanup()
