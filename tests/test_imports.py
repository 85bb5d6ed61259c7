"""The search and the language model cost nothing until a rule uses them."""

import re

import pytest

from benchmarks.processes import Server, until
from tests.workflow import Workflow
from tests.world import HINT, TOKEN

CONSULTING = HINT + "  - {id: known, when: {answered_in: threads}, then: {label: known}}\n"
CASES = pytest.mark.parametrize(
    ("rules", "expected"),
    [(HINT, set()), (CONSULTING, {"search", "indexing", "llm"})],
    ids=["plain", "consulting"],
)


def imported(log):
    return set(re.findall(r"\| +bot\.(search|indexing|llm)\b", log))


@CASES
async def test_the_service_imports_them_only_for_a_rule(world, model, rules, expected):
    world.rules_file.write_text(rules)
    variables = {"PYTHONPROFILEIMPORTTIME": "1", "FOLLOWUP_CONSOLE_TOKEN": TOKEN}
    async with Server(world.environment | variables, world.folder / "log") as server:
        world.github.app.webhook_url = f"{server.url}/webhook"
        issue = world.github.open_issue(world.repo, "ada", "A report", "cache")
        await until(lambda: world.replies(issue), "it has replied")
    assert imported(server.log.read_text()) == expected


@CASES
async def test_a_workflow_imports_them_only_for_a_rule(world, model, rules, expected):
    workflow = Workflow(world, rules)
    issue = world.github.open_issue(world.repo, "ada", "A report", "cache")
    [webhook] = world.github.hooks.take()
    run = await workflow.deliver(webhook, PYTHONPROFILEIMPORTTIME="1")
    assert (len(issue.comments), imported(run.err)) == (1, expected)
