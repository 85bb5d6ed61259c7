"""Transactions on PostgreSQL: each call has its own, in one of a few threads."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TypeVar

from sqlalchemy import URL, Connection, create_engine, event, text

from bot.model.errors import StoreError

T = TypeVar("T")

_CONNECTIONS = 4
_TIME = text("SELECT extract(epoch FROM clock_timestamp())")


class Postgres:
    def __init__(self, url: URL) -> None:
        # A pooler may give each transaction another session. So nothing may be kept in one:
        # neither prepared statements nor settings.
        options = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "prepare_threshold": None}
        try:
            self.engine = create_engine(
                url, hide_parameters=True, pool_pre_ping=True, connect_args=options
            )
        except ImportError:
            raise StoreError("PostgreSQL needs the extra: pip install '.[postgres]'") from None
        event.listen(self.engine, "begin", _limit_waits)
        self._offset = 0.0
        self._threads = ThreadPoolExecutor(_CONNECTIONS, "store")

    async def run(self, function: Callable[[Connection], T], *, brief: bool) -> T:
        """No call is brief over a network."""

        def transact() -> T:
            with self.engine.begin() as connection:
                return function(connection)

        return await asyncio.wrap_future(self._threads.submit(transact))

    def now(self) -> float:
        """The server's time, so that all replicas agree on it whatever their own clocks say."""
        return monotonic() + self._offset

    def read_time(self, connection: Connection) -> None:
        before = monotonic()
        seconds = connection.execute(_TIME).scalar_one()
        if monotonic() - before < 1 or not self._offset:  # a slow answer is out of date
            self._offset = float(seconds) - monotonic()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self.engine.dispose()


def _limit_waits(connection: Connection) -> None:
    """A replica that froze with a row locked must not stop the others."""
    connection.exec_driver_sql(
        "SET LOCAL lock_timeout = '3s'; SET LOCAL idle_in_transaction_session_timeout = '10s'"
    )
