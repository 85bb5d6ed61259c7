"""Run the steps of action.yml as a runner would: for a schedule, and then for a new issue.

The issue's title is a shell command. Folders stand in for the Actions cache. The steps find their
Python on the PATH.
"""

import asyncio
import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

import yaml

from bot.model import RULES_PATH
from bot.onboarding import expressions
from bot.sandbox import GitHub, serving

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
RULES = """
rules:
  - id: hello
    on: open
    then: {reply: "About {{ title }}, see {{ similar[0].link }}", label: seen}
"""


def as_workflow():
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    return {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}


def expanded(values, context):
    def fill(text):
        return re.sub(r"\$\{\{ *(\S+) *\}\}", lambda found: context[found[1]], text)

    return {name: fill(text) for name, text in values.items()}


def use_cache(step, context, entries):
    """Returns the step's outputs."""
    given = expanded(step["with"], context)
    if "/save@" in step["uses"]:
        shutil.copytree(given["path"], entries / given["key"])
        return {}
    if fitting := sorted(entries.glob(given.get("restore-keys", given["key"]) + "*")):
        shutil.copytree(fitting[-1], given["path"])
    return {"cache-hit": str(bool(fitting)).lower()}


async def run_script(step, context, folder, variables):
    (outputs := folder / "outputs").write_text("")
    own = expanded(step.get("env", {}), context) | {"GITHUB_OUTPUT": str(outputs)}
    process = await asyncio.create_subprocess_exec(
        "bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, env=os.environ | variables | own
    )
    assert await process.wait() == 0, step["name"]
    return dict(line.split("=", 1) for line in outputs.read_text().splitlines())


async def run_job(folder, variables, run_id):
    """Returns the names of the steps that ran."""
    (temp := folder / f"temp-{run_id}").mkdir()
    context = {"github.token": variables.pop("GITHUB_TOKEN"), "runner.temp": str(temp)}
    context |= {"github.run_id": run_id, "github.run_attempt": "1"}
    context |= {"github.event_name": variables["GITHUB_EVENT_NAME"]}
    context |= {"steps.followup.outputs.save-cache": ""}
    defaults = {f"inputs.{name}": each["default"] for name, each in ACTION["inputs"].items()}
    context |= expanded(defaults, context)
    variables |= {
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
        "GITHUB_ACTION_PATH": str(ROOT),
        "RUNNER_TEMP": str(temp),
    }
    ran, began = [], time.monotonic()
    for step in ACTION["runs"]["steps"]:
        holds = expressions.holds(step.get("if", "true"), context)
        assert holds is not None, step["if"]
        if not holds:
            continue
        ran.append(step["name"])
        if "uses" in step:
            outputs = use_cache(step, context, folder / "entries")
        else:
            outputs = await run_script(step, context, folder, variables)
        context |= {f"steps.{step.get('id')}.outputs.{k}": value for k, value in outputs.items()}
    print(f"The job for {context['github.event_name']} took {time.monotonic() - began:.1f} s.")
    return ran


async def main(folder):
    async with serving(GitHub()) as github:
        github.hooks.held = True
        repo = github.create_repo("acme/tool")
        github.push(repo, {RULES_PATH: RULES, "README.md": "# Tool"})
        github.open_issue(repo, "ben", "The touch screen fails")
        schedule = {"GITHUB_EVENT_NAME": "schedule"}
        await run_job(folder, github.workflow_environment(repo) | schedule, "1")
        github.calls.clear()
        issue = github.open_issue(repo, "ada", "$(touch hacked)")
        (payload := folder / "event.json").write_bytes(github.hooks.take()[-1].body)
        event = {"GITHUB_EVENT_NAME": "issues", "GITHUB_EVENT_PATH": str(payload)}
        ran = await run_job(folder, github.workflow_environment(repo) | event, "2")
        [reply] = github.replies(issue)
        assert ("The touch screen fails" in reply, issue.labels) == (True, ["seen"])
        assert {call.query.get("sort") for call in github.calls} == {None, "updated"}, "built anew"
        assert not any(name.startswith(("Install", "Save")) for name in ran), ran
        assert "`hello` fired" in (folder / "summary.md").read_text()
        assert not (folder / "hacked").exists()


if __name__ == "__main__":
    if sys.argv[1] == "--as-workflow":
        print(json.dumps(as_workflow(), indent=2))
    else:
        asyncio.run(main(Path(sys.argv[1])))
