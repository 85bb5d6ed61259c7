"""A lost database forgets no labelled ask and no mute."""

import re

import pytest

from bot.model import DAY

RULES = """
status_labels: [needs-info]
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: [os, python], label: needs-info}}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news?}}
  - {id: hint, when: {words: cache}, then: {reply: See the docs.}}
"""


async def lose_database(world):
    await world.start(DATABASE_URL=f"sqlite:///{world.folder / 'new.db'}")


@pytest.mark.parametrize("has_details", [True, False])
async def test_an_answer_ticks_a_checklist_from_before(world, has_details):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.say(issue, "ada", "On Debian 12")
    if not has_details:  # as version 1.0 wrote it
        issue.comments[0].body = re.sub("<!-- followup-details.*\n", "", issue.comments[0].body)
    await lose_database(world)
    await world.say(issue, "ada", "Python 3.12")
    [reply] = world.replies(issue)
    assert ("gave us what we asked for" in reply, issue.labels) == (True, [])


async def test_a_clock_counts_from_the_timelines_date(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.wait(5 * DAY)
    await lose_database(world)
    await world.say(issue, "ben", "Interesting.")
    await world.wait(DAY)
    assert len(world.replies(issue)) == 1
    await world.wait(DAY)
    assert world.replies(issue)[1].startswith("Any news?")


async def test_a_mute_holds_and_a_comment_that_matches_nothing_costs_no_call(world):
    await world.start(RULES)
    issue = await world.open()
    await world.say(issue, "mae", "/followup mute")
    await lose_database(world)
    await world.open()
    world.github.calls.clear()
    await world.say(issue, "ben", "Thanks.")
    assert world.github.calls == []
    await world.say(issue, "ben", "The cache?")
    assert world.replies(issue) == []


async def test_a_deleted_checklist_is_not_reminded_of(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.do("delete", issue.comments[0], "mae")
    await lose_database(world)
    await world.say(issue, "ada", "Still the crash.")
    await world.wait(8 * DAY)
    assert world.replies(issue) == []
