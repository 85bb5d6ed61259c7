"""One write of a plan has to be tried again."""

import pytest

from bot.sandbox import Fault
from tests.world import POST_COMMENT

SPAM = "rules: {id: r, on: {label: spam}, then: {reply: Bye., label: done, assign: mae, lock: yes}}"


@pytest.mark.parametrize("failing", [POST_COMMENT, "POST .*/labels", "POST .*/assignees"])
async def test_each_write_is_made_once_and_the_lock_last(form, failing):
    await form.start(SPAM)
    issue = await form.open()
    form.github.faults.add(Fault("status", failing))
    await form.do("label", issue, "spam", "mae")
    made = [call.path.rpartition("/")[2] for call in form.world.writes() if call.status < 300]
    assert (sorted(made[:-1]), made[-1]) == (["assignees", "comments", "labels"], "lock")
