"""`followup run`"""

import asyncio
import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import Failure
from bot.cli.configuration import environment, explaining_setup_faults
from bot.environment import Environment
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import RULES_PATH
from bot.workflow import job_rules
from bot.workflow.job import Job
from bot.workflow.one_pass import Pass, Results
from bot.workflow.summary import summary
from bot.workflow.token import WorkflowClient


def run(
    rules: Annotated[
        Path | None,
        typer.Option(help="The rules file.", show_default=f"{RULES_PATH} on the default branch"),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Send nothing.")] = False,
) -> None:
    """Handle one workflow event, or sweep for waits that are over. It needs no server."""
    with explaining_setup_faults():
        # In a workflow, a .env file could come from a pull request.
        variables = Environment() if "GITHUB_EVENT_NAME" in os.environ else environment()
        job = Job.read(variables, dry_run=dry_run)
        results = asyncio.run(_run(job, rules)) if job.event or job.is_sweep else Results()
    text = summary(job, results)
    typer.echo(text, nl=False)
    if job.summary:
        with job.summary.open("a", encoding="utf-8") as file:
            file.write(text)
    if results.errors:
        raise Failure("\n".join(results.errors))


async def _run(job: Job, rules: Path | None) -> Results:
    async with open_session(job.api_url) as session:
        tell = partial(typer.echo, err=True)
        client = WorkflowClient(Server(session, job.api_url), job.token, job.former_login, tell)
        return await Pass(job, client, await job_rules.load(job, client, rules)).run()
