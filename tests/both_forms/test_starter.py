"""The three cases in which the starter asks."""

import pytest

from benchmarks.model_endpoint import choosing
from bot.cli.configuration import DATA
from bot.model import DAY
from tests.trying import switched_on, tried

AS_SHIPPED = (DATA / "starter.yaml").read_text()
STARTER = switched_on(AS_SHIPPED)


def test_it_is_short_and_has_no_anchor_or_pattern():
    assert len(AS_SHIPPED.splitlines()) < 100
    assert not any(sign in STARTER for sign in (" &", " *", "regex"))


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        ("### Version\n\nN/A", 2),
        ("### Version\n\nthe store's", 0),
        ("Segmentation fault", 0),
    ],
)
async def test_without_a_model_it_asks_and_reminds_only_for_an_empty_field(form, text, replies):
    await form.start(STARTER)
    form.repo.labels.append("bug")
    issue = await form.open(text, labels=["bug"])
    await form.wait(8 * DAY)
    assert len(form.replies(issue)) == replies


async def test_no_reminder_follows_the_models_question(model, form):
    await form.start(STARTER)
    model.answer = choosing("yes")
    issue = await form.open("It crashes")
    await form.wait(8 * DAY)
    [reply] = form.replies(issue)
    assert ("- [ ] **Version" in reply, issue.labels) == (True, [])


async def test_a_maintainers_ask_is_answered_in_any_words_or_else_gets_a_reaction(form):
    await form.start(STARTER)
    issue = await form.open("It crashes on Debian")
    await form.say(issue, "mae", "/ask")
    assert issue.labels == ["needs-info"]
    await form.say(issue, "ada", "The about box shows 2.4.1 (build 88)")
    assert (issue.labels, "2.4.1" in form.replies(issue)[0]) == ([], True)
    complete = await form.open("my-package 2.4.1 crashes on Debian")
    command = await form.say(complete, "mae", "/ask")
    assert (command.reactions, form.replies(complete)) == (["+1"], [])


async def test_as_shipped_it_asks_nobody_unprompted(model, form):
    await form.start(AS_SHIPPED)
    model.answer = choosing("yes")
    issues = [await form.open("### Version\n\nN/A", labels=["bug"]), await form.open("It crashes")]
    await form.wait(8 * DAY)
    assert [form.replies(issue) for issue in issues] == [[], []]
    assert "comment" in form.shadow_actions


@pytest.mark.parametrize("command", ["/ask.", "/ask @ada", "/ask please"])
def test_a_command_that_names_no_fact_asks_for_the_usual_ones(command):
    assert tried(STARTER, command, author="maintainer").plan.missing == ["version", "os"]
