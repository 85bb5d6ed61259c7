"""Threads for CPU-bound work that would block the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class CpuPool:
    """Each account uses one thread at a time, so that its costly rules cannot occupy them all."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(8, "cpu_pool")
        self._locks: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def run(self, account: object, work: Callable[[], T]) -> T:
        async with self._locks.setdefault(account, asyncio.Lock()):
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
