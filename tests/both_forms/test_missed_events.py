"""A sweep takes account of what people did while nothing was listening."""

import re

import pytest

from bot.model import DAY, HOUR
from tests.world import ROOT

RECIPES = (ROOT / "docs/recipes.md").read_text()
RECIPE = re.search(r"## Close stale issues.*?```yaml\n(.*?)```", RECIPES, re.DOTALL)[1]
STALE_ACTION = """
on: {schedule: [{cron: "0 0 * * *"}]}
jobs:
  stale:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/stale@v9
        with: {stale-issue-message: Stale., stale-issue-label: stale}
"""


@pytest.fixture(params=["recipe", "imported"])
async def rules(request, world):
    if request.param == "recipe":
        return RECIPE
    (folder := world.folder / "project/.github/workflows").mkdir(parents=True)
    (folder / "stale.yml").write_text(STALE_ACTION)
    await world.run("import", "project", "--output", "imported.yaml")
    return (world.folder / "imported.yaml").read_text()


def stale_issue(form):
    issue = form.miss("open_issue", form.repo, "ada", "Old")
    form.miss("comment", issue, "ada", "Before the label")
    form.world.clock.now += 60 * DAY
    form.miss("label", issue, "stale", "stale[bot]")
    form.world.clock.now += HOUR
    return issue


MISSED = {
    "comment": lambda form, issue: form.miss("comment", issue, "ada", "Still happens"),
    "edit": lambda form, issue: form.miss("edit", issue, "Still happens"),
    "edit of a comment": lambda form, issue: form.miss("edit", issue.comments[0], "Still happens"),
    "reopening": lambda form, issue: [
        form.miss(step, issue, "mae") for step in ("close", "reopen")
    ],
}


async def test_the_first_sweep_closes_only_where_nobody_wrote_since_the_label(form, rules):
    revived = {what: stale_issue(form) for what in MISSED}
    for what, issue in revived.items():
        MISSED[what](form, issue)
    silent, botted = stale_issue(form), stale_issue(form)
    form.miss("comment", botted, "other[bot]", "Still happens")
    form.world.clock.now += 15 * DAY
    await form.start(rules)
    await form.wait(1)
    await form.wait(15 * DAY)
    for what, issue in revived.items():
        assert (what, issue.state, issue.labels, form.replies(issue)) == (what, "open", [], [])
    # For actions/stale, a bot's comment is an update like any other.
    assert (silent.state, botted.state) == ("closed", "closed" if rules == RECIPE else "open")


async def test_after_a_failed_run_the_label_comes_off_and_the_next_round_is_whole(form):
    await form.start(RECIPE)
    issue = await form.open()
    await form.wait(61 * DAY)
    form.miss("comment", issue, "ada", "Still happens")
    for days, labels, state in [
        (15, [], "open"),
        (61, ["stale"], "open"),
        (15, ["stale"], "closed"),
    ]:
        await form.wait(days * DAY)
        assert (issue.labels, issue.state) == (labels, state)
    assert len(form.replies(issue)) == 2


@pytest.mark.parametrize(("by", "labels"), [("ada", ["attention"]), ("ben", ["waiting"])])
async def test_it_is_the_rules_that_say_what_takes_a_label_off(form, by, labels):
    await form.start("""
        status_labels: [waiting, attention]
        rules:
          - id: answered
            on: comment
            when: {author: reporter, label: waiting}
            then: {reply: Thanks., unlabel: waiting, label: attention}
          - {id: give-up, on: {label: waiting}, after: 7d, then: {close: not_planned}}
    """)
    issue = await form.open()
    await form.do("label", issue, "waiting", "mae")
    form.miss("comment", issue, by, "Here you are")
    await form.wait(8 * DAY)
    assert (issue.labels, issue.state == "closed") == (labels, by == "ben")
    assert form.replies(issue) == []


async def test_a_shadow_rule_reports_no_close_there_and_takes_nothing_off(form):
    issue = stale_issue(form)
    form.miss("comment", issue, "ada", "Still happens")
    await form.start(re.sub(r"(id: \S+)", r"\1\n    mode: shadow", RECIPE))
    await form.wait(15 * DAY)
    assert (form.world.writes(), form.shadow_actions) == ([], [])


async def test_a_comment_is_judged_by_the_labels_of_its_own_time(form):
    await form.start("""
        rules:
          - {id: triaged, on: comment, when: {label: confirmed}, then: {unlabel: new}}
          - {id: ping, on: {label: new}, after: 7d, then: {reply: Ping}}
    """)
    issue = await form.open()
    await form.do("label", issue, "new", "mae")
    await form.say(issue, "ben", "+1")
    await form.do("label", issue, "confirmed", "mae")
    await form.wait(8 * DAY)
    assert (issue.labels, len(form.replies(issue))) == (["new", "confirmed"], 1)


async def test_an_edit_counts_though_a_later_update_hides_it(form):
    await form.start(RECIPE)
    issue = await form.open()
    await form.wait(61 * DAY)
    form.miss("edit", issue, "Still happens")
    await form.wait(DAY)
    await form.say(issue, "other[bot]", "Beep")
    await form.wait(15 * DAY)
    assert (issue.state, issue.labels) == ("open", [])


async def test_deleting_spam_does_not_pass_for_an_edit(form):
    await form.start(RECIPE)
    issue = await form.open()
    spam = await form.say(issue, "ben", "Buy now")
    await form.wait(61 * DAY)
    await form.wait(DAY)
    await form.do("delete", spam, "mae")
    await form.wait(15 * DAY)
    assert issue.state == "closed"


async def test_a_reporter_who_answered_in_a_muted_thread_is_not_closed_on(form):
    await form.start("""
        status_labels: [waiting]
        rules:
          - {id: answered, on: comment, when: {author: reporter}, then: {unlabel: waiting}}
          - {id: give-up, on: {label: waiting}, after: 7d, then: {close: not_planned}}
    """)
    issue = await form.open()
    await form.say(issue, "ada", "/followup mute")
    await form.do("label", issue, "waiting", "mae")
    await form.say(issue, "ada", "Here you are")
    await form.wait(8 * DAY)
    assert (issue.state, issue.labels) == ("open", ["waiting"])
