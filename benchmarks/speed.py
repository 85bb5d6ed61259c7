"""Run Probot and `followup serve` in turn under the same load, and compare their medians."""

import argparse
import asyncio
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import load
from benchmarks.processes import Server

EVENTS = 3_000
WARM_UP = 1_000  # for Node's compiler, and for both to fetch a token
COLUMNS = ("events/s", "p99 ms", "RSS MB", "calls/reply")


async def once(command, traffic, rules, requests, node_modules):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.yaml").write_text(rules)
        (folder / "node_modules").symlink_to(node_modules.resolve())
        shutil.copy(Path(__file__).with_name("probot.mjs"), folder)
        async with load.light_api() as api:
            variables = load.variables(traffic, api) | {"LOG_LEVEL": "warn"}
            async with Server(variables, folder / "log", command) as server:
                await load.measure(server, api, requests[:WARM_UP])
                api.calls.clear()
                rate, p99 = await load.measure(server, api, requests[WARM_UP:])
                assert api.calls["POST comments"] == api.labels == EVENTS // 10, api.calls
                return rate, p99, server.megabytes(), api.calls.total() / api.labels


def show(name, row):
    print(f"{name:10}", *(f"{value:12.2f}" for value in row))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="JSON Lines of threads with real comments")
    parser.add_argument("--node-modules", type=Path, required=True, help="where Probot is")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    comments = load.real_comments(options.export)
    patterns = load.patterns(comments, 100)
    traffic = load.Traffic(comments, patterns.values())
    requests = traffic.requests(WARM_UP + EVENTS)
    print(f"Requests average {statistics.mean(map(len, requests)) / 1000:.1f} KB.")
    commands = {
        "Probot": ["node", "probot.mjs"],
        "Followup": [sys.executable, "-m", "bot", "serve"],
    }
    rows = {name: [] for name in commands}
    print(" " * 10, *(f"{column:>12}" for column in COLUMNS))
    for _ in range(options.runs):
        for name, command in commands.items():
            rules = load.rules_file(patterns)
            rows[name].append(await once(command, traffic, rules, requests, options.node_modules))
            show(name, rows[name][-1])
    print("Medians")
    medians = {name: list(map(statistics.median, zip(*rows[name], strict=True))) for name in rows}
    for name, row in medians.items():
        show(name, row)
    show("Ratio", [ours / theirs for theirs, ours in zip(*medians.values(), strict=True)])


if __name__ == "__main__":
    asyncio.run(main())
