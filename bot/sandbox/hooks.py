"""Send signed webhooks, and keep the log of how each fared."""

import asyncio
import hmac
import json
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import aiohttp

from bot.sandbox.shapes import stamp
from bot.sandbox.state import App, Json


@dataclass(frozen=True)
class Webhook:
    event: str
    action: str | None
    body: bytes
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))


class Hooks:
    """Webhooks go out one by one, in order. While `held`, they stay in `outbox`."""

    def __init__(self, app: App, now: Callable[[], float]) -> None:
        self.held = False
        self.outbox: deque[Webhook] = deque()
        self.log: list[tuple[Json, Webhook]] = []
        self.session: aiohttp.ClientSession | None = None
        self._app = app
        self._now = now
        self._sender: asyncio.Task[None] | None = None

    def emit(self, event: str, payload: Json) -> None:
        self.queue(Webhook(event, payload.get("action"), json.dumps(payload).encode()))

    def queue(self, webhook: Webhook) -> None:
        if self.held or self._app.webhook_url:
            self.outbox.append(webhook)
            self._start()

    def take(self) -> list[Webhook]:
        """Empty the outbox into the caller's hands."""
        return [self.outbox.popleft() for _ in range(len(self.outbox))]

    async def flush(self) -> None:
        self._start()
        while self._sender and not self._sender.done():
            await self._sender

    def headers(self, webhook: Webhook) -> dict[str, str]:
        signature = hmac.new(self._app.webhook_secret.encode(), webhook.body, "sha256").hexdigest()
        return {
            "Content-Type": "application/json",
            "User-Agent": "GitHub-Hookshot/sandbox",
            "X-GitHub-Event": webhook.event,
            "X-GitHub-Delivery": webhook.guid,
            "X-Hub-Signature-256": f"sha256={signature}",
        }

    async def send(self, webhook: Webhook, url: str = "") -> int:
        """One attempt. Returns the status, or 0 if there was no answer."""
        assert self.session is not None, "the sandbox is not being served"
        try:
            async with self.session.post(
                url or self._app.webhook_url,
                data=webhook.body,
                headers=self.headers(webhook),
                timeout=aiohttp.ClientTimeout(total=10),
            ) as response:
                status = response.status
        except (aiohttp.ClientError, TimeoutError):
            status = 0
        self.record(webhook, status)
        return status

    def record(self, webhook: Webhook, status: int) -> None:
        failure = f"Invalid HTTP Response: {status}" if status else "failed to connect to host"
        entry = {
            "id": 2**60 + len(self.log),  # real ids are beyond what a double can hold
            "guid": webhook.guid,
            "delivered_at": stamp(self._now()),
            "redelivery": any(earlier is webhook for _, earlier in self.log[-100:]),
            "duration": 0.01,
            "status": "OK" if 200 <= status < 300 else failure,
            "status_code": status,
            "event": webhook.event,
            "action": webhook.action,
            "installation_id": None,
            "repository_id": None,
        }
        self.log.append((entry, webhook))

    def _start(self) -> None:
        if self.outbox and not self.held and (not self._sender or self._sender.done()):
            self._sender = asyncio.create_task(self._send_all())

    async def _send_all(self) -> None:
        while self.outbox and not self.held:
            await self.send(self.outbox.popleft())
