"""`followup run`, with the sandbox for GitHub."""

import re
import time

import pytest

from bot.model import DAY, RULES_PATH
from bot.sandbox import Fault
from tests.workflow import Workflow
from tests.world import POST_COMMENT

RULES = """
status_labels: [needs-info]
labels_from: [self]
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news?}}
  - {id: close, on: {label: needs-info}, after: 21d, then: {reply: Closing., close: not_planned}}
  - {id: hint, when: {words: cache}, then: {reply: See the docs., label: docs, react: eyes}}
  - {id: follow, on: {label: docs}, then: {assign: mae}}
  - {id: untag, when: {command: /untag}, then: {unlabel: docs}}
"""
STALE = """
rules:
  - {id: warn, on: {idle: 60d}, unless: {label: keep}, then: {reply: Still there?}}
  - {id: close, on: {idle: 90d}, unless: {label: keep}, then: {close: not_planned}}
"""


@pytest.fixture
def flow(world):
    world.clock.now -= 50  # so that the sandbox's time stays behind the command's
    return Workflow(world, RULES)


def first_lines(flow, issue):
    return [reply.splitlines()[0] for reply in flow.github.replies(issue)]


def old_issues(flow, count, days, **kwargs):
    flow.world.clock.now -= days * DAY
    issues = [flow.github.open_issue(flow.repo, "ada", "Old", **kwargs) for _ in range(count)]
    flow.world.clock.now += days * DAY
    flow.github.hooks.take()
    return issues


async def test_an_ask_is_followed_through_without_a_database(flow):
    issue = await flow.do("open_issue", flow.repo, "ada", "A crash")
    assert re.search(r"Sent: `comment`.*`ask` fired", flow.summary.read_text(), re.DOTALL)
    await flow.do("comment", issue, "ada", "On Debian 12")
    [reply] = flow.github.replies(issue)
    assert ("Debian 12" in reply, issue.labels) == (True, [])


async def test_a_rerun_does_nothing_twice_even_after_a_later_event_undid_it(flow):
    issue = await flow.do("open_issue", flow.repo, "ada", "The cache")
    assert (issue.labels, issue.assignees, issue.reactions) == (["docs"], ["mae"], ["eyes"])
    opened = flow.last
    await flow.do("comment", issue, "ben", "/untag")
    writes = flow.world.writes()
    assert (await flow.deliver(opened)).status == 0
    assert flow.world.writes() == writes


async def test_temporary_errors_are_retried_and_a_landed_comment_is_found(flow):
    flow.github.faults.add(Fault("status", POST_COMMENT, lands=True), Fault("status", "contents"))
    issue = await flow.do("open_issue", flow.repo, "ada", "A crash")
    assert (len(flow.github.replies(issue)), issue.labels) == (1, ["needs-info"])


async def test_a_lasting_failure_exits_with_its_cause_and_a_rerun_finishes_the_rest(flow):
    flow.github.faults.add(Fault("inaccessible", "POST .*/labels", status=403))
    issue = flow.github.open_issue(flow.repo, "ada", "A crash")
    run = await flow.deliver(*flow.github.hooks.take())
    assert (run.status, "403 Resource not accessible" in run.err) == (1, True)
    assert (await flow.deliver(flow.last)).status == 0
    assert (len(flow.github.replies(issue)), issue.labels) == (1, ["needs-info"])


async def test_an_overdue_close_comes_its_full_notice_after_the_reminder(flow):
    issue = await flow.do("open_issue", flow.repo, "ada", "A crash")
    for days, state, replies in [(100, "open", 2), (13, "open", 2), (2, "closed", 3)]:
        flow.let_pass(days * DAY)
        assert (await flow.run("schedule")).status == 0
        assert (issue.state, len(flow.github.replies(issue))) == (state, replies)
    await flow.do("comment", issue, "ada", "Sorry, I was away.")
    assert (issue.state, issue.labels) == ("open", [])


async def test_a_sweep_acts_on_30_threads_and_the_next_goes_on(world):
    flow = Workflow(world, STALE)
    issues = old_issues(flow, 45, 100)
    old_issues(flow, 2000, 200, labels=["keep"])
    old_issues(flow, 1000, 10)
    for warned in (30, 45, 45):
        world.github.calls.clear()
        assert (await flow.run("workflow_dispatch")).status == 0
        assert sum(len(issue.comments) for issue in issues) == warned
        assert len(world.github.calls) < 200
    assert {issue.state for issue in issues} == {"open"}


async def test_muted_threads_keep_no_other_from_its_turn(world):
    flow = Workflow(world, STALE)
    old_issues(flow, 100, 300, body="/followup mute")
    [issue] = old_issues(flow, 1, 61)
    await flow.run("schedule")
    assert (first_lines(flow, issue), len(world.writes())) == (["Still there?"], 1)


async def test_a_personal_token_previews_a_sweep_but_does_not_write(world):
    flow = Workflow(world, STALE)
    old_issues(flow, 2, 100)
    token = world.github.personal_token
    preview = await flow.run("", "--dry-run", GITHUB_TOKEN=token)
    assert (preview.status, preview.out.count("> Still there?")) == (0, 2)
    run = await flow.run("schedule", GITHUB_TOKEN=token)
    assert (run.status, "in the name of someone" in run.err, world.writes()) == (1, True, [])


