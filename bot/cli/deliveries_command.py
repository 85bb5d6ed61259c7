"""`followup deliveries`"""

import asyncio
from contextlib import closing
from datetime import UTC, datetime
from typing import Annotated

import typer

from bot.cli import Failure
from bot.cli.configuration import EnvFile, environment, explaining_setup_faults
from bot.cli.terminal import line
from bot.store import activity, queue
from bot.store.database import Database


def run(
    retry: Annotated[
        list[str] | None, typer.Option(metavar="DELIVERY", help="Queue this one again.")
    ] = None,
    retry_all: Annotated[bool, typer.Option("--retry-all", help="Queue them all again.")] = False,
    dismiss: Annotated[
        list[str] | None, typer.Option(metavar="DELIVERY", help="Give this one up for good.")
    ] = None,
    env_file: EnvFile = None,
) -> None:
    """List the events that failed, with the cause, or retry or dismiss them."""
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
        if unknown := {*(retry or ()), *(dismiss or ())} - set(handled):
            raise Failure(f"Not among the failed deliveries: {', '.join(sorted(unknown))}")
        if not (dismiss or retry or retry_all):
            _list(asyncio.run(database.run(activity.recent, outcome="failed", limit=1000)))


def _list(entries: list[activity.Entry]) -> None:
    for entry in entries:
        received = datetime.fromtimestamp(entry.received, UTC)
        thread = f"{entry.repository}#{entry.number}"
        line(f"{entry.delivery}  {received:%Y-%m-%d %H:%M}Z  {thread}  {entry.kind}", "bold")
        line(f"    {entry.report.error}")
    advice = "Retry with --retry DELIVERY or --retry-all, or give one up with --dismiss DELIVERY."
    line(advice if entries else "No event has failed.")
