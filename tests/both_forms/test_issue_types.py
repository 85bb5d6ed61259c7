"""`type` as a condition, a trigger and an action."""

import pytest

from bot.model import DAY
from bot.rules import Trigger
from tests.trying import matches, rule, tried

TYPING = """
rules:
  - {id: crash, when: {words: crash}, once: event, then: {type: bug}}
  - {id: wish, when: {words: wish}, then: {type: Feature}}
  - {id: labelled, on: {label: bug}, then: {type: Bug}}
  - {id: command, when: {command: /type}, then: {type: "{{ args }}"}}
"""


@pytest.mark.parametrize(
    ("glob", "issue_type", "holds"),
    [("bug", "Bug", True), ("'*'", "Task", True), ("'*'", "", False), ("Bug", "Task", False)],
)
def test_the_condition_takes_any_case_and_wildcards(glob, issue_type, holds):
    assert matches(f"{{type: {glob}}}", "x", type=issue_type) == holds


async def test_setting_a_type_triggers_rules_but_the_apps_own_does_not(form):
    await form.start(TYPING + "  - {id: typed, on: {type: 'b*'}, then: {label: triaged}}")
    by_app, by_person = await form.open("crash"), await form.open()
    await form.do("set_type", by_person, "Task", "mae")
    assert (by_app.type, by_app.labels, by_person.labels) == ("Bug", [], [])
    await form.do("set_type", by_person, "Bug", "mae")
    assert by_person.labels == ["triaged"]


@pytest.mark.parametrize("choices", [["Task"], ["Task", ""]])
async def test_only_a_command_replaces_a_persons_choice(form, choices):
    await form.start(TYPING)
    issue = await form.open()
    for name in choices:
        await form.do("set_type", issue, name, "mae")
    await form.say(issue, "ada", "crash")
    await form.do("label", issue, "bug", "mae")
    assert issue.type == choices[-1]
    await form.say(issue, "mae", "/type Feature")
    assert issue.type == "Feature"


async def test_a_forms_type_and_a_commands_are_a_persons_choice_and_a_rules_is_not(form):
    await form.start(TYPING)
    from_form = await form.open("crash", issue_type="Task")
    commanded, volunteered = await form.open(), await form.open("wish")
    await form.say(commanded, "mae", "/type Task")
    for issue in (commanded, volunteered):
        await form.say(issue, "ada", "crash")
    assert (from_form.type, commanded.type, volunteered.type) == ("Task", "Task", "Bug")


async def test_a_repeated_command_does_not_undo_a_later_choice(form):
    await form.start(TYPING)
    issue = await form.open()
    await form.say(issue, "mae", "/type Task")
    command = form.last
    await form.do("set_type", issue, "Feature", "mae")
    await form.forget()
    await form.repeat(command)
    assert issue.type == "Feature"


async def test_a_type_that_github_drops_in_silence_is_a_failure(world):
    await world.start(TYPING)
    await world.say(await world.open(), "mae", "/type Epic")
    [failed] = await world.events(outcome="failed")
    assert "GitHub did not set the type Epic" in failed.report.error


async def test_a_rule_may_replace_the_type_that_it_needs_and_then_close(form):
    move = "  - {id: move, when: {command: /move, type: Bug}, then: {type: Task, close: yes}}"
    await form.start(TYPING + move)
    issue = await form.open("crash")
    await form.say(issue, "mae", "/move")
    assert (issue.type, issue.state) == ("Task", "closed")


async def test_a_wait_on_a_type_ends_when_the_type_changes(form):
    await form.start("rules: [{id: r, on: {type: Task}, after: 2d, then: {label: late}}]")
    kept, changed = await form.open(), await form.open()
    for issue, name in [(kept, "Task"), (changed, "Task"), (changed, "Bug")]:
        await form.do("set_type", issue, name, "mae")
    await form.wait(3 * DAY)
    assert (kept.labels, changed.labels) == (["late"], [])


def test_a_pull_request_has_no_type():
    plan = tried(rule(then="{type: Bug, label: x}"), "x", kind="pull_request").plan
    assert list(map(str, plan.actions)) == ["label x"]
    assert "GitHub has none in a pull request" in plan.trace[-1].why


def test_an_example_can_set_a_type():
    typed = rule("{type: Bug}", on="{type: '*'}")
    assert tried(typed, on=Trigger("type", "Bug")).plan.fired == ["r"]
