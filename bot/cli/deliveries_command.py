"""`followup deliveries`"""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import click

from bot.cli import Failure
from bot.cli.configuration import environment, explaining_setup_faults
from bot.cli.options import env_file_option
from bot.cli.terminal import line
from bot.runner.remedies import remedy
from bot.store import activity, queue
from bot.store.database import Database


@click.command()
@click.option("--retry", metavar="DELIVERY", multiple=True, help="Queue this one again.")
@click.option("--retry-all", is_flag=True, help="Queue them all again.")
@click.option("--dismiss", metavar="DELIVERY", multiple=True, help="Give this one up for good.")
@env_file_option
def run(
    retry: Sequence[str], retry_all: bool, dismiss: Sequence[str], env_file: Path | None
) -> None:
    """List the events that failed, or retry or dismiss them."""
    url = environment(env_file).database_url
    with explaining_setup_faults(), closing(Database(url, create=False)) as database:
        handled: list[str] = []
        if dismiss:
            handled += asyncio.run(database.run(queue.dismiss, dismiss))
            line(f"Dismissed: {len(handled)}.")
        if retry or retry_all:
            queued = asyncio.run(
                database.run(queue.retry, database.now(), None if retry_all else retry)
            )
            line(f"Queued again: {len(queued)}. The service takes them up from where they failed.")
            handled += queued
        if unknown := {*retry, *dismiss} - set(handled):
            raise Failure(f"Not among the failed deliveries: {', '.join(sorted(unknown))}")
        if not (dismiss or retry or retry_all):
            _list(asyncio.run(database.run(activity.recent, outcome="failed", limit=1000)))


def _list(entries: list[activity.Entry]) -> None:
    for entry in entries:
        received = datetime.fromtimestamp(entry.received, UTC)
        thread = f"{entry.repository}#{entry.number}"
        line(f"{entry.delivery}  {received:%Y-%m-%d %H:%M}Z  {thread}  {entry.kind}", "bold")
        line(f"    {entry.report.error}")
        line(f"    {remedy(entry.report.error)}", "dim")
    advice = "Retry with --retry DELIVERY or --retry-all, or give one up with --dismiss DELIVERY."
    line(advice if entries else "No event has failed.")
