"""What `import` leaves out, and how it says so."""

import json
import shutil

import pytest

from benchmarks.importing import labels_here, labels_in_node
from bot.onboarding import imported_file, importing
from bot.onboarding.expressions import holds
from bot.rules import load_rules
from tests.onboarding.checkout import checkout, imported, workflow

STALE = "actions/stale@v9"
PATTERNS = [
    *(
        "^Bug",
        "end$",
        "/^- \\[x\\] a$/m",
        "/A.B/is",
        "a.b",
        "[^]x",
        "(?<n>ab)c",
        "\\bé\\w",
        "x(?=;)",
    ),
    *("[[:alpha:]]", "\\u00e9", "a||b", "\\e\\/", "one\\r?\\ntwo", "^(a|Bug).*x$", "[\\w-.]{3}!"),
]
POSTS = [
    (title, body)
    for title in ("Bug: the end", "aéb")
    for body in ("", "Bug x", "- [x] a\r\nend", "a\nb end\n", "abc x; e/ :]", "one\r\ntwo.-!")
]


@pytest.mark.parametrize("with_title", [0, 1])
def test_labeler_patterns_match_as_in_node(tmp_path, require, with_title):
    require(shutil.which("node"), "Node.js")
    config = {f"l{number}": pattern for number, pattern in enumerate(PATTERNS)}
    inputs = f"{{configuration-path: .github/l.yml, include-title: {with_title}}}"
    step = workflow("github/issue-labeler@v3", inputs, "issues")
    text, skipped = imported(tmp_path, {"workflows/a.yml": step, "l.yml": json.dumps(config)})
    assert skipped == []
    assert labels_here(load_rules(text), POSTS) == labels_in_node(
        config, POSTS, with_title=with_title
    )


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("github.repository == 'a/b' && always()", True),
        ("${{ github.event_name != 'schedule' }}", False),
        ("!startsWith(github.event_name, 'pull') || github.event.issue.locked", True),
        ("github.event_name == 'schedule' && vars.ON == 'it''s'", None),
        ("github.event.issue.comments > 3", None),
        ("__import__('os') ((", None),
    ],
)
def test_a_workflows_condition_is_true_false_or_unknown(expression, verdict):
    assert holds(expression, {"github.event_name": "schedule"}) is verdict


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (workflow(STALE, "{start-date: 2020-01-01}"), "`start-date`"),
        (workflow(STALE, "{days-before-stale: '${{ vars.DAYS }}'}"), "is computed"),
        (workflow(STALE, "{days-before-stale: soon}"), "not a number"),
        (workflow(STALE, "{exempt-issue-labels: '*keep'}"), "would match other labels"),
        (workflow(STALE, condition="vars.ON == 'yes'"), "vars.ON"),
        (workflow(STALE, on="workflow_dispatch"), "does not run on a schedule"),
        (
            workflow("dessant/lock-threads@v5", "{exclude-issue-closed-before: 2020}"),
            "closed-before",
        ),
        (workflow("dessant/label-actions@v4", "{config-path: ../x}", "issues"), "outside"),
        (workflow("github/issue-labeler@v3", "{configuration-path: x}", "issues"), "No such file"),
    ],
    ids=range(9),
)
def test_a_rule_is_never_kept_without_its_condition(tmp_path, step, why):
    text, skipped = imported(tmp_path, {"workflows/a.yml": step})
    assert (why in skipped[0], "kind: issue" in text) == (True, False)


def test_similar_rules_become_a_table(tmp_path):
    config = "".join(f"{name}: {{comment: 'About {name}'}}\n" for name in ("a", "中", "c"))
    text, _ = imported(tmp_path, {"label-actions.yml": config})
    assert (text.count("- id:"), len(load_rules(text).rules)) == (1, 3)


async def test_the_command_names_odd_files_uses_the_rest_and_overwrites_nothing(world):
    files = {
        "workflows/stale.yml": workflow(STALE).replace("\n", "\r\n").encode("utf-16"),
        "workflows/broken.yml": "on: [\n",
        "workflows/twice.yml": "on: a\non: b\n",
        "workflows/other.yml": workflow("acme/welcome@v1", on="issues"),
    }
    command = "import", checkout(world.folder, files), "--output", "out.yaml"
    run = await world.run(*command, "--json")
    report = json.loads(run.out)
    assert (report["rules"], {each["scope"] for each in report["skipped"]}) == (6, {"unknown"})
    for words in ("broken.yml, the file: line 2", "'on' is there twice", "acme/welcome"):
        assert words in run.err
    assert run.err.endswith(".github/workflows/stale.yml\n")
    assert (await world.run("check", "out.yaml", "--strict")).status == 0
    assert "exists" in (await world.run(*command)).err


