"""A webhook is delivered again or late, or a workflow's job is run again."""

import pytest

RULES = 'rules: {id: label, when: {command: /label}, then: {label: "{{ args }}", react: +1}}'


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_a_repeated_command_says_nothing_of_a_label_that_was_removed_since(form, is_deleted):
    await form.start(RULES)
    issue = await form.open()
    await form.say(issue, "mae", "/label docs")
    command, writes = form.last, form.world.writes()
    await form.do("unlabel", issue, "docs", "mae")
    if is_deleted:
        form.repo.labels.remove("docs")
    await form.repeat(command)
    assert form.world.writes() == writes


async def test_nor_does_a_late_one_but_a_new_one_does(form):
    await form.start(RULES)
    issue = await form.open(labels=["docs"])
    form.act("comment", issue, "mae", "/label docs")
    await form.do("unlabel", issue, "docs", "mae")
    assert (form.replies(issue), issue.labels) == ([], [])
    await form.say(issue, "mae", "/label docs")
    assert "a person took that off" in form.replies(issue)[0]
