"""Call the engine, and fetch what it asks for until it has an answer."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec import convert, to_builtins

from bot.engine import Context, Lookups
from bot.model import Event
from bot.model.errors import GitHubError, Unavailable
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
                await self.fetch(missing.query, context.lookups)

    async def call(self, engine: Callable[[Context], T], context: Context) -> T:
        return await self.attempt.compute(partial(engine, context), _length(context))

    async def get(self, query: Query[T], lookups: Lookups) -> T:
        if query not in lookups.answers:
            await self.fetch(query, lookups)
        return lookups.get(query)

    async def fetch(self, query: Query[T], lookups: Lookups) -> None:
        if query.is_costly and repr(query) in self.kept:
            lookups.put(query, convert(self.kept[repr(query)], query.answer_type))
            return
        try:
            lookups.put(query, answer := await query.fetch(self.sources))
            if query.is_costly:
                self.kept[repr(query)] = to_builtins(answer)
        except GitHubError as error:
            if not query.may_be_unavailable:
                raise
            lookups.put(query, Unavailable(str(error)))


def _length(context: Context) -> int:
    """How much text the engine may have to read."""
    event, texts = context.event, [context.thread.body]
    if isinstance(event, Event):
        texts += [event.body, event.edit.body if event.edit else ""]
    texts += [comment.body for comment in context.lookups.get_if_fetched(Comments()) or ()]
    return sum(map(len, texts))
