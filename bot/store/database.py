"""Open the database, and run transactions off the event loop."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue
from time import sleep
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from bot.store.errors import StoreError
from bot.store.migrations import NewerDatabase, migrate

P = ParamSpec("P")
T = TypeVar("T")
_Call = tuple[Callable[[Connection], Any], Future[Any]]

_POSTGRES_CONNECTIONS = 4
_LARGEST_GROUP = 200


def upsert(dialect: str, table: Table) -> Any:
    """An INSERT with ON CONFLICT, which SQLAlchemy spells alike for both databases."""
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


class Database:
    """SQLite has one writer, so calls that wait together share a transaction and its fsync."""

    def __init__(self, url: str, *, create: bool = True) -> None:
        parsed = _parse(url)
        if not create and parsed.drivername == "sqlite" and not Path(str(parsed.database)).exists():
            raise StoreError(f"there is no file {parsed.database}")
        self._engine = _engine(parsed)
        try:
            with self._engine.begin() as connection:
                migrate(connection)
        except (SQLAlchemyError, NewerDatabase) as error:
            self._engine.dispose()
            raise StoreError(_cause(error)) from None
        self._grouping = self._engine.dialect.name == "sqlite"
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._threads = [
            threading.Thread(target=self._serve, name="store", daemon=True)
            for _ in range(1 if self._grouping else _POSTGRES_CONNECTIONS)
        ]
        for thread in self._threads:
            thread.start()

    async def run(
        self, function: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call the function in a transaction, and return once that is durable."""
        future: Future[T] = Future()
        self._calls.put((lambda connection: function(connection, *args, **kwargs), future))
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._calls.put(None)
        for thread in self._threads:
            thread.join(5)
        self._engine.dispose()

    def _serve(self) -> None:
        while call := self._calls.get():
            group = [call]
            with suppress(Empty):
                while self._grouping and len(group) < _LARGEST_GROUP:
                    if not (following := self._calls.get_nowait()):
                        self._calls.put(None)
                        break
                    group.append(following)
            self._commit([call for call in group if call[1].set_running_or_notify_cancel()])
        self._calls.put(None)  # for the next thread

    def _commit(self, group: list[_Call]) -> None:
        begun = False
        try:
            with self._engine.begin() as connection:
                begun = True
                results = [function(connection) for function, _ in group]
        except Exception as error:
            if begun and len(group) > 1:  # let only the call at fault fail
                for call in group:
                    self._commit([call])
                return
            failure = StoreError(_cause(error)) if isinstance(error, SQLAlchemyError) else error
            for _, future in group:
                future.set_exception(failure)
        else:
            for (_, future), result in zip(group, results, strict=True):
                future.set_result(result)


def _parse(url: str) -> URL:
    with suppress(ArgumentError, ValueError):
        parsed = make_url(url)
        if parsed.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return parsed.set(drivername="postgresql+psycopg")
        if parsed.drivername == "sqlite" and parsed.database not in (None, "", ":memory:"):
            return parsed
    raise StoreError("it must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME")


def _engine(url: URL) -> Engine:
    create = partial(create_engine, url, hide_parameters=True)
    if url.drivername != "sqlite":
        options = {"connect_timeout": 5, "tcp_user_timeout": 10_000}
        try:
            engine = create(pool_pre_ping=True, connect_args=options)
        except ImportError:
            raise StoreError("PostgreSQL needs the extra: pip install '.[postgres]'") from None
        event.listen(engine, "connect", _configure_postgres)
        return engine
    engine = create(connect_args={"isolation_level": None, "timeout": 4})
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine


def _configure_postgres(connection: Any, _: object) -> None:
    """A replica that froze with a row locked must not stop the others."""
    connection.execute("SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '10s'")
    connection.commit()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for _attempt in range(50):  # changing the journal does not wait for another process's lock
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            sleep(0.05)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA secure_delete=ON")  # dropped text is overwritten, not just unlinked
    connection.execute("PRAGMA journal_size_limit=8000000")


def _cause(error: Exception) -> str:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).strip().partition("\n")[0]
