"""Recalling a thread does not cost a request for each of its commenters."""

import pytest

from bot.model import DAY
from tests.forms import WorkflowForm

RULES = """
rules:
  - {id: no-answer, on: comment, after: 7d, when: {author: maintainer}, then: {close: not_planned}}
"""


def crowded_issue(form, people=1250):
    issue = form.miss("open_issue", form.repo, "ada", "A report")
    form.miss("comment", issue, "mae", "Can you try again?")
    for number in range(people):
        form.miss("comment", issue, f"user{number}", "+1")
    return issue


def beyond_its_pages(form):
    calls = [call.path for call in form.github.calls if "/repos/" in call.path]
    return [path for path in calls if not path.endswith("/comments")]


@pytest.mark.parametrize("by", ["ben", "mae"])
async def test_a_comment_in_a_crowd_takes_under_ten_requests(form, by):
    await form.start(RULES)
    issue = crowded_issue(form)
    await form.say(issue, by, "+1")
    assert len(beyond_its_pages(form)) < 10


async def test_in_a_workflow_that_holds_for_a_crowd_of_contributors_too(world):
    form = WorkflowForm(world)
    await form.start(RULES)
    form.repo.roles |= {f"user{number}": "read" for number in range(200)}
    await form.say(crowded_issue(form, 200), "ben", "+1")
    assert len(beyond_its_pages(form)) < 10


async def test_a_sweep_still_finds_the_maintainer_in_it(world):
    form = WorkflowForm(world)
    await form.start(RULES)
    issue = crowded_issue(form)
    await form.wait(8 * DAY)
    roles = [path for path in beyond_its_pages(form) if path.endswith("/permission")]
    assert (issue.state, len(roles)) == ("closed", 1)


async def test_a_mute_counts_even_if_github_shows_its_maintainer_as_a_stranger(form, monkeypatch):
    monkeypatch.setattr("bot.sandbox.shapes.ASSOCIATIONS", {"triage": "NONE", None: "NONE"})
    await form.start("rules: {id: hint, when: {words: cache}, then: {reply: See the docs.}}")
    issue = crowded_issue(form, 40)
    form.miss("comment", issue, "mae", "/followup mute")
    await form.say(issue, "ben", "cache")
    assert form.replies(issue) == []
