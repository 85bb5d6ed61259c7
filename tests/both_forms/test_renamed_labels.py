"""A label is renamed, and the rules are changed to match. Timelines keep the old name."""

import pytest

from bot.model import DAY

RULES = """
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news?}}
"""


async def rename(form, names):
    for old, new in names.items():
        form.github.rename_label(form.repo, old, new)
    await form.start(RULES.replace("needs-info", names["needs-info"]))


@pytest.mark.parametrize(
    "names",
    [{"needs-info": "waiting"}, {"needs-info": "status/needs-info", "Bug": "defect"}],
    ids=["alone", "with another"],
)
@pytest.mark.parametrize("set_by", ["ask", "maintainer"])
async def test_its_clocks_run_on(form, names, set_by):
    await form.start(RULES)
    issue = await form.open("A crash" if set_by == "ask" else "", labels=["Bug"])
    await form.wait(DAY)
    await form.do("label", issue, "needs-info", "mae")
    await rename(form, names)
    await form.wait(5.5 * DAY)
    assert not any("Any news?" in reply for reply in form.replies(issue))
    await form.wait(2 * DAY)
    assert form.replies(issue)[-1].startswith("Any news?")


async def test_an_answer_takes_it_off(form):
    await form.start(RULES)
    issue = await form.open("A crash")
    await rename(form, {"needs-info": "waiting"})
    await form.say(issue, "ada", "On Debian 12")
    assert issue.labels == []


async def test_where_the_names_do_not_tell_no_wait_ends_early(form):
    await form.start(RULES)
    issue = await form.open(labels=["Bug"])
    await form.wait(30 * DAY)
    await form.do("label", issue, "needs-info", "mae")
    await rename(form, {"needs-info": "waiting", "Bug": "defect"})
    await form.wait(6 * DAY)
    assert form.replies(issue) == []


async def test_names_that_merely_look_alike_are_not_paired(form):
    await form.start(RULES)
    issue = await form.open(labels=["awaiting-triage"])
    await form.wait(30 * DAY)
    await form.do("label", issue, "needs-info", "mae")
    await rename(form, {"awaiting-triage": "new", "needs-info": "awaiting-reply"})
    await form.wait(6 * DAY)
    assert form.replies(issue) == []


async def test_no_clock_moves_to_a_name_that_its_rule_does_not_wait_for(form):
    await form.start(RULES)
    issue = await form.open()
    await form.do("label", issue, "needs-info", "mae")
    form.github.rename_label(form.repo, "needs-info", "needs-review")
    await form.wait(8 * DAY)
    assert form.replies(issue) == []
