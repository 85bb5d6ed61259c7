"""Load the service with a slow API, with hard comments, with a full ledger, and for long."""

import argparse
import asyncio
import json
import statistics
import tempfile
from contextlib import asynccontextmanager, closing
from pathlib import Path

from benchmarks import load, planning
from benchmarks.processes import Server
from bot.reading.facts import BUILT_IN
from bot.store.database import Database
from bot.store.schema import threads


@asynccontextmanager
async def service(traffic, rules, ledger_rows=0):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.yaml").write_text(rules)
        with closing(Database(f"sqlite:///{folder / 'followup.db'}")) as database:
            await database.run(fill_ledger, ledger_rows)
        async with (
            load.light_api() as api,
            Server(load.variables(traffic, api), folder / "log") as server,
        ):
            await load.send(server.port, traffic.requests(10))
            await asyncio.sleep(1)
            yield server, api


def fill_ledger(connection, rows):
    ledger = b'{"live":{"claims":["r1","r1@ben"],"comments":["0123456789abcdef01234567"]}}'
    row = {"installation": 1, "repository": "a/b", "ledger": ledger, "watching": False}
    for repository in range(1000, 1000 + rows // 10_000):
        places = ({"repository_id": repository, "number": 10**6 + n} for n in range(10_000))
        connection.execute(threads.insert(), [row | at | {"expires": 4e9} for at in places])


async def slow_api(traffic, rules):
    async with service(traffic, rules) as (server, api):
        api.latency = 2
        times = await load.send(server.port, traffic.requests(3000))
    print(f"While the API takes 2 s a call: p99 {load.p99(times):.0f} ms to acknowledge")


async def hard_comments(traffic):
    """Ordinary comments keep coming until every fact has been read from each hard one."""
    rule = {"contains": planning.TRIGGER, "in": "raw", "missing": [*BUILT_IN, "mxnet"]}
    rules = {
        "facts": {"mxnet": {"version_of": "mxnet"}},
        "rules": [{"id": "read-all", "when": rule, "then": {"label": "read"}}],
    }
    async with service(traffic, json.dumps(rules)) as (server, api), asyncio.timeout(120):
        hard = [traffic.request(planning.hard_comment(unit)) for unit in planning.HARD.values()]
        await load.send(server.port, hard, connections=4)
        times = []
        while api.labels < len(hard):
            times += await load.send(server.port, traffic.requests(40), connections=4, pause=0.02)
    print(
        f"While worst-case comments are planned: median {statistics.median(times) * 1000:.0f} ms, "
        f"p99 {load.p99(times):.0f} ms to acknowledge"
    )


async def full_ledger(traffic, rules):
    for rows in (0, 1_000_000):
        async with service(traffic, rules, rows) as (server, api):
            rates = [(await load.measure(server, api, traffic.requests(3000)))[0] for _ in range(5)]
        print(f"With {rows:,} ledger rows: {statistics.median(rates):,.0f} events a second")


async def long_run(traffic, rules):
    async with service(traffic, rules) as (server, api):
        for done in range(10_000, 100_001, 10_000):
            await load.measure(server, api, traffic.requests(10_000))
            print(f"After {done:7,} events: {server.megabytes():.1f} MB")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="JSON Lines of threads with real comments")
    comments = load.real_comments(parser.parse_args().export)
    patterns = load.patterns(comments, 100)
    traffic, rules = load.Traffic(comments, patterns.values()), load.rules_file(patterns)
    await slow_api(traffic, rules)
    await hard_comments(traffic)
    await full_ledger(traffic, rules)
    await long_run(traffic, rules)


if __name__ == "__main__":
    asyncio.run(main())
