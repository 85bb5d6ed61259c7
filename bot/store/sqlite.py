"""Transactions on SQLite. It has one writer, so calls that are waiting share a transaction.

The driver releases the GIL for every statement and row, and passing it between threads costs more
than the statements do. So brief calls run on the event loop. Commits, which wait for the disk, and
other calls run in a thread.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic, sleep
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import OperationalError

from bot.store.batching import let_others_join

T = TypeVar("T")

_LOCK_TIMEOUT = 4.0  # seconds to wait for another process's lock
_LARGEST_GROUP = 100


@dataclass(slots=True)
class _Call:
    function: Callable[[Connection], Any]
    brief: bool
    outcome: asyncio.Future[Any]


class Sqlite:
    def __init__(self, url: URL) -> None:
        options = {"isolation_level": None, "timeout": _LOCK_TIMEOUT}
        self.engine = create_engine(url, hide_parameters=True, connect_args=options)
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _lock)
        self._connection: Connection | None = None
        self._thread = ThreadPoolExecutor(1, "store")
        self._waiting: list[_Call] = []
        self._batches: asyncio.Task[None] | None = None

    def run(self, function: Callable[[Connection], T], *, brief: bool) -> asyncio.Future[T]:
        call = _Call(function, brief, asyncio.get_running_loop().create_future())
        self._waiting.append(call)
        if not self._batches or self._batches.done():
            self._batches = asyncio.create_task(self._write())
        return call.outcome

    def close(self) -> None:
        if self._batches:
            self._batches.cancel()
        self._thread.shutdown()
        if self._connection:
            self._connection.close()
        self.engine.dispose()

    async def _write(self) -> None:
        while self._waiting:
            await let_others_join()
            group = self._waiting[:_LARGEST_GROUP]
            del self._waiting[:_LARGEST_GROUP]
            await self._commit([call for call in group if not call.outcome.cancelled()])

    async def _commit(self, group: list[_Call]) -> None:
        connection = None
        try:
            connection = await self._begin()
            results = await self._execute(connection, group)
            await asyncio.wrap_future(self._thread.submit(connection.commit))
        except Exception as error:
            if connection:
                self._connection = None
                with suppress(Exception):
                    connection.close()  # which rolls back
            if connection and len(group) > 1:  # let only the call at fault fail
                for call in group:
                    await self._commit([call])
                return
            for call in group:
                if not call.outcome.done():
                    call.outcome.set_exception(error)
        else:
            for call, result in zip(group, results, strict=True):
                if not call.outcome.done():
                    call.outcome.set_result(result)

    async def _begin(self) -> Connection:
        if not self._connection:
            self._connection = await asyncio.wrap_future(self._thread.submit(self.engine.connect))
            self._connection.connection.execute("PRAGMA busy_timeout=0")
        deadline = monotonic() + _LOCK_TIMEOUT
        while True:
            try:
                self._connection.begin()
                return self._connection
            except OperationalError as error:
                if not _is_busy(error.orig) or monotonic() > deadline:
                    raise
            await asyncio.sleep(0.01)

    async def _execute(self, connection: Connection, group: list[_Call]) -> list[Any]:
        def execute() -> list[Any]:
            return [call.function(connection) for call in group]

        if all(call.brief for call in group):
            return execute()
        return await asyncio.wrap_future(self._thread.submit(execute))


def _lock(connection: Connection) -> None:
    """Take the write lock at once. Taking it later fails if another process has written since."""
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _is_busy(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _configure(connection: sqlite3.Connection, _: object) -> None:
    for _attempt in range(50):  # changing the journal does not wait for another process's lock
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if not _is_busy(error):
                raise
            sleep(0.05)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA secure_delete=ON")  # dropped text is overwritten, not just unlinked
    connection.execute("PRAGMA journal_size_limit=8000000")
    connection.execute("PRAGMA temp_store=MEMORY")  # or an INSERT of many rows opens a file
