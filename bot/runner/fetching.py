"""Call the engine, and fetch what it asks for until it has an answer."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar

from msgspec import convert, to_builtins

from bot.engine import Context, Lookups
from bot.model import Event
from bot.model.errors import Unavailable
from bot.model.queries import Comments, Query, Sources
from bot.rules.verdicts import NotFetched
from bot.runner.attempts import Attempt
from bot.runner.ports import Journal

T = TypeVar("T")


class Fetcher:
    def __init__(self, sources: Sources, attempt: Attempt, journal: Journal) -> None:
        self.attempt = attempt
        self.sources = sources
        self.has_waited_for_model = False
        self._journal = journal

    async def resolve(self, engine: Callable[[Context], T], context: Context) -> T:
        while True:
            try:
                return await self.call(engine, context)
            except NotFetched as missing:
                context.lookups.put(missing.query, await self._fetch(missing.query))

    async def call(self, engine: Callable[[Context], T], context: Context) -> T:
        return await self.attempt.compute(partial(engine, context), _length(context))

    async def get(self, query: Query[T], lookups: Lookups) -> T:
        if query not in lookups.answers:
            lookups.put(query, await self._fetch(query))
        return lookups.get(query)

    async def _fetch(self, query: Query[Any]) -> Any:
        if not query.is_costly:
            return await query.fetch(self.sources)
        self.has_waited_for_model |= query.is_for_model
        key = sha256(query.identity.encode()).hexdigest()[:16]
        if key not in self._journal.answers:
            await self._journal.keep_answer(key, await self._outcome_of(query))
        kept = self._journal.answers[key]
        if "unavailable" in kept:
            return Unavailable(kept["unavailable"])
        return convert(kept["answer"], query.answer_type)

    async def _outcome_of(self, query: Query[Any]) -> dict[str, Any]:
        try:
            return {"answer": to_builtins(await query.fetch(self.sources))}
        except Unavailable as error:
            if query.may_be_unavailable:
                return {"unavailable": str(error)}
            raise


def _length(context: Context) -> int:
    """How much text the engine may have to read."""
    event, texts = context.event, [context.thread.body]
    if isinstance(event, Event):
        texts += [event.body, event.edit.body if event.edit else ""]
    texts += [comment.body for comment in context.lookups.get_if_fetched(Comments()) or ()]
    return sum(map(len, texts))
