"""A job waits behind others, or its process dies."""

import sqlite3
from contextlib import closing

import pytest

from bot.model import MINUTE
from bot.sandbox import Fault
from tests.world import HINT, POST_COMMENT

RULES = """
rules:
  - {id: hint, when: {words: cache}, then: {reply: See the docs.}}
  - {id: slow, when: {words: slow}, unless: {label: triaged}, then: {reply: Please profile it.}}
"""


async def test_a_comment_that_was_being_posted_at_a_crash_is_not_posted_again(world, monkeypatch):
    await world.start(HINT)
    post, at_crash = world.github.comment, world.folder / "at-crash.db"

    def post_and_copy_the_database(*args):
        running = sqlite3.connect(world.folder / "followup.db")
        with closing(running), closing(sqlite3.connect(at_crash)) as copy:
            running.backup(copy)
        return post(*args)

    with monkeypatch.context() as patch:
        patch.setattr(world.github, "comment", post_and_copy_the_database)
        issue = await world.open("cache")
    issue.comments[0].listed_from = world.clock.now + 100
    await world.start(DATABASE_URL=f"sqlite:///{at_crash}")
    assert await world.events(outcome="acted") == []
    await world.wait(5 * MINUTE, step=20)
    assert (len(world.replies(issue)), len(await world.events(outcome="acted"))) == (1, 1)


@pytest.mark.parametrize("is_triaged", [False, True])
async def test_an_event_behind_a_parked_installation_meets_the_present_thread(world, is_triaged):
    await world.start(RULES)
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=429, seconds=30))
    await world.open("cache")
    issue = await world.open("It is slow")
    await world.do("label", issue, "triaged" if is_triaged else "docs", "mae")
    assert world.replies(issue) == []
    await world.wait(30)
    assert len(world.replies(issue)) == (not is_triaged)


@pytest.mark.parametrize("is_triaged", [False, True])
async def test_an_event_behind_another_of_its_thread_meets_the_present_thread(world, is_triaged):
    await world.start(RULES, FOLLOWUP_SETTLE_SECONDS="20")
    world.github.faults.add(Fault("status", POST_COMMENT))
    issue = await world.open("cache")
    await world.say(issue, "ben", "It is slow")
    await world.do("label", issue, "triaged" if is_triaged else "docs", "mae")
    assert world.replies(issue) == []
    await world.wait(30, step=10)
    assert len(world.replies(issue)) == (1 if is_triaged else 2)
