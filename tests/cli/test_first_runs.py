"""What a workflow meets on GitHub: fewer permissions, another token, and many threads."""

import re

import pytest

from bot.cli.configuration import DATA
from bot.model import DAY
from bot.workflow.summary import summary
from tests.forms import WorkflowForm

ASK = "rules: [{id: ask, on: open, when: {kind: issue}, then: {ask: {for: os, label: docs}}}]"


@pytest.fixture
def flow(world):
    return WorkflowForm(world)


def thread_requests(flow):
    return [call.path for call in flow.github.calls if "/contents/" not in call.path]


@pytest.mark.parametrize("rules", [ASK, (DATA / "starter.yaml").read_text()])
async def test_a_comment_on_a_pull_request_needs_no_permission_if_no_rule_matches(flow, rules):
    del flow.github.app.permissions["pull_requests"]
    await flow.start(rules)
    await flow.say(await flow.open(files={}), "ada", "Rebased")
    assert (flow.results.errors, thread_requests(flow) == []) == ([], rules == ASK)


async def test_an_event_that_no_rule_covers_makes_no_request(flow):
    await flow.start(ASK[:-1] + ", {id: b, on: {label: Bug}, after: 1d, then: {close: yes}}]")
    issue = await flow.open()
    flow.github.calls.clear()
    await flow.do("label", issue, "Bug", "mae")
    await flow.say(issue, "ci[bot]", "Debian")
    await flow.do("unlabel", issue, "docs", "mae")
    await flow.do("close", issue, "mae")
    await flow.say(await flow.open(category="Q&A"), "ada", "Debian")
    assert thread_requests(flow) == []


async def test_an_apps_token_knows_its_own_replies(flow):
    flow.github.tokens["ghs_of_an_app"] = flow.repo.installation, flow.world.clock.now + DAY
    await flow.start(ASK, GITHUB_TOKEN="ghs_of_an_app")
    issue = await flow.open()
    await flow.repeat(flow.last)
    await flow.say(issue, "ada", "Debian")
    [reply, _] = issue.comments
    assert (reply.author, "Debian" in reply.body, issue.labels) == ("followup[bot]", True, [])


async def test_sweeps_advance_and_say_how_long_a_pass_takes(flow):
    await flow.start("""rules:
      - {id: a, on: {idle: 9d}, unless: {replied: maintainer}, then: {label: docs}}""")
    issues = [flow.miss("open_issue", flow.repo, "ada", "A report") for _ in range(400)]
    silent, unhelped = issues[:5], issues[5:15]
    for issue in issues[5:]:
        flow.miss("comment", issue, "ben" if issue in unhelped else "mae", "Hello")
    await flow.wait(10 * DAY)
    assert all(issue.labels for issue in silent)
    assert flow.results.should_save_cache
    assert re.search("320 of them yet.* takes 4 more runs", summary(flow.job, flow.results))
    for _ in range(4):
        await flow.wait(60)
    assert [issue for issue in issues if issue.labels] == silent + unhelped


async def test_in_a_checkout_its_own_rules_are_checked(world):
    world.rules_file.unlink(missing_ok=True)
    await world.run("init", ".github/followup.yaml", "--name", "widget")
    assert (await world.run("check", FOLLOWUP_RULES="")).status == 0
    assert (await world.run("check", FOLLOWUP_RULES="missing.yaml")).status == 1
