"""`followup backtest`"""

import asyncio
import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import time
from typing import Any

import click

from bot.cli import Failure, backtest_output
from bot.cli.configuration import endpoint_in_use, environment, load
from bot.cli.export_file import histories_in, progress_bar, warn_of_missing_docs, with_progress
from bot.cli.model_calls import picker_with_answers
from bot.cli.options import PATH, docs_option, latest_option, parents_option, rules_option
from bot.cli.remote import api_url, reading
from bot.cli.terminal import err, line, visible
from bot.model import Repository
from bot.model.questions import NO_MODEL
from bot.replay import download
from bot.replay.differences import KINDS, Difference
from bot.replay.finders import archive_of
from bot.replay.replays import Replays
from bot.replay.report import HtmlReport
from bot.replay.simulation import REPOSITORY
from bot.rules import Rule
from bot.rules.faults import unknown


@click.command()
@click.argument("source")
@rules_option
@click.option("--against", type=PATH, help="Older rules to compare with.")
@click.option(
    "--only", "kinds", type=click.Choice(KINDS), multiple=True, help="Show only such differences."
)
@latest_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--rule", metavar="ID", default="", help="List each time that this rule fires.")
@click.option("--replies", is_flag=True, help="List every comment.")
@click.option("--labels", is_flag=True, help="Take each thread's labels as set when it was opened.")
@click.option("--html", type=PATH, help="Write a page to review it on.")
@click.option(
    "--limit", type=click.IntRange(1), default=2000, show_default=True, help="Threads to download."
)
@click.option("--refresh", is_flag=True, help="Download again.")
@click.option("--bot", "bots", multiple=True, help="A bot that the export shows as a person.")
@click.option(
    "--last", type=click.IntRange(1), metavar="N", help="Replay only the newest N threads."
)
@click.option(
    "--max-calls",
    type=click.IntRange(0),
    default=500,
    show_default=True,
    help="The most new calls to the language model.",
)
@docs_option
@parents_option
def run(
    source: str,
    rules: Path | None,
    against: Path | None,
    kinds: Sequence[str],
    latest: str,
    as_json: bool,
    rule: str,
    replies: bool,
    labels: bool,
    html: Path | None,
    limit: int,
    refresh: bool,
    bots: Sequence[str],
    last: int | None,
    max_calls: int,
    docs: Path | None,
    parents: Sequence[Path],
) -> None:
    """Replay history through the rules. Nothing is written to GitHub.

    SOURCE is an export file, - for one from a pipe, or OWNER/REPO.
    """
    kinds = _checked(source, against, kinds)
    remote = not Path(source).exists() and _is_repository(source)
    repository = Repository(0, source) if remote else REPOSITORY
    new, old = load(rules, parents), load(against, parents) if against else None
    active = [found.id for found in new.rules.values() if found.mode != "off"]
    if rule and rule not in active:
        raise Failure(unknown("rule", rule, active))
    compared = [new, old] if old else [new]
    endpoint = endpoint_in_use() if any(each.model_rules for each in compared) else None
    searching = [r for each in compared for r in each.searching_rules(has_model=bool(endpoint))]
    if not docs and any(map(_may_search_docs_unasked, searching)):
        err.print("No docs are searched; name a checkout with --docs.")
    warn_of_missing_docs(new, docs)
    hits: list[dict[str, Any]] = []
    comments: list[dict[str, Any]] = []
    export = _downloaded(source, limit, refresh) if remote else Path(source)
    with (
        histories_in(export, source, bots) as histories,
        archive_of(histories, docs) as archive,
        tempfile.TemporaryFile("w+", encoding="utf-8") as spool,
    ):
        replays = Replays(histories, archive, repository, last, searching, labels, latest)
        picker = (
            picker_with_answers(endpoint, replays, compared, max_calls) if endpoint else NO_MODEL
        )
        test, before = replays.backtest_of(new), old and replays.backtest_of(old)
        change = Difference(before, test) if before else None
        report = HtmlReport(spool, test, rule, kinds)
        for history in with_progress(replays.in_order(), "Replaying", replays.count):
            advisers = replays.advisers(history, picker)
            firings = test.add(history, advisers)
            if change and (difference := change.add(history, firings, advisers)) and html:
                report.add_difference(difference)
            for position, firing in enumerate(firings):
                if rule in firing.excerpts:
                    hits.append(backtest_output.hit_as_json(firing, rule))
                if html:
                    report.add(history, firing, firings[:position])
                if replies and firing.plan.reply and (not rule or rule in firing.excerpts):
                    comments.append(backtest_output.comment_as_json(firing))
        if html:
            report.write(html, source, change)
            err.print(f"Wrote {html}")
    if remote and len(histories) == limit:
        err.print(f"These are the newest {limit:,} threads; --limit takes more.")
    if as_json:
        listed = ({"hits": hits} if rule else {}) | ({"comments": comments} if replies else {})
        click.echo(json.dumps(backtest_output.as_json(test, change, kinds) | listed))
    else:
        for comment in comments:
            line(f"#{comment['number']} {comment['on']}: {', '.join(comment['rules'])}", "bold")
            line(visible(comment["text"]) + "\n")
        backtest_output.show(test, change, kinds, rule, hits)


def _checked(source: str, against: Path | None, kinds: Sequence[str]) -> list[str]:
    """Returns the kinds of difference to show."""
    if "://" in source:
        raise Failure(f"{source}: name a repository as OWNER/REPO")
    if kinds and not against:
        raise click.UsageError("--only picks among the differences that --against finds")
    return [kind for kind in KINDS if kind in (kinds or KINDS)]


def _may_search_docs_unasked(rule: Rule) -> bool:
    return ("similar_docs" in rule.shown_hits or rule.points) and not rule.condition.has_command


def _is_repository(source: str) -> bool:
    is_file_name = source.endswith((".json", ".jsonl"))
    return not is_file_name and re.fullmatch(r"[\w-]+/[\w.-]+", source) is not None


def _downloaded(repository: str, limit: int, refresh: bool) -> Path:
    file = download.cache_file(environment().cache, api_url(), repository, limit)
    if download.is_fresh(file, time()) and not refresh:
        err.print("Using the download from within the last day; --refresh renews it.")
        return file
    if not environment().get("GITHUB_TOKEN"):
        raise Failure(f"There is no file {repository}. To read that repository, set GITHUB_TOKEN.")

    async def fetch() -> None:
        async with reading(repository) as reads:
            await download.download(reads, limit, file, lambda: progress.advance(task))

    with progress_bar() as progress:
        task = progress.add_task("Downloading", total=limit)
        asyncio.run(fetch())
    return file
