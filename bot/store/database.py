"""Open the database, and run transactions without holding up the event loop."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from time import time
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Table, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from bot.model.errors import StoreError
from bot.store.migrations import NewerDatabase, migrate
from bot.store.postgres import Postgres
from bot.store.sqlite import Sqlite

P = ParamSpec("P")
T = TypeVar("T")


def upsert(dialect: str, table: Table) -> Any:
    """An INSERT with ON CONFLICT, which SQLAlchemy spells alike for both databases."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


@cache
def insert_if_new(dialect: str, table: Table) -> Any:
    """An INSERT that leaves out the rows whose keys are taken."""
    return upsert(dialect, table).on_conflict_do_nothing()


class Database:
    def __init__(self, url: str, *, create: bool = True) -> None:
        parsed = _parse(url)
        is_file = parsed.drivername == "sqlite"
        if is_file and not create and not Path(str(parsed.database)).exists():
            raise StoreError(f"there is no file {parsed.database}")
        self._backend = Sqlite(parsed) if is_file else Postgres(parsed)
        try:
            with self._backend.engine.begin() as connection:
                migrate(connection)
                if isinstance(self._backend, Postgres):
                    self._backend.read_time(connection)
        except (SQLAlchemyError, NewerDatabase) as error:
            self.close()
            raise StoreError(_cause(error)) from None

    def now(self) -> float:
        """The time by which leases and deadlines are set. SQLite's is this machine's."""
        return self._backend.now() if isinstance(self._backend, Postgres) else time()

    async def follow_time(self) -> None:
        """Call this every few seconds."""
        if isinstance(self._backend, Postgres):
            await self.run(self._backend.read_time)

    async def run(
        self, function: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call the function in a transaction, and return once that is durable.

        A call that was rolled back through no fault of its own is made again.
        """
        return await self._run(lambda connection: function(connection, *args, **kwargs), False)

    async def run_brief(
        self, function: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Like `run`, for a function that only touches a few rows by their keys."""
        return await self._run(lambda connection: function(connection, *args, **kwargs), True)

    def close(self) -> None:
        self._backend.close()

    async def _run(self, function: Callable[[Connection], T], brief: bool) -> T:
        try:
            return await self._backend.run(function, brief=brief)
        except SQLAlchemyError as error:
            raise StoreError(_cause(error)) from None


def _parse(url: str) -> URL:
    with suppress(ArgumentError, ValueError):
        parsed = make_url(url)
        if parsed.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return parsed.set(drivername="postgresql+psycopg")
        if parsed.drivername == "sqlite" and parsed.database not in (None, "", ":memory:"):
            return parsed
    raise StoreError("it must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME")


def _cause(error: Exception) -> str:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).strip().partition("\n")[0]
