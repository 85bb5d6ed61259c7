"""Threads for work that would hold up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class CpuPool:
    """An account gets one thread at a time, so that its heavy rules slow nobody else down."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(8, "cpu_pool")
        self._turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def run(self, account: object, work: Callable[[], T]) -> T:
        async with self._turns.setdefault(account, asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
