"""Maintainers can edit the App's comments, and anyone can copy them."""

import pytest

RULES = """
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: [os, python], label: needs-info}}}
  - {id: hint, when: {words: cache}, then: {reply: See the docs.}}
"""
NOTE = "Edit: attach the log too."


@pytest.mark.parametrize("gap", ["\r\n\r\n", "\n", " "])
async def test_an_ask_goes_on_below_a_maintainers_note_and_keeps_it(form, gap):
    await form.start(RULES)
    issue = await form.open("A crash")
    [checklist] = issue.comments
    await form.do("edit", checklist, checklist.body + gap + NOTE, by="mae")
    for answer in ("Debian 12", "Python 3.11"):
        await form.say(issue, "ada", answer)
    assert ("gave us what we asked for" in checklist.body, issue.labels) == (True, [])
    assert checklist.body.endswith(f"rules=ask -->{gap}{NOTE}")
    assert checklist.body.count("<!-- followup") == 2


async def test_a_reply_with_a_maintainers_note_is_not_repeated(form):
    await form.start(RULES)
    issue = await form.open("The cache")
    await form.do("edit", issue.comments[0], f"{issue.comments[0].body}\n\n{NOTE}", by="mae")
    await form.say(issue, "ben", "The cache again")
    assert len(form.replies(issue)) == 1


@pytest.mark.parametrize("by", ["ben", "mae", "other[bot]"])
async def test_a_copy_of_a_reply_counts_for_nothing(form, by):
    await form.start(RULES)
    [reply] = form.replies(await form.open("The cache"))
    issue = await form.open()
    await form.say(issue, by, reply)
    await form.say(issue, "ben", "The cache")
    assert len(form.replies(issue)) == 1


@pytest.mark.parametrize(
    "echo", ["In English:\n\n{marker}\n\nThe end", "It said:\n\n```\n{reply}\n```"]
)
async def test_a_marker_that_another_workflow_repeats_counts_for_nothing(form, echo):
    await form.start(RULES)
    first = await form.open("The cache")
    [reply], issue = first.comments, await form.open()
    text = echo.format(reply=reply.body, marker=reply.body.splitlines()[-1])
    form.miss("comment", issue, reply.author, text)
    await form.say(issue, "ben", "The cache")
    assert issue.comments[-1].body.startswith("See the docs.")
