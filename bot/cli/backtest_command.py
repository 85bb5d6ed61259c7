"""`followup backtest`"""

import asyncio
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import time
from typing import Annotated, Any

import typer
from rich.progress import Progress

from bot.cli import Failure, backtest_output
from bot.cli.configuration import Parents, RulesOption, environment, load
from bot.cli.remote import api_url, reading
from bot.cli.terminal import err, line, visible
from bot.model import Repository
from bot.replay import download
from bot.replay.backtest import Backtest
from bot.replay.differences import Difference
from bot.replay.exports import read_export
from bot.replay.history import History
from bot.replay.json_records import ExportError
from bot.replay.report import HtmlReport
from bot.replay.simulation import REPOSITORY
from bot.replay.stored_histories import StoredHistories
from bot.rules.faults import unknown


def run(
    source: Annotated[str, typer.Argument(help="An export file, - for a pipe, or owner/repo.")],
    rules: RulesOption = None,
    against: Annotated[Path | None, typer.Option(help="Older rules to compare with.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    rule: Annotated[str, typer.Option(help="List each time that this rule fires.")] = "",
    replies: Annotated[bool, typer.Option("--replies", help="List every comment.")] = False,
    labels: Annotated[
        bool, typer.Option("--labels", help="Take each thread's labels as set when it was opened.")
    ] = False,
    html: Annotated[Path | None, typer.Option(help="Write a page to review it on.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many threads to download.")] = 2000,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download again.")] = False,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="LOGIN", help="A bot that the export shows as a person."),
    ] = None,
    parents: Parents = None,
) -> None:
    """Replay history through the rules. Nothing is written to GitHub."""
    if "://" in source:
        raise Failure(f"{source}: name a repository as OWNER/REPO")
    remote = not Path(source).exists() and _is_repository(source)
    repository = Repository(0, source) if remote else REPOSITORY
    new, old = load(rules, parents), load(against, parents) if against else None
    active = [found.id for found in new.rules.values() if found.mode != "off"]
    if rule and rule not in active:
        raise Failure(unknown("rule", rule, active))
    hits: list[dict[str, Any]] = []
    comments: list[dict[str, Any]] = []
    export = _downloaded(source, limit, refresh) if remote else Path(source)
    with (
        tempfile.TemporaryFile() as stored,
        tempfile.TemporaryFile("w+", encoding="utf-8") as spool,
    ):
        histories = StoredHistories(stored)
        _read(export, source, bots or [], histories)
        regulars = histories.regulars
        test = Backtest(new, time(), repository, regulars, with_labels=labels)
        before = old and Backtest(old, time(), repository, regulars, with_labels=labels)
        change = Difference(before, test) if before else None
        report = HtmlReport(spool, test)
        for history in _with_progress(histories, "Replaying"):
            firings = test.add(history)
            if change and (difference := change.add(history, firings)) and html:
                report.add_difference(difference)
            for position, firing in enumerate(firings):
                if rule in firing.excerpts:
                    hits.append(backtest_output.hit_as_json(firing, rule))
                if html and (not rule or rule in firing.excerpts):
                    report.add(history, firing, firings[:position])
                if replies and firing.plan.reply and (not rule or rule in firing.excerpts):
                    comments.append(backtest_output.comment_as_json(firing))
        if html:
            report.write(html, source, change)
            err.print(f"Wrote {html}")
    if remote and test.threads == limit:
        err.print(f"These are the newest {limit:,} threads; --limit takes more.")
    if as_json:
        listed = ({"hits": hits} if rule else {}) | ({"comments": comments} if replies else {})
        typer.echo(json.dumps(backtest_output.as_json(test, change) | listed))
    else:
        for comment in comments:
            line(f"#{comment['number']} {comment['on']}: {', '.join(comment['rules'])}", "bold")
            line(visible(comment["text"]) + "\n")
        backtest_output.show(test, change, hits if rule else None)


def _is_repository(source: str) -> bool:
    is_file_name = source.endswith((".json", ".jsonl"))
    return not is_file_name and re.fullmatch(r"[\w-]+/[\w.-]+", source) is not None


def _progress() -> Progress:
    return Progress(console=err, transient=True, disable=not err.is_terminal)


def _downloaded(repository: str, limit: int, refresh: bool) -> Path:
    file = download.cache_file(api_url(), repository, limit)
    if download.is_fresh(file, time()) and not refresh:
        err.print("Using the download from within the last day; --refresh renews it.")
        return file
    if not environment().get("GITHUB_TOKEN"):
        raise Failure(f"There is no file {repository}. To read that repository, set GITHUB_TOKEN.")

    async def fetch() -> None:
        async with reading(repository) as reads:
            await download.download(reads, limit, file, lambda: progress.advance(task))

    with _progress() as progress:
        task = progress.add_task("Downloading", total=limit)
        asyncio.run(fetch())
    return file


def _read(export: Path, name: str, bots: list[str], histories: StoredHistories) -> None:
    with os.fdopen(sys.stdin.fileno(), "rb") if name == "-" else export.open("rb") as file:
        if not file.peek(1):
            raise Failure(f"{name}: there is nothing in it to replay")
        try:
            for history in _with_progress(read_export(file, bots), "Reading"):
                histories.add(history)
        except ExportError as error:
            raise Failure(f"{name}: {error}") from None


def _with_progress(histories: Iterable[History], doing: str) -> Iterator[History]:
    with _progress() as progress:
        yield from progress.track(histories, description=doing)
