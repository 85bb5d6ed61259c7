"""Run the steps of action.yml as a runner would, for an issue whose title is a shell command."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import yaml

from bot.model import RULES_PATH
from bot.sandbox import GitHub, serving

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
RULES = "rules: [{id: hello, on: open, then: {reply: 'About {{ title }}', label: seen}}]"


def as_workflow():
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    return {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}


def expanded(text, context):
    return re.sub(r"\$\{\{ *(\S+) *\}\}", lambda found: context[found[1]], text)


async def main(folder):
    async with serving(GitHub()) as github:
        github.hooks.held = True
        repo = github.create_repo("acme/tool")
        github.push(repo, {RULES_PATH: RULES})
        issue = github.open_issue(repo, "ada", "$(touch hacked)")
        (folder / "event.json").write_bytes(github.hooks.take()[-1].body)
        variables = github.workflow_environment(repo)
        context = {"github.token": variables.pop("GITHUB_TOKEN")}
        for name, described in ACTION["inputs"].items():
            context[f"inputs.{name}"] = expanded(described["default"], context)
        variables |= {
            "GITHUB_EVENT_NAME": "issues",
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
            "GITHUB_ACTION_PATH": str(ROOT),
            "RUNNER_TEMP": str(folder),
        }
        for step in ACTION["runs"]["steps"]:
            own = {name: expanded(value, context) for name, value in step.get("env", {}).items()}
            command = "bash", "-eo", "pipefail", "-c", expanded(step["run"], context)
            process = await asyncio.create_subprocess_exec(
                *command, cwd=folder, env=os.environ | variables | own
            )
            assert await process.wait() == 0, step["name"]
        assert (len(github.replies(issue)), issue.labels) == (1, ["seen"])
        assert "`hello` fired" in (folder / "summary.md").read_text()
        assert not (folder / "hacked").exists()


if __name__ == "__main__":
    if sys.argv[1] == "--as-workflow":
        print(json.dumps(as_workflow(), indent=2))
    else:
        asyncio.run(main(Path(sys.argv[1])))