async def test_rules_do_not_come_from_a_pull_requests_checkout(flow):
    folder, evil = flow.world.folder, "rules: [{id: evil, then: {reply: Evil}}]"
    (folder / ".git").mkdir()
    (folder / ".github").mkdir()
    (folder / RULES_PATH).write_text(evil)
    (folder / ".env").write_text("FOLLOWUP_DRY_RUN=on")
    pull = flow.github.open_issue(flow.repo, "eve", "The cache", files={RULES_PATH: evil})
    [opened] = flow.github.hooks.take()
    await flow.deliver(opened, "--rules", RULES_PATH, GITHUB_WORKSPACE=str(folder))
    assert first_lines(flow, pull) == ["See the docs."]


async def test_it_imports_neither_the_store_nor_the_web_server(flow):
    flow.github.open_issue(flow.repo, "ada", "Hello")
    run = await flow.deliver(*flow.github.hooks.take(), PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +([\w.]+)$", run.err, re.MULTILINE))
    assert "bot.runner" in imported
    assert not imported & {"bot.store", "bot.service", "sqlalchemy", "aiohttp.web"}
    assert [call.path.rpartition("/")[2] for call in flow.github.calls] == ["followup.yaml"]


@pytest.mark.parametrize(
    ("rules", "variables", "message"),
    [
        (None, {}, "has no .github/followup.yaml"),
        ("rules: [{id: a}]", {}, "followup.yaml:1:9: this rule needs `then`"),
        ("extends: default", {}, "FOLLOWUP_RULES"),
        (RULES, {"GITHUB_TOKEN": "", "GITHUB_REPOSITORY": "x"}, "own\nset GITHUB_REPOSITORY"),
    ],
)
async def test_what_is_wrong_with_the_set_up_is_named(flow, rules, variables, message):
    flow.github.push(flow.repo, {RULES_PATH: rules})
    run = await flow.run("schedule", **variables)
    assert (run.status, message in run.err) == (1, True)


async def test_a_move_to_the_app_and_back_forgets_no_ask(world):
    world.clock.now = time.time() - 50
    flow = Workflow(world, RULES.replace("for: os", "for: [os, python]"))
    issue = await flow.do("open_issue", flow.repo, "ada", "A crash")
    world.github.hooks.held = False
    await world.start("rules: []", FOLLOWUP_FORMER_LOGIN="github-actions")
    await world.say(issue, "ada", "The crash is on Debian 12")
    other = await world.open("The cache")
    await world.stop()
    assert "[x] **Operating system**" in world.replies(issue)[0]
    world.github.hooks.held, world.variables["FOLLOWUP_FORMER_LOGIN"] = True, "followup[bot]"
    await flow.do("comment", issue, "ada", "Python 3.12")
    await flow.do("comment", other, "ben", "The cache again")
    assert (issue.labels, len(world.replies(issue)), len(world.replies(other))) == ([], 1, 1)


async def test_a_close_does_not_outlive_a_warning_that_is_too_old_to_recall(world):
    rules = """
    rules:
      - {id: warn, on: open, after: 7d, then: {reply: Soon closed.}}
      - {id: close, on: open, after: 30d, then: {close: yes}}
    """
    flow = Workflow(world, rules)
    issues = old_issues(flow, 1, 45) + old_issues(flow, 1, 35)
    await flow.run("schedule")
    assert [(issue.state, len(issue.comments)) for issue in issues] == [("open", 0), ("open", 1)]


async def test_a_rerun_for_a_label_that_has_come_off_does_nothing(world):
    world.clock.now -= 50
    rules = """
    status_labels: [waiting, attention]
    rules:
      - {id: waiting, on: {label: waiting}, then: {unlabel: attention}}
      - {id: back, on: comment, when: {label: waiting}, then: {unlabel: waiting, label: attention}}
    """
    flow = Workflow(world, rules)
    issue = await flow.do("open_issue", flow.repo, "ada", "A report")
    await flow.do("label", issue, "waiting", "mae")
    labelled = flow.last
    await flow.do("comment", issue, "ada", "Here you are.")
    await flow.deliver(labelled)
    assert issue.labels == ["attention"]


async def test_a_glob_that_fits_many_labels_costs_one_listing(world):
    world.repo.labels += [f"area/{n}" for n in range(300)]
    flow = Workflow(world, "rules: [{id: a, on: {label: area/*}, after: 7d, then: {reply: Hi}}]")
    [issue] = old_issues(flow, 1, 100, labels=["area/7"])
    await flow.run("schedule")
    assert (len(issue.comments), len(world.github.calls) < 15) == (1, True)


async def test_a_sweep_says_why_it_left_a_thread_alone(world):
    flow = Workflow(
        world, "rules: {id: r, on: {idle: 9d}, unless: {replied: maintainer}, then: {label: x}}"
    )
    world.clock.now -= 20 * DAY
    flow.github.comment(flow.github.open_issue(flow.repo, "ada", "Old"), "mae", "I will look.")
    world.clock.now += 20 * DAY
    await flow.run("schedule")
    assert "left alone\n\n- acme/net#1\n  - `r` was quiet: " in flow.summary.read_text()
