"""Does the cost of an event grow with the backlog, or with the length of its thread?"""

import argparse
import asyncio
import json
import tempfile
import time
from contextlib import AsyncExitStack, closing
from pathlib import Path

import msgspec
import structlog

from benchmarks import processes
from bot.environment import Environment
from bot.github import wire
from bot.model import Comment, Event, Person, Repository, Thread
from bot.replay.backtest import Backtest
from bot.replay.history import History
from bot.rules import load_rules
from bot.sandbox import GitHub, serving
from bot.service.app import running
from bot.service.settings import Settings
from bot.store import intake
from bot.store.database import Database
from bot.store.schema import jobs

ROOT = Path(__file__).parents[1]
HANDLED = 2000
RULES = """
rules:
  - {id: ask, on: open, then: {ask: {for: [os, python], label: needs-info}}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news?}}
"""


async def service(stack, github, folder, url):
    (folder / "rules.yaml").write_text(RULES)
    own = {"FOLLOWUP_RULES": str(folder / "rules.yaml"), "DATABASE_URL": url}
    variables = github.environment() | own | {"PORT": "0", "FOLLOWUP_PACING": "off"}
    return await stack.enter_async_context(running(Settings.read(Environment(variables))))


async def backlog(url, size, threads, repositories):
    """The CPU time for each of the first events of a backlog. They match no rule."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = url or f"sqlite:///{folder / 'followup.db'}"
        github = await stack.enter_async_context(serving(GitHub()))
        repos = [github.create_repo(f"acme/r{n}") for n in range(repositories)]
        now, arrivals = time.time(), []
        for n in range(size):
            repo = repos[n % repositories]
            where = Repository(repo.id, repo.name, repo.installation), Thread(1 + n % threads)
            comment = Comment(n, Person("ben"), "Thanks.")
            event = Event(f"e{n}", "comment", *where, Person("ben"), now, comment)
            arrivals.append(intake.Arrival(event, event.key))
        with closing(Database(url)) as database:
            for start in range(0, size, 250):
                await database.run(intake.admit, arrivals[start : start + 250], now)
        context = (await service(stack, github, folder, url)).context
        quiet = context.metrics.events("quiet")._value
        samples = []
        for count in (200, 200 + HANDLED):  # the first ones also fetch the repositories' rules
            while quiet.get() < count:
                await asyncio.sleep(0.02)
            samples.append((time.process_time(), quiet.get()))
        await context.database.run(lambda connection: connection.execute(jobs.delete()))
        (cpu_before, done_before), (cpu, done) = samples
        return (cpu - cpu_before) / (done - done_before)


async def backlogs(new_database):
    for threads, repositories in ((50_000, 1), (10, 1), (50_000, 50)):
        costs = [
            min([await backlog(new_database(), size, threads, repositories) for _ in range(2)])
            for size in (3000, 50_000)
        ]
        shape = f"{'a thread each' if threads > 10 else '10 threads'}, {repositories} repositories"
        print(
            f"Backlog, {shape}: {costs[0] * 1e6:.0f} µs an event of 3,000, "
            f"{costs[1] * 1e6:.0f} µs of 50,000, {costs[1] / costs[0]:.2f} times"
        )


def replays():
    rules = load_rules((ROOT / "rules.yaml").read_text())
    for length in (1250, 2500, 5000, 10_000):
        post = {"user": {"login": "ada"}, "created_at": "2020-01-01T00:00:00Z"}
        issue = post | {"number": 1, "title": "Crash", "body": "Segmentation fault"}
        comments = [post | {"id": n + 1, "body": f"Still there, try {n}."} for n in range(length)]
        history = History.of(
            msgspec.json.decode(json.dumps(issue), type=wire.Issue),
            msgspec.json.decode(json.dumps(comments), type=list[wire.Comment]),
        )
        start = time.process_time()
        Backtest(rules, time.time()).add(history)
        each = (time.process_time() - start) / length
        print(f"Replay of {length:,} comments by the person asked: {each * 1000:.2f} ms each")


async def requests(length):
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = await stack.enter_async_context(serving(GitHub()))
        app = await service(stack, github, folder, f"sqlite:///{folder / 'followup.db'}")
        github.app.webhook_url = f"{app.url}/webhook"
        issue = github.open_issue(github.create_repo("acme/net"), "ada", "Crash")
        for _ in range(2):  # the App's own writes come back as webhooks
            await github.hooks.flush()
            await app.catch_up()
        for _ in range(length):
            github.comment(issue, "ben", "+1")
        github.hooks.take()
        github.calls.clear()
        github.comment(issue, "ada", "Ubuntu 24.04")
        await github.hooks.flush()
        await app.catch_up()
        print(f"An answer after {length:,} comments: {len(github.calls)} requests")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="only the backlog, on PostgreSQL")
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    if parser.parse_args().postgres:
        with processes.postgres() as server:
            await backlogs(server.new_database)
        return
    await backlogs(lambda: None)
    replays()
    for length in (50, 5000, 20_000):
        await requests(length)


if __name__ == "__main__":
    asyncio.run(main())
