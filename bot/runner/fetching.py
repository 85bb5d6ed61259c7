"""Call the engine, and fetch what it asks for until it has an answer."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec import convert, to_builtins

from bot.engine import Context, Lookups
from bot.model import Event
from bot.model.errors import Unavailable
from bot.model.queries import Comments, Query, Sources
from bot.rules.verdicts import NotFetched
from bot.runner.attempts import Attempt

T = TypeVar("T")


class Fetcher:
    def __init__(
        self, sources: Sources, attempt: Attempt, kept: dict[str, Any] | None = None
    ) -> None:
        self.kept = {} if kept is None else kept  # the answers of costly lookups, as JSON values
        self.attempt = attempt
        self.sources = sources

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
        if repr(query) in self.kept:
            return convert(self.kept[repr(query)], query.answer_type)
        try:
            answer = await query.fetch(self.sources)
        except Unavailable as error:
            if query.may_be_unavailable:
                return error
            raise
        if query.is_costly:
            self.kept[repr(query)] = to_builtins(answer)
        return answer


def _length(context: Context) -> int:
    """How much text the engine may have to read."""
    event, texts = context.event, [context.thread.body]
    if isinstance(event, Event):
        texts += [event.body, event.edit.body if event.edit else ""]
    texts += [comment.body for comment in context.lookups.get_if_fetched(Comments()) or ()]
    return sum(map(len, texts))
