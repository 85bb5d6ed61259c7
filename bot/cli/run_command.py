"""`followup run`"""

import asyncio
import os
from functools import partial
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.configuration import environment, explaining_setup_faults
from bot.cli.options import PATH
from bot.environment import Environment
from bot.github.session import open_session
from bot.github.transport import Server
from bot.model import RULES_PATH
from bot.workflow.job import Job
from bot.workflow.one_pass import Results, run_job
from bot.workflow.summary import summary


@click.command()
@click.option(
    "--rules", type=PATH, help=f"The rules file, if not {RULES_PATH} on the default branch."
)
@click.option("--dry-run", is_flag=True, help="Send nothing.")
def run(rules: Path | None, dry_run: bool) -> None:
    """Handle one workflow event, or sweep for waits that are over. It needs no server."""
    with explaining_setup_faults():
        # In a workflow, a .env file could come from a pull request.
        variables = Environment() if "GITHUB_EVENT_NAME" in os.environ else environment()
        job = Job.read(variables, dry_run=dry_run)
        results = asyncio.run(_run(job, rules)) if job.event or job.is_sweep else Results()
    text = summary(job, results)
    click.echo(text, nl=False)
    if job.summary:
        with job.summary.open("a", encoding="utf-8") as file:
            file.write(text)
    if job.outputs and results.should_save_cache:
        with job.outputs.open("a", encoding="utf-8") as file:
            file.write("save-cache=true\n")
    if results.errors:
        raise Failure("\n".join(results.errors))


async def _run(job: Job, rules: Path | None) -> Results:
    async with open_session(job.api_url) as session:
        return await run_job(
            job, Server(session, job.api_url), rules, partial(click.echo, err=True)
        )
