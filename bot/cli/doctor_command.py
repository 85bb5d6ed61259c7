"""`followup doctor`"""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.configuration import environment, explaining_setup_faults, rules_files
from bot.cli.options import env_file_option, parents_option, rules_option
from bot.cli.terminal import line, plain
from bot.endpoint import Endpoint
from bot.environment import Environment, SettingsError
from bot.github.auth import App
from bot.github.client import Client
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import RULES_PATH
from bot.model.errors import GitHubError
from bot.onboarding import workflow_check, workflow_file
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.workflow_needs import needs_of
from bot.onboarding.workflows import Step
from bot.replay.review import review
from bot.rules import RulesError, RuleSet
from bot.rules.ruleset import NO_RULES
from bot.service import self_test
from bot.service.check_result import CheckResult
from bot.service.diagnosis import diagnose
from bot.service.model_diagnosis import diagnose_model
from bot.service.settings import Settings
from bot.workflow.token import WorkflowClient

_STYLES = {"ok": "green", "warning": "yellow", "FAULT": "bold red"}


@click.command()
@rules_option
@env_file_option
@parents_option
@click.option(
    "--try", "trial", metavar="OWNER/REPO", default="", help="Try each kind of write in an issue."
)
@click.option("--yes", is_flag=True, help="Do not ask before that.")
def run(
    rules: Path | None, env_file: Path | None, parents: Sequence[Path], trial: str, yes: bool
) -> None:
    """Check the App against GitHub, or a checkout's workflow against its rules."""
    env = environment(env_file, rules)
    with explaining_setup_faults():
        results = _trial(env, trial, yes) if trial else _checks(env, rules, parents)
        sys.exit(asyncio.run(_report(results)))


async def _report(results: AsyncIterator[CheckResult]) -> int:
    status = 0
    async for result in results:
        line(plain(f"{result.level:8}", _STYLES[result.level]) + plain(result.text))
        if result.fix:
            line(f"        Fix: {result.fix}")
        status |= result.level == "FAULT"
    return status


async def _checks(
    env: Environment, given: Path | None, parents: Sequence[Path]
) -> AsyncIterator[CheckResult]:
    """A workflow is looked for beside the rules, or else in this folder."""
    is_in_checkout = given is not None and given.match(RULES_PATH)
    root = given.parents[1] if given and is_in_checkout else Path()
    try:
        steps = workflow_file.followup_steps(root)
    except Unusable as error:
        raise Failure(str(error)) from None
    has_app = bool(env.get("GITHUB_APP_ID"))
    if has_app:
        async for result in diagnose(Settings.read(env)):
            yield result
    if steps or not has_app:
        result, rules = _rules(root / RULES_PATH if steps else env.rules, parents)
        yield result
        for result in _workflow(steps, rules) if steps and rules else ():
            yield result
        if not has_app:
            yield await diagnose_model(Endpoint.read(env), rules or NO_RULES)
    if not (has_app or steps):
        line("No step in .github/workflows here uses Followup, so this checks the App.")
        Settings.read(env)  # which says what the App lacks


def _rules(path: Path, parents: Sequence[Path]) -> tuple[CheckResult, RuleSet | None]:
    try:
        found = review(rules_files(path, parents))
        if found.faults:
            raise RulesError(found.faults)
    except RulesError as error:
        return CheckResult("FAULT", str(error), "fix the rules until `followup check` passes"), None
    return CheckResult("ok", f"{path}: {found.summary}"), found.rules


def _workflow(steps: list[Step], rules: RuleSet) -> Iterator[CheckResult]:
    name = " and ".join(dict.fromkeys(step.file for step in steps))
    problems = list(workflow_check.problems(steps, needs_of(rules)))
    for text, fix, is_fault in problems:
        yield CheckResult("FAULT" if is_fault else "warning", f"{name} {text}", fix)
    if not problems:
        yield CheckResult("ok", f"{name} has the events, permissions and schedule of its rules")


async def _trial(env: Environment, repository: str, is_agreed: bool) -> AsyncIterator[CheckResult]:
    if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", repository):
        raise click.BadParameter("give a repository, as OWNER/REPO", param_hint="--try")
    settings = Settings.read(env) if env.get("GITHUB_APP_ID") else None
    if not (settings or env.get("GITHUB_TOKEN")):
        raise SettingsError("set GITHUB_TOKEN, or the App's variables")
    line(self_test.PLAN.format(repository=repository))
    line(f"It uses {'the App' if settings else 'GITHUB_TOKEN'}, at {env.api_url}.")
    if not (is_agreed or click.confirm("Go on?")):
        raise Failure("Nothing was done.")
    statuses: list[int] = []
    async with open_session(env.api_url) as session:
        server = Server(session, env.api_url, on_call=lambda _, status: statuses.append(status))
        client: Client = WorkflowClient(server, env.get("GITHUB_TOKEN"), "", line)
        if settings:
            try:
                app = App(server, settings.app_id, settings.private_key)
                client = await app.installation_in(repository)
            except GitHubError as error:
                yield CheckResult("FAULT", str(error), f"install the App in {repository}")
                return
        async for result in self_test.SelfTest(client, repository, statuses).run():
            yield result
