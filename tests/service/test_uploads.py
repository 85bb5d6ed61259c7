import asyncio
from contextlib import ExitStack, closing

import pytest
from yarl import URL

from bot.service import uploads
from tests.world import HINT

SIGNATURE = f"X-Hub-Signature-256: sha256={'0' * 64}\r\n"


@pytest.fixture
async def stall(world):
    """Begin to upload a megabyte, and stop. Returns the stream on which the answer comes."""
    await world.start(HINT)
    url = URL(world.service.url)
    with ExitStack() as stack:

        async def stall(sent, header=SIGNATURE):
            reader, writer = await asyncio.open_connection(url.host, url.port)
            stack.enter_context(closing(writer))
            head = f"POST /webhook HTTP/1.1\r\nHost: x\r\nContent-Length: 1000000\r\n{header}\r\n"
            writer.write(head.encode() + b" " * sent)
            await writer.drain()
            return reader

        yield stall


async def test_without_a_signature_the_body_is_not_waited_for(stall):
    assert b" 401 " in await (await stall(0, header="")).readline()


async def test_a_body_that_stalls_is_given_up_on(stall, monkeypatch):
    monkeypatch.setattr(uploads, "READ_SECONDS", 0.05)
    assert b" 408 " in await (await stall(100)).readline()


async def test_stalled_bodies_make_room_for_a_webhook(world, stall, monkeypatch):
    monkeypatch.setattr(uploads, "READ_SECONDS", 600)
    monkeypatch.setattr(uploads, "MAX_UNVERIFIED", 2_000_000)
    answers = [await stall(500_000) for _ in range(8)]
    assert [b" 408 " in await answer.readline() for answer in answers[:4]] == [True] * 4
    assert len(world.replies(await world.open("cache"))) == 1
