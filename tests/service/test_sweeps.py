"""Idle rules reach the threads that were there before the App."""

from dataclasses import replace

import pytest

from bot.model import DAY, HOUR, RULES_PATH
from bot.sandbox import Fault
from bot.service.app import running
from tests.world import POST_COMMENT

STALE = """
status_labels: [stale]
rules:
  - {id: stale, on: {idle: 60d}, then: {reply: Still there?, label: stale}}
  - {id: close, on: {idle: 7d}, when: {label: stale}, then: {close: not_planned}}
  - {id: lock, on: {idle: 30d}, when: {state: closed}, then: {lock: resolved}}
"""


def old_issues(world, count, days=400):
    world.clock.now -= days * DAY
    issues = [world.github.open_issue(world.repo, "ada", "Old") for _ in range(count)]
    world.clock.now += days * DAY
    world.github.hooks.take()
    return issues


async def test_an_old_thread_is_warned_then_closed_then_locked(world):
    [issue] = old_issues(world, 1)
    await world.start(STALE)
    for days, expected in [(0, "open"), (6, "open"), (2, "closed"), (29, "closed"), (2, "locked")]:
        await world.wait(days * DAY + 1)
        assert (len(world.replies(issue)), "locked" if issue.locked else issue.state) == (
            1,
            expected,
        )


async def test_replicas_act_on_30_threads_an_hour_between_them(world, database_url):
    issues = old_issues(world, 50)
    await world.start(STALE, DATABASE_URL=database_url)
    async with running(replace(world.service.context.settings), now=world.clock) as other:
        for seconds, warned in [(1, 30), (HOUR / 2, 30), (HOUR / 2 + 1, 50)]:
            world.clock.now += seconds
            for _ in range(2):
                await other.catch_up()
                await world.settle()
            assert sum(len(issue.comments) for issue in issues) == warned


async def test_a_repositorys_own_idle_rule_is_swept_from_its_push(world):
    [issue] = old_issues(world, 1)
    await world.start("rules: []")
    await world.do("push", world.repo, {RULES_PATH: STALE})
    assert issue.labels == ["stale"]


async def test_a_sweep_leaves_writes_for_replies(world):
    old_issues(world, 30)
    await world.start(STALE + "  - {id: hi, on: open, then: {reply: Hi}}", FOLLOWUP_PACING="on")
    await world.settle()
    assert len(world.writes()) < 10
    assert world.replies(await world.open())


async def test_a_shadow_rule_is_recorded_once_and_sends_nothing(world):
    old_issues(world, 1)
    await world.start("rules: [{id: s, mode: shadow, on: {idle: 1d}, then: {reply: Hi}}]")
    await world.wait(4 * DAY, step=DAY)
    assert (len(await world.events(outcome="shadow")), world.writes()) == (1, [])


@pytest.mark.parametrize(
    "rules",
    [
        STALE,
        """
        rules:
          - {id: warn, on: {idle: 9d}, then: {reply: Hi}}
          - {id: close, on: {idle: 20d}, then: {close: yes}}
        """,
    ],
    ids=["by label", "by wait"],
)
async def test_no_close_follows_a_warning_that_failed(world, rules):
    [issue] = old_issues(world, 1)
    world.github.faults.add(Fault("status", POST_COMMENT, status=403))
    await world.start(rules)
    await world.wait(40 * DAY, step=10 * DAY)
    assert (issue.state, issue.labels, issue.comments) == ("open", [], [])
