"""The App's indexes: built in the background, within a quota and a disk, and erased on time."""

import asyncio
import os

import pytest

from bot.environment import Environment
from bot.indexing import indexer
from bot.model import HOUR, MINUTE
from bot.sandbox import listing_api
from bot.service import search_indexes
from bot.service.app import running
from bot.service.settings import Settings

RULES = """
rules:
  - id: similar
    when: {command: /similar}
    then: {reply: "Hits:{% for hit in similar %} {{ hit.title }};{% endfor %}"}
  - {id: hint, when: {words: cache}, then: {reply: See the docs.}}
"""
PARTIAL = "I searched only a part"


def fill(world, count):
    """Issues whose webhooks were lost. The oldest is about a proxy."""
    world.github.hooks.held = True
    for number in range(count):
        world.clock.now += 61
        world.github.open_issue(world.repo, "ben", f"Filler {number}" if number else "Proxy")
    world.github.hooks.take()
    world.github.hooks.held = False


async def command(world, repo=None):
    issue = await world.open(repo=repo)
    await world.say(issue, "mae", "/similar proxy")
    return issue


async def builds_end(world):
    await world.service.indexes.tend()
    await world.service.indexes.wait_for_builds()


def files(folder):
    return sorted(folder.glob("cache*/*/*.db"))


def secrets_in(file):
    return sum(word in file.read_bytes() for word in (b"hunter2", b"swordfish"))


def older_pages(world):
    calls = world.github.calls
    return [
        c.query.get("page", "1")
        for c in calls
        if c.path.endswith("/issues") and "since" not in c.query
    ]


@pytest.fixture
async def stalled(world, monkeypatch):
    """A build has read the newest page, and hangs until the returned event is set."""
    going_on, read_older = asyncio.Event(), indexer.Indexer._read_older

    async def held(self, cursor, *rest):
        if cursor.listed:
            await going_on.wait()
        await read_older(self, cursor, *rest)

    monkeypatch.setattr(indexer.Indexer, "_read_older", held)
    monkeypatch.setattr(search_indexes, "_IN_SLOT", 0)
    fill(world, 150)
    await world.start(RULES)
    return going_on


async def test_a_command_waits_for_the_build_while_other_threads_are_answered(world, stalled):
    waiting = await command(world)
    other = await world.open("The cache")
    await world.wait(MINUTE)
    assert (len(world.replies(other)), world.replies(waiting)) == (1, [])
    stalled.set()
    await builds_end(world)
    await world.wait(5)
    assert world.replies(waiting)[0].startswith("Hits: Proxy;\n\n<sub>")


async def test_after_two_minutes_it_uses_what_is_there_and_says_so(world, stalled):
    issue = await command(world)
    await world.wait(2 * MINUTE)
    assert PARTIAL in world.replies(issue)[0]


async def test_a_build_stops_at_a_third_of_the_quota_and_goes_on_after_a_restart(world):
    fill(world, 1250)
    await world.start(RULES)
    world.github.faults.requests_left = 3300
    issue = await command(world)
    await builds_end(world)
    await world.wait(5 * MINUTE, step=MINUTE)
    assert PARTIAL in world.replies(issue)[0]
    assert 0 < len(older_pages(world)) < 13
    await world.stop()
    world.github.faults.requests_left = 0
    world.clock.now += HOUR
    await world.start()
    await builds_end(world)
    assert older_pages(world) == [str(page) for page in range(1, 14)]
    assert world.replies(await command(world))[0].startswith("Hits: Proxy;\n\n<sub>")


async def test_comments_beyond_the_end_of_githubs_list_are_read_too(world, monkeypatch):
    monkeypatch.setattr(listing_api, "MOST_COMMENTS", 200)
    monkeypatch.setattr(indexer, "MOST_COMMENTS_LISTED", 200)
    world.github.hooks.held = True
    answered = world.github.open_issue(world.repo, "ben", "Answered long ago")
    for number in range(450):
        world.clock.now += 61 * (number > 120)  # over a page of them are of one second
        world.github.comment(answered, *(("mae", "The proxy") if number == 230 else ("ben", "+1")))
    fill(world, 0)
    await world.start(RULES)
    issue = await command(world)
    await builds_end(world)
    await world.wait(5)
    assert "Answered long ago" in world.replies(issue)[0]


async def test_deletions_and_uninstalls_reach_a_replica_that_never_saw_their_webhooks(world):
    await world.start(RULES)
    secret = await world.open("hunter2")
    answer = await world.say(await world.open(), "mae", "swordfish")
    await command(world)
    [file] = files(world.folder)
    assert secrets_in(file) == 2
    variables = world.environment | {"FOLLOWUP_CACHE": str(world.folder / "cache-2")}
    async with running(Settings.read(Environment(variables)), now=world.clock) as other:
        world.github.app.webhook_url = f"{other.url}/webhook"
        await world.do("delete", secret, "mae")
        await world.do("delete", answer, "mae")
        assert secrets_in(file) == 0
        await world.do("uninstall", "acme")
        assert files(world.folder) == []


async def test_the_index_that_was_searched_longest_ago_makes_room(world):
    await world.start(RULES)
    await command(world)
    [first] = files(world.folder)
    await world.start(FOLLOWUP_CACHE_MEGABYTES=str(2.5 * first.stat().st_size / 1e6))
    for name in ("acme/second", "acme/third"):
        await command(world, world.github.create_repo(name))
    assert (len(files(world.folder)), first.exists()) == (2, False)


async def test_a_replica_that_was_off_for_over_a_month_starts_anew(world):
    await world.start(RULES)
    await command(world)
    await world.stop()
    os.utime(next(world.folder.glob("cache/*/last-look")), (0, 0))
    await world.start()
    await world.settle()
    assert files(world.folder) == []
