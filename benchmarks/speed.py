"""Run Probot and `followup serve` in turn under the same load, and compare their medians."""

import argparse
import asyncio
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import load
from benchmarks.processes import Server

EVENTS = 3_000
ROUNDS = ("first", "second")  # by the second, Node has compiled its hot code
COLUMNS = ("events/s", "p99 ms", "RSS MB", "calls/reply")


async def once(command, traffic, rules, node_modules):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.yaml").write_text(rules)
        (folder / "node_modules").symlink_to(node_modules.resolve())
        shutil.copy(Path(__file__).with_name("probot.mjs"), folder)
        async with load.light_api() as api:
            variables = load.variables(traffic, api) | {"LOG_LEVEL": "warn"}
            async with Server(variables, folder / "log", command) as server:
                # The events happen once the server runs, as they would on GitHub.
                batches = [traffic.requests(EVENTS) for _ in ROUNDS]
                return [await one_round(server, api, batch) for batch in batches]


async def one_round(server, api, requests):
    api.calls.clear()
    rate, p99 = await load.measure(server, api, requests)
    assert api.calls["POST comments"] == api.labels == EVENTS // 10, api.calls
    return rate, p99, server.megabytes(), api.calls.total() / api.labels


def show(name, row):
    print(f"{name:20}", *(f"{value:12.2f}" for value in row))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="JSON Lines of threads with real comments")
    parser.add_argument("--node-modules", type=Path, required=True, help="where Probot is")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--opened", action="store_true", help="send new issues, not comments")
    options = parser.parse_args()
    comments = load.real_comments(options.export)
    patterns = load.patterns(comments, 100)
    commands = {
        "Probot": ["node", "probot.mjs"],
        "Followup": [sys.executable, "-m", "bot", "serve"],
    }
    rules, rows = load.rules_file(patterns), defaultdict(list)
    print(" " * 20, *(f"{column:>12}" for column in COLUMNS))
    for _ in range(options.runs):
        for name, command in commands.items():
            traffic = load.Traffic(comments, patterns.values(), opened=options.opened)
            results = await once(command, traffic, rules, options.node_modules)
            for which, row in zip(ROUNDS, results, strict=True):
                rows[name, which].append(row)
                show(f"{name}, {which}", row)
    for which in ROUNDS:
        print(f"Medians of the {which} {EVENTS:,} events")
        medians = [
            list(map(statistics.median, zip(*rows[name, which], strict=True))) for name in commands
        ]
        for name, row in zip(commands, medians, strict=True):
            show(name, row)
        show("Ratio", [ours / theirs for theirs, ours in zip(*medians, strict=True)])


if __name__ == "__main__":
    asyncio.run(main())
