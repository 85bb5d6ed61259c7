"""GitHub's API can be behind its own webhooks."""

import pytest

from bot.model import MINUTE, RULES_PATH
from bot.sandbox.fault_injection import Fault
from tests.world import HINT, POST_COMMENT, SHIPPED


@pytest.mark.parametrize("rules", [HINT, SHIPPED], ids=["reply", "ask"])
async def test_a_new_issue_that_the_api_does_not_know_yet_gets_its_reply(world, rules):
    await world.start(rules)
    world.github.faults.lag = 10
    issue = await world.open("Segmentation fault in the cache")
    assert world.replies(issue) == []
    await world.wait(MINUTE, step=5)
    assert (len(world.replies(issue)), len(issue.labels)) == (1, 1)
    assert await world.events(outcome="failed") == []


async def test_a_new_comment_that_the_api_does_not_know_yet_is_not_taken_for_deleted(world):
    await world.start(HINT)
    issue = await world.open()
    await world.wait(MINUTE)
    world.github.faults.lag = 20
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=403, seconds=1))
    await world.say(issue, "ben", "cache")
    await world.wait(MINUTE, step=2)
    assert len(world.replies(issue)) == 1


@pytest.mark.parametrize(("times", "replies"), [(1, 1), (100, 0)])
async def test_a_node_that_cannot_be_resolved_is_retried_for_a_while(world, times, replies):
    await world.start(HINT)
    world.github.faults.add(Fault("unresolved", POST_COMMENT, status=422, times=times))
    issue = await world.open("cache")
    await world.wait(5 * MINUTE, step=10)
    failed = await world.events(outcome="failed")
    assert (len(world.replies(issue)), len(failed)) == (replies, 1 - replies)
    assert all("Validation Failed: Could not resolve to a node" in e.report.error for e in failed)


async def test_one_403_does_not_swap_a_repositorys_rules_for_the_servers(world):
    await world.start(HINT)
    world.github.hooks.held = True
    world.github.push(world.repo, {RULES_PATH: HINT.replace("the docs", "our wiki")})
    world.github.hooks.take()
    world.github.hooks.held = False
    world.github.faults.add(Fault("inaccessible", "GET .*/contents/", status=403))
    issue = await world.open("cache")
    await world.wait(MINUTE, step=5)
    [reply] = world.replies(issue)
    assert "our wiki" in reply


async def test_a_pushed_rules_file_that_is_not_found_at_first_is_looked_for_again(world):
    await world.start(HINT)
    world.github.faults.add(Fault("status", "GET .*/net/contents", status=404))
    await world.do("push", world.repo, {RULES_PATH: "rules: {id: own, then: {reply: Ours}}"})
    await world.wait(90)
    assert world.replies(await world.open("cache"))[0].startswith("Ours")
