"""A repository is renamed, and a new one takes its old name."""

import pytest

from bot.model import DAY, HOUR, RULES_PATH
from bot.sandbox.fault_injection import Fault
from tests.world import HINT, POST_COMMENT

CLOCK = "rules: {id: r, when: {words: cache}, after: 1d, then: {reply: Closing, close: yes}}"


async def unrelated_issue_under_the_old_name(world):
    world.github.rename(world.repo, "acme/renamed")
    return await world.open("Unrelated", repo=world.github.create_repo("acme/net"))


async def test_a_clock_follows_the_repository_and_not_its_name(world):
    await world.start(CLOCK)
    issue = await world.open("cache")
    unrelated = await unrelated_issue_under_the_old_name(world)
    await world.wait(2 * DAY)
    assert (issue.state, unrelated.state, world.replies(unrelated)) == ("closed", "open", [])


async def test_a_delayed_write_follows_it_too(world):
    await world.start(HINT)
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=403, seconds=600))
    issue = await world.open("cache")
    unrelated = await unrelated_issue_under_the_old_name(world)
    await world.wait(HOUR)
    assert (len(world.replies(issue)), world.replies(unrelated), unrelated.labels) == (1, [], [])


@pytest.mark.parametrize("rules", [CLOCK, HINT], ids=["clock", "delayed"])
async def test_nothing_is_written_if_the_repository_was_deleted_and_made_anew(world, rules):
    await world.start(rules)
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=403, seconds=600))
    await world.open("cache")
    unrelated = await world.open("Unrelated", repo=world.github.create_repo("acme/net"))
    await world.wait(2 * DAY, step=DAY / 4)
    assert (unrelated.state, world.replies(unrelated), unrelated.labels) == ("open", [], [])


async def test_a_delayed_push_does_not_fetch_the_rules_of_a_newcomer_under_the_old_name(world):
    await world.start("rules: []")
    world.github.faults.add(Fault("primary", "GET .*/contents", status=403, seconds=600))
    await world.do("push", world.repo, {RULES_PATH: "rules: {id: own, then: {reply: Ours}}"})
    world.github.rename(world.repo, "acme/renamed")
    newcomer = world.github.create_repo("acme/net")
    world.github.push(newcomer, {RULES_PATH: "rules: {id: other, then: {reply: Theirs}}"})
    await world.wait(700)
    assert world.replies(await world.open())[0].startswith("Ours")
