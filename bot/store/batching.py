"""A transaction costs far more than a row in it, so a batch waits a moment for more."""

import asyncio

_TURNS = 8  # of the event loop; a request takes several to get from its socket to the database


async def let_others_join() -> None:
    """Let the tasks that are ready run first. On an idle event loop it takes microseconds."""
    for _ in range(_TURNS):
        await asyncio.sleep(0)
