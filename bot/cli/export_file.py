"""Read the export and the checkout that a command is given, and show progress."""

import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.progress import Progress

from bot.cli import Failure
from bot.cli.terminal import err, plain
from bot.replay.exports import read_export
from bot.replay.history import History
from bot.replay.json_records import ExportError
from bot.replay.past_index import docs_in
from bot.replay.stored_histories import StoredHistories
from bot.rules import RuleSet
from bot.search.docs_site import Site


@contextmanager
def histories_in(
    export: Path | None, name: str = "", bots: Sequence[str] = ()
) -> Iterator[StoredHistories]:
    """`name` is the export as the user gave it. Without an export, there are no threads."""
    with tempfile.TemporaryFile() as stored:
        histories = StoredHistories(stored)
        if export:
            _read(export, name or str(export), bots, histories)
        yield histories


def _read(export: Path, name: str, bots: Sequence[str], histories: StoredHistories) -> None:
    with os.fdopen(sys.stdin.fileno(), "rb") if name == "-" else export.open("rb") as file:
        if not file.peek(1):
            raise Failure(f"{name}: there is nothing in it to replay")
        try:
            for history in with_progress(read_export(file, bots), "Reading"):
                histories.add(history)
        except ExportError as error:
            raise Failure(f"{name}: {error}") from None


def progress_bar() -> Progress:
    return Progress(console=err, transient=True, disable=not err.is_terminal)


def with_progress(
    histories: Iterable[History], doing: str, total: int | None = None
) -> Iterator[History]:
    with progress_bar() as progress:
        yield from progress.track(histories, total, description=doing)


def warn_of_missing_docs(rules: RuleSet, checkout: Path | None) -> None:
    if not checkout:
        return
    for roots in [[root] for root in rules.docs] or [[]]:
        if not any(docs_in(checkout, Site(roots))):
            place = repr(roots[0].path) if roots else "a README, docs/ or doc/"
            fix = "--docs takes the top folder of the checkout, and `docs` paths below it"
            err.print(plain(f"{checkout} has no Markdown or reStructuredText in {place}; {fix}."))
