"""Sweeps find every thread that is due, and go on finding them."""

import pytest

from bot.model import DAY, HOUR


async def test_the_apps_own_assignment_is_not_taken_for_the_assignees_activity(form):
    await form.start("rules: {id: a, on: {idle: 10d}, then: {reply: Please look., assign: mae}}")
    issue = await form.open()
    for _ in range(3):
        await form.wait(11 * DAY)
    assert (len(form.replies(issue)), issue.assignees) == (1, ["mae"])


async def test_sweeps_pause_while_the_quota_is_low_and_then_go_on(form):
    await form.start("rules: {id: a, on: {idle: 10d}, then: {reply: Still there?}}")
    issue = await form.open()
    form.github.faults.requests_left = 199
    await form.wait(11 * DAY)
    assert form.replies(issue) == []
    form.github.faults.requests_left = 200
    await form.wait(2 * HOUR)
    assert len(form.replies(issue)) == 1


@pytest.mark.parametrize("trigger", ["waiting, please", "waiting*"])
async def test_a_label_with_a_comma_starts_clocks(form, trigger):
    await form.start(
        f"rules: {{id: a, on: {{label: '{trigger}'}}, after: 7d, then: {{reply: Hi}}}}"
    )
    issue = await form.open()
    await form.do("label", issue, "waiting, please", "mae")
    await form.wait(8 * DAY)
    assert len(form.replies(issue)) == 1
