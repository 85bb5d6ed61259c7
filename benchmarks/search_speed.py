"""The CPU time of building an index from an export, and of a search, at several sizes.

The export is repeated, under new numbers and dates, until it has each size.
"""

import argparse
import dataclasses
import statistics
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from msgspec.structs import replace

from bot.model.hits import Search
from bot.replay.exports import read_export
from bot.replay.past_index import PastIndex
from bot.search.index_file import opened
from bot.search.thread_search import similar_threads

SEARCHES = 100


def repeated(histories):
    span = histories[-1].thread.created - histories[0].thread.created + 1
    highest = max(history.thread.number for history in histories)
    for lap in count():
        for history in histories:
            thread, later = history.thread, lap * span
            yield dataclasses.replace(
                history,
                thread=replace(
                    thread, number=thread.number + lap * highest, created=thread.created + later
                ),
                comments=[replace(c, created=c.created + later) for c in history.comments],
            )


def build(path, histories, size):
    """Returns a search that comes after everything."""
    last = Search("", "", 10**9, next(islice(repeated(histories), size, None)).thread.created)
    with opened(path) as index:
        index.set_note("url", histories[0].repository_url)
        PastIndex(index, islice(repeated(histories), size)).before(last)
    return last


def read(export):
    with export.open("rb") as file:
        return sorted(read_export(file), key=lambda history: history.thread.created)


def measure(histories, size, path):
    start = time.process_time()
    last = build(path, histories, size)
    built, times = time.process_time() - start, []
    for history in histories[:: max(1, len(histories) // SEARCHES)]:
        search = replace(last, title=history.thread.title, body=history.thread.body)
        start = time.process_time()
        with opened(path) as index:
            similar_threads(index, search)
        times.append(1000 * (time.process_time() - start))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(
        f"{size:7,} threads: built in {built:.1f} s, {path.stat().st_size / 1e6:.0f} MB; "
        f"a search takes {median:.0f} ms, and 95% take up to {slow:.0f} ms"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="JSON Lines of threads")
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    start, histories = time.process_time(), read(options.export)
    print(f"Reading {len(histories):,} threads took {time.process_time() - start:.1f} s")
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(histories, size, Path(folder, "index.db"))
