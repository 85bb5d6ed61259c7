"""An idle rule fires again after a person's edit, though GitHub lists no edits."""

import re

import pytest

from bot.model import DAY
from tests.both_forms.test_missed_events import RECIPE

WITHOUT_REPLY = re.sub("reply: .*?, label", "label", RECIPE)


@pytest.mark.parametrize("rules", [RECIPE, WITHOUT_REPLY], ids=["with a reply", "only a label"])
async def test_an_issue_that_was_revived_by_an_edit_goes_stale_again(form, rules):
    await form.start(rules)
    issue = await form.open("It fails")
    for _ in range(2):
        await form.wait(61 * DAY)
        assert issue.labels == ["stale"]
        await form.do("edit", issue, f"{issue.body}, still")
        assert issue.labels == []
    await form.wait(61 * DAY)
    await form.wait(15 * DAY)
    assert issue.state == "closed"


@pytest.mark.parametrize(("is_edited", "replies"), [(True, 2), (False, 1)])
async def test_a_bots_later_comment_does_not_hide_the_edit(form, is_edited, replies):
    await form.start("rules: {id: nudge, on: {idle: 30d}, then: {reply: Still there?}}")
    issue = await form.open("It fails")
    await form.wait(31 * DAY)
    if is_edited:
        await form.do("edit", issue, "It still fails")
    await form.say(issue, "other[bot]", "Noted.")
    await form.wait(31 * DAY)
    assert len(form.replies(issue)) == replies
