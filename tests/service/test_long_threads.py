"""A thread's length costs no requests, and hides no answer."""

import pytest

from bot.model import DAY

RULES = """
rules:
  - {id: ask, when: {words: crash}, once: author, then: {ask: {for: [os, python], label: info}}}
  - {id: close, on: {label: info}, after: 7d, then: {reply: Closing., close: not_planned}}
"""


def chatter(world, issue, comments=350):
    """Their webhooks are lost."""
    for _ in range(comments):
        world.github.comment(issue, "ben", "+1")
    world.github.hooks.take()


@pytest.fixture
async def issue(world):
    await world.start(RULES)
    return await world.open("A crash")


async def test_answers_far_apart_are_read_with_few_requests(world, issue):
    chatter(world, issue)
    await world.say(issue, "ada", "Ubuntu 24.04")
    chatter(world, issue, 1500)
    await world.start()
    world.github.calls.clear()
    await world.say(issue, "ada", "Python 3.12")
    assert "Ubuntu 24.04" in world.replies(issue)[0]
    assert issue.labels == []
    assert len([c for c in world.github.calls if c.method == "GET" and "/issues/" in c.path]) <= 6


async def test_nobody_is_asked_for_what_may_stand_in_the_middle(world, issue):
    chatter(world, issue)
    await world.say(issue, "cy", "Ubuntu 24.04, Python 3.12")
    chatter(world, issue)
    await world.say(issue, "cy", "Still the same crash.")
    assert len(world.replies(issue)) == 1


async def test_a_lost_reply_in_the_middle_stops_the_close(world, issue):
    chatter(world, issue)
    world.github.comment(issue, "ada", "The usual ones.")
    chatter(world, issue)
    await world.wait(8 * DAY)
    assert (issue.state, issue.labels) == ("open", [])


async def test_a_correction_in_the_middle_stays(world, issue):
    for text in ("Ubuntu 22.04", "Sorry, it is Debian 12", "I will look", "Python 3.12"):
        chatter(world, issue)
        await world.say(issue, "ada", text)
    assert "Debian 12" in world.replies(issue)[0]


async def test_a_reply_in_the_middle_stops_a_reminder(world):
    await world.start(
        "rules: {id: a, on: open, after: 3d, unless: {replied: reporter}, then: {reply: Hi}}"
    )
    issue = await world.open()
    chatter(world, issue)
    await world.say(issue, "ada", "Here.")
    chatter(world, issue)
    await world.wait(4 * DAY)
    assert world.replies(issue) == []
