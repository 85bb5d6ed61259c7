"""The workflow that `init` writes, and what `doctor` says of one."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml

from bot.onboarding import expressions, workflow_check, workflow_file
from bot.onboarding.workflow_needs import TYPES, Needs, needs_of
from bot.rules import load_rules
from tests.onboarding.checkout import checkout
from tests.world import ROOT

NO_APP = {"GITHUB_APP_ID": ""}
COMMENTS = {"issue_comment": "created edited"}


def written(*rules, top=""):
    needs = needs_of(load_rules(f"{top}\nrules: [{', '.join(rules)}]"))
    return yaml.load(workflow_file.workflow_text(needs), yaml.BaseLoader)


@pytest.mark.parametrize(
    ("keys", "events", "writes", "cron"),
    [
        ("on: {label: a}, when: {kind: issue}", {"issues": "labeled"}, ["issues"], None),
        ("on: comment", COMMENTS, ["issues", "pull-requests"], None),
        ("on: {type: a}, unless: {kind: pull_request}", {"issues": "typed"}, ["issues"], None),
        (
            "on: open, when: {kind: discussion}",
            {"discussion": "created edited"},
            ["discussions"],
            None,
        ),
        ("on: {idle: 60d}, when: {kind: issue}", {}, ["issues"], "23 4 * * *"),
        ("on: {label: a}, after: 1d, when: {kind: issue}", {}, ["issues"], "23 */6 * * *"),
        ("on: open, after: 30m, when: {kind: issue}", {}, ["issues"], "23 * * * *"),
        (
            "on: activity, when: {kind: issue}",
            COMMENTS | {"issues": "edited reopened"},
            ["issues"],
            None,
        ),
    ],
)
def test_it_has_only_what_the_rules_need(keys, events, writes, cron):
    off = "{id: b, mode: off, then: {lock: yes}}"
    workflow = written(f"{{id: a, {keys}, then: {{reply: Hi}}}}", off)
    on = workflow["on"]
    assert on.pop("schedule", [{"cron": None}]) == [{"cron": cron}]
    assert {name: " ".join(each["types"]) for name, each in on.items() if each} == events
    assert workflow["permissions"] == {"contents": "read"} | dict.fromkeys(writes, "write")


def test_an_ask_needs_the_events_that_answer_it():
    on = written("{id: a, on: {label: a}, when: {kind: issue}, then: {ask: os}}")["on"]
    assert (on["issues"]["types"], "issue_comment" in on) == (["edited", "labeled"], True)


@pytest.mark.parametrize(
    ("sender", "label", "in_pull_request", "runs"),
    [
        ("ada", False, False, True),
        ("ada", False, True, False),
        ("ci[bot]", True, False, False),
        ("tagger[bot]", True, False, True),
        ("tagger[bot]", False, False, False),
    ],
)
def test_the_job_is_skipped_for_what_no_rule_sees(sender, label, in_pull_request, runs):
    workflow = written("{id: a, when: {kind: issue}, then: {label: x}}", top="labels_from: tagger")
    condition = workflow["jobs"]["followup"]["if"].replace("fromJSON", "")
    context = {
        "github.event_name": "issues",
        "github.event.sender.type": "Bot" if "[" in sender else "User",
        "github.event.sender.login": sender,
        "github.event.label": label,
        "github.event.issue.pull_request": in_pull_request,
    }
    assert expressions.holds(condition, context) is runs


def test_the_example_is_for_any_rules_and_has_pull_request_target_off():
    permissions = dict.fromkeys(["issues", "pull-requests", "discussions"], "write")
    needs = Needs(
        {e: set(types) for e, types in TYPES.items()}, permissions | {"contents": "read"}, 6
    )
    example = (ROOT / "examples/followup.yml").read_text()
    assert example == workflow_file.workflow_text(needs)
    assert "pull_request_target" not in yaml.load(example, yaml.BaseLoader)["on"]


async def test_init_writes_it_and_doctor_notices_when_the_rules_outgrow_it(world):
    rules = world.folder / ".github/followup.yaml"
    await world.run("init", "--workflow", "--name", "widget")
    assert "does not say where Followup is" in (await world.run("doctor", **NO_APP)).out
    rules.write_text("rules: [{id: a, on: open, when: {kind: issue}, then: {label: x}}]")
    assert (await world.run("init", "--workflow")).status == 1
    await world.run("init", "--workflow", "--force", "--uses", "acme/followup@v1")
    run = await world.run("doctor", **NO_APP)
    assert (run.status, "warning" in run.out, "id: a" in rules.read_text()) == (0, False, True)
    rules.write_text("""
        labels_from: tagger
        rules:
          - {id: a, on: {label: x}, then: {reply: Hi}}
          - {id: b, on: {idle: 2d}, when: {kind: discussion}, then: {lock: yes}}
          - {id: c, on: {label: x}, after: 7d, when: {kind: discussion}, then: {reply: Hi}}""")
    said = " ".join((await world.run("doctor", **NO_APP)).out.split())
    for part in ("issues: labeled", "pull_request_target: labeled", "discussions: write"):
        assert part in said
    assert "These rules need it: a " in said
    assert "never fire there: c " in said
    for part in ("pull-requests: write", "at least every 12 h", "exception for tagger[bot]"):
        assert part in said


@pytest.mark.parametrize(
    ("cron", "is_enough"),
    [("0 */6 * * *", True), ("5 0,6,12,18 * * *", True), ("*/30 1-2 * * *", True),
     ("0 3 * * *", False), ("0 * * * 1", False), ("soon", False), ("0 25 * * *", False),
     ("0 */6 * * 1-5", True)],
)  # fmt: skip
def test_a_schedule_is_judged_by_how_often_it_runs(tmp_path, cron, is_enough):
    workflow = f"""
    on: {{schedule: [{{cron: "{cron}"}}]}}
    permissions: write-all
    jobs: {{a: {{steps: [{{run: followup run}}]}}}}
    """
    steps = workflow_file.followup_steps(checkout(tmp_path, {"workflows/a.yml": workflow}))
    assert (list(workflow_check.problems(steps, Needs(sweep_hours=6))) == []) == is_enough


async def test_doctor_without_an_app_or_a_workflow_still_checks_the_rules(world):
    world.rules_file.write_text("rules: []")
    run = await world.run("doctor", **NO_APP)
    assert (run.status, run.out.startswith("ok"), "set GITHUB_APP_ID" in run.err) == (1, True, True)


@pytest.mark.parametrize("has_tool_cache", [False, True])
def test_the_action_finds_a_newer_python_or_says_at_once_what_it_needs(tmp_path, has_tool_cache):
    (programs := tmp_path / "bin").mkdir()
    (programs / "dirname").symlink_to(shutil.which("dirname"))
    (programs / "python3").symlink_to(shutil.which("false"))  # as one that is too old exits
    (cached := tmp_path / "Python/3.12.9/x64/bin").mkdir(parents=True)
    if has_tool_cache:
        (cached / "python3").symlink_to(os.path.realpath(sys.executable))
    variables = {"PATH": programs, "RUNNER_TOOL_CACHE": tmp_path, "GITHUB_OUTPUT": "/dev/stdout"}
    command = [shutil.which("bash"), ROOT / "action/find-python"]
    run = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    expected = f"path={cached}/python3" if has_tool_cache else "::error::Followup needs Python 3.11"
    assert (run.returncode, run.stdout.startswith(expected)) == (int(not has_tool_cache), True)


async def test_writing_it_anew_keeps_the_users_settings_under_the_files_own_name(world):
    await world.run("init", "--workflow", "--uses", "acme/followup@v1")
    folder = world.folder / ".github/workflows"
    own = (folder / "followup.yml").rename(folder / "triage.yml")
    inputs = "with: {dry-run: true, llm-key: '${{ secrets.KEY }}'}"
    own.write_text(
        own.read_text().replace("# with: {dry-run: true}", inputs).replace("latest", "slim")
    )
    before = yaml.load(own.read_text(), yaml.BaseLoader)
    await world.run("init", "--workflow", "--force")
    assert (yaml.load(own.read_text(), yaml.BaseLoader), list(folder.iterdir())) == (before, [own])


@pytest.mark.parametrize(
    ("old", "new", "said", "status"),
    [
        ("issues: write", "issues: read", "permission issues: write", 1),
        ("# with: {dry-run", "with: {dry_run", "did you mean 'dry-run'", 1),
        ("queue: max", "cancel-in-progress: true", "overlap or are lost", 0),
        (
            "sender.type != 'Bot'",
            "sender && github.event_name == 'issues'",
            "event issue_comment",
            0,
        ),
        ("sender.type != 'Bot'", "sender && !github.event.issue.pull_request", "skips comments", 0),
        ("ubuntu-latest", "windows-latest", "runs on Windows", 1),
        ("  issues:\n", "\tissues:\n", "followup.yml: line", 1),
    ],
)
async def test_doctor_finds_what_is_wrong_in_a_workflow(world, old, new, said, status):
    await world.run("init", "--workflow", "--name", "widget", "--uses", "acme/triage@v1")
    path = world.folder / ".github/workflows/followup.yml"
    path.write_text(path.read_text().replace(old, new))
    run = await world.run("doctor", **NO_APP)
    assert (run.status, said in run.out + run.err) == (status, True)


def test_doctor_knows_the_actions_inputs():
    assert set(workflow_check.INPUTS) == set(
        yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    )