@pytest.mark.parametrize(
    ("uses", "inputs", "named", "is_in_shadow"),
    [
        ("actions/stale@v9", "{keep-open-labels: pinned}", "keep-open-labels", True),
        ("actions/stale@v9", "{exempt-issue-label: pinned}", "version 9 of actions/stale", True),
        ("actions/stale@v11", "{log-level: debug}", "log-level", False),
        ("actions/stale@v9", "{operations-per-run: 9, repo-token: x}", "operations-per-run", False),
        ("dessant/lock-threads@v5", "{issue-lock-inactive-days: 3}", "idle: 365d", True),
        ("dessant/lock-threads@main", "{issue-lock-inactive-days: 3}", "idle: 3d", False),
        ("lee-dohm/no-response@v0.5.0", "{exemptLabels: pinned}", "exemptlabels", True),
    ],
)
def test_an_input_that_is_not_translated_is_named(tmp_path, uses, inputs, named, is_in_shadow):
    text, _ = imported(tmp_path, {"workflows/a.yml": workflow(uses, inputs)})
    assert named in " ".join(text.replace("#", "").split())
    for rule in load_rules(text).rules.values():
        is_drastic = any(effect.is_drastic for effect in rule.effects)
        assert (rule.mode == "shadow") == (is_drastic and is_in_shadow)


def test_other_workflows_on_threads_are_listed_as_left_alone(tmp_path):
    files = {
        "workflows/board.yml": workflow("acme/board@v1", on="{discussion_comment: {}}"),
        "workflows/setup.yml": workflow("actions/checkout@v5", on="issue_comment"),
        "workflows/build.yml": workflow("acme/build@v1", on="push"),
        "workflows/own.yml": workflow("acme/followup@0a1b2c3", on="issues"),
    }
    result = importing.translate(checkout(tmp_path, files))
    assert result.left_alone == [".github/workflows/board.yml", ".github/workflows/setup.yml"]
    assert "Left alone" in imported_file.rules_file(result)


def live_closers(text):
    rules = load_rules(text).rules.values()
    return {r.id for r in rules if r.mode == "live" and any(e.is_drastic for e in r.effects)}


@pytest.mark.parametrize(
    ("uses", "inputs", "live"),
    [
        ("actions/stale@98ed4cb # v3.0.19", "{stale-issue-message: Old.}", {"close-stale-issue"}),
        ("actions/stale@98ed4cb", "{stale-issue-message: Old.}", {"close-stale-issue"}),
        ("actions/stale@98ed4cb # v9", "{}", {"close-stale-issue", "close-stale-pr"}),
        ("actions/stale@v9", "{exempt-backlog: true}", set()),
        ("dessant/lock-threads@be8aa5b # v4.0.1", "{}", {"lock-issue", "lock-pr"}),
        ("dessant/lock-threads@be8aa5b", "{}", {"lock-issue", "lock-pr"}),
    ],
)
def test_a_commits_version_is_read_from_its_comment_or_doubted(tmp_path, uses, inputs, live):
    assert live_closers(imported(tmp_path, {"workflows/a.yml": workflow(uses, inputs)})[0]) == live


def test_what_the_originals_token_may_not_write_is_left_out(tmp_path):
    files = {"workflows/a.yml": workflow("actions/stale@v9") + "permissions: {issues: write}"}
    assert live_closers(imported(tmp_path, files)[0]) == {"close-stale-issue"}


def test_a_close_is_held_back_if_what_takes_its_label_off_is_not_translated(tmp_path):
    search = "{filters: [%s, {hasLabel: {label: quiet}}], actions: [closeIssue]}"
    policy = f"""
    configuration:
      resourceManagementConfiguration:
        scheduledSearches: [{search % "isIssue"}, {search % "isPullRequest"}]
        eventResponderTasks:
          - {{if: [{{payloadType: Pull_Request_Review}}],
              then: [{{removeLabel: {{label: quiet}}}}]}}
    """
    assert live_closers(imported(tmp_path, {"policies/p.yml": policy})[0]) == {"close"}
