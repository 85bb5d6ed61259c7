"""`POST /webhook`: verify the signature, store the event, and answer. The worker does the rest."""

import asyncio
from collections import deque

from aiohttp import web

from bot.engine.relevance import relevance, why_passed_over
from bot.github import webhooks
from bot.model import Event, Uninstalled, Work
from bot.model.errors import StoreError
from bot.service.repository_rules import RepositoryRules
from bot.service.service_context import ServiceContext
from bot.service.telemetry import log
from bot.service.uploads import Oversized, Uploads
from bot.store import intake, retention
from bot.store.batching import let_others_join
from bot.store.intake import Admission, Arrival

STORE_SECONDS = 8.0  # GitHub waits 10 for the answer

# The receiver checks an event's relevance only if that is quick. Otherwise it queues the event.
_MAX_CHECKED_TEXT = 20_000  # characters
_MAX_CHECK_COST = 100_000_000  # characters times the bytes of a repository's own rules
_LARGEST_BATCH = 250

_Batch = list[tuple[Arrival, asyncio.Future[Admission]]]


class Receiver:
    def __init__(self, context: ServiceContext, repository_rules: RepositoryRules) -> None:
        self._context = context
        self._repository_rules = repository_rules
        self._uploads = Uploads()
        self._waiting: deque[_Batch] = deque()
        self._batches: asyncio.Task[None] | None = None

    async def webhook(self, request: web.Request) -> web.Response:
        status, result, detail = await self._receive(request)
        self._context.metrics.deliveries(result).inc()
        return web.Response(status=status, text=f"{detail or result}\n")

    async def _receive(self, request: web.Request) -> tuple[int, str, str]:
        headers = request.headers
        if not (signature := headers.get("X-Hub-Signature-256")):
            return 401, "unsigned", "X-Hub-Signature-256 is missing; give the App a webhook secret"
        try:
            body = await self._uploads.read(request)
        except Oversized:
            return 413, "oversized", "the body is over 25 MB"
        except TimeoutError:
            return 408, "stalled", "the body did not arrive in time"
        except (web.RequestPayloadError, ConnectionError):
            return 400, "malformed", "the body could not be read"
        if not webhooks.is_signed(body, signature, self._context.settings.webhook_secret):
            return 401, "unsigned", "X-Hub-Signature-256 does not match the secret"
        event, delivery = headers.get("X-GitHub-Event"), headers.get("X-GitHub-Delivery", "")
        if not (event and 0 < len(delivery) <= 100 and delivery.isprintable()):
            return 400, "malformed", "X-GitHub-Event and X-GitHub-Delivery are required"
        try:
            form = "form-urlencoded" in headers.get("Content-Type", "").lower()
            return 202, await self._store(webhooks.parse(event, body, form=form), delivery), ""
        except webhooks.Malformed as error:
            return 400, "malformed", f"not a payload of GitHub's: {error}"
        except (StoreError, TimeoutError) as error:
            cause = str(error) or "the database does not answer"
            log.error("a webhook could not be stored", delivery=delivery, error=cause)
            return 503, "unstored", "the database cannot be written"

    async def _store(self, parsed: list[Work] | Uninstalled, delivery: str) -> str:
        if isinstance(parsed, Uninstalled):
            database, now = self._context.database, self._context.now()
            async with asyncio.timeout(STORE_SECONDS):
                if not await database.run(retention.forget_once, parsed, delivery, now):
                    return "duplicate"
            self._context.app.installations.pop(parsed.installation, None)
            log.info("uninstalled; its data is removed", installation=parsed.installation)
            return "uninstalled"
        result = "ignored"
        for position, work in enumerate(parsed):
            if self._context.settings.serves(work.repository.owner):
                name = f"{delivery}+{position}" if position else delivery
                result = await self._admit(self._arrival(work, name))
        return result

    def _arrival(self, work: Work, delivery: str) -> Arrival:
        in_force = self._repository_rules.cached(work.repository)
        if in_force and isinstance(work, Event):
            size = len(work.body)
            if size <= _MAX_CHECKED_TEXT and size * in_force.rulebook.size <= _MAX_CHECK_COST:
                reason = why_passed_over(work, in_force.rules)
                if in_force.problem and not work.by_bot:
                    reason = f"{in_force.problem}; {reason}"
                relevant = relevance(work, in_force.rules)
                return Arrival(work, delivery, relevant, in_force.revision, reason)
        return Arrival(work, delivery)

    def _admit(self, arrival: Arrival) -> asyncio.Future[Admission]:
        """What arrives while one batch is written goes into the next, and shares its timer."""
        loop = asyncio.get_running_loop()
        if not (self._waiting and _is_open(self._waiting[-1])):
            self._waiting.append([])
            loop.call_later(STORE_SECONDS, _fail, self._waiting[-1], TimeoutError())
        admitted: asyncio.Future[Admission] = loop.create_future()
        self._waiting[-1].append((arrival, admitted))
        if not self._batches or self._batches.done():
            self._batches = asyncio.create_task(self._write())
        return admitted

    async def _write(self) -> None:
        context = self._context
        while self._waiting:
            await let_others_join()
            batch = self._waiting.popleft()
            arrivals = [arrival for arrival, _ in batch]
            try:
                admissions = await context.database.run_brief(intake.admit, arrivals, context.now())
            except Exception as error:
                _fail(batch, error)
            else:
                for (_, admitted), admission in zip(batch, admissions, strict=True):
                    if not admitted.done():
                        admitted.set_result(admission)
                if "queued" in admissions:
                    context.work_waiting.set()
            batch.clear()  # its timer would hold on to the texts


def _is_open(batch: _Batch) -> bool:
    """Whether it has room, and has not timed out."""
    _, first = batch[0]
    return len(batch) < _LARGEST_BATCH and not first.done()


def _fail(batch: _Batch, error: Exception) -> None:
    for _, admitted in batch:
        if not admitted.done():
            admitted.set_exception(error)
