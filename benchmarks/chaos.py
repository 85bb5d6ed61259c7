"""Send duplicated, reordered events while writes fail and the service is killed; then count.

An event is lost if it was acknowledged yet its reply or label never came. A comment is doubled if
one event, or a once-per-thread rule, has two. Every fourth thread is a discussion.
"""

import argparse
import asyncio
import json
import math
import random
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack, ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.processes import Server, postgres
from bot.sandbox import Fault, GitHub, serving
from bot.store import queue, thread_records
from bot.store.database import Database

RULES = """
rules:
  - id: echo
    once: event
    when: {regex: 'echo (?P<serial>\\d+)', kind: [issue, discussion]}
    then: {reply: "Echo {{ match.serial }}.", label: echoed}
  - id: hint
    when: {words: hint, kind: [issue, discussion]}
    then: {reply: Hint., label: hinted}
"""
WITHOUT_MARKERS = (
    "from bot.runner import checking; checking.find_reply = lambda *_: None;"
    "from bot.cli import main; main()"
)
WRITES = "POST /repos/|POST /graphql/Add"
LAG = 0.5  # seconds


@dataclass
class Result:
    deliveries: int
    replies: int
    faults: int
    lost: int
    doubled: int


def script(github, events, chance):
    """Write the comments, and return what each thread should end up with."""
    repos = [github.create_repo(f"owner{n}/repo") for n in range(4)]
    expected = {}
    for serial in range(events):
        if serial % 8 == 0:
            category = "" if serial % 32 else "Q&A"
            issue = github.open_issue(chance.choice(repos), "ada", "A report", category=category)
            expected[issue] = set()
            continue
        text = chance.choice([f"echo {serial}", f"echo {serial} hint", "hint", "Thanks", "+1"])
        github.comment(issue, "ben", text)
        expected[issue] |= {f"Echo {serial}."} if "echo" in text else set()
        expected[issue] |= {"Hint."} if "hint" in text else set()
    return expected


def count(github, expected):
    lost = doubled = 0
    for issue, wanted in expected.items():
        said = Counter(re.findall(r"Echo \d+\.|Hint\.", "".join(github.replies(issue))))
        labels = {"hinted" if text == "Hint." else "echoed" for text in wanted}
        lost += len(wanted - said.keys()) + len(labels - set(issue.labels))
        doubled += said.total() - len(said)
    return lost, doubled


def start_lag(github, webhook):
    """The posts were written in advance. The API learns of each a while after its first webhook."""
    payload = json.loads(webhook.body)
    number = (payload.get("issue") or payload["discussion"])["number"]
    issue = github.repos[payload["repository"]["full_name"]].issues[number]
    post = github.comments[payload["comment"]["id"]] if "comment" in payload else issue
    post.known_from = time.time() + LAG


async def deliver(github, webhooks, unsent, servers, chance, pause):
    """Like an operator who redelivers until each event is acknowledged."""
    while webhooks:
        webhook = webhooks.pop()
        if webhook.guid in unsent:
            unsent.remove(webhook.guid)
            start_lag(github, webhook)
        for _ in range(600):
            if await github.hooks.send(webhook, f"{chance.choice(servers).url}/webhook") == 202:
                break
            await asyncio.sleep(0.1)
        else:
            raise TimeoutError("a webhook was never acknowledged")
        await asyncio.sleep(pause)


async def wreck(servers, kills, chance, restart_database):
    for kill in range(kills):
        await asyncio.sleep(chance.uniform(0.3, 1.5))
        victim = chance.choice(servers)
        victim.kill()
        await victim.start()
        if restart_database and kill == kills // 2:
            await asyncio.to_thread(restart_database)


async def drained(url, seconds=900):
    deadline = time.monotonic() + seconds
    with closing(Database(url)) as database:
        while (await database.run(queue.backlog)).waiting and time.monotonic() < deadline:
            await asyncio.sleep(0.5)


async def run(folder, url, *, events, kills, replicas=1, seed=1, markers=True, restart=None):
    chance = random.Random(seed)
    (folder / "rules.yaml").write_text(RULES)
    async with serving(GitHub()) as github, AsyncExitStack() as stack:
        github.hooks.held = True
        with closing(Database(url)) as database:  # as if the App had been installed before
            await database.run(thread_records.kept_since, time.time())
        expected = script(github, events, chance)
        webhooks = github.hooks.take()
        webhooks += chance.sample(webhooks, events // 5)
        order = {n: n + chance.uniform(0, 200) for n in range(len(webhooks))}
        webhooks = [webhooks[n] for n in sorted(order, key=order.get)]
        deliveries, unsent = len(webhooks), {webhook.guid for webhook in webhooks}
        github.faults.random.seed(seed)
        faults = [
            Fault(kind, WRITES, lands=lands, times=10**9, chance=1 - 0.8**0.25)
            for kind in ("status", "drop")
            for lands in (False, True)
        ]
        faults += [  # these have status 200
            Fault(kind, "POST /graphql/Add", lands=lands, seconds=1, times=10**9, chance=0.03)
            for kind, lands in [("timeout", True), ("timeout", False), ("primary", False)]
        ]
        github.faults.add(*faults, Fault("late", WRITES, seconds=0.5, times=math.inf, chance=0.1))
        variables = {"DATABASE_URL": url, "FOLLOWUP_PACING": "off", "FOLLOWUP_SETTLE_SECONDS": "1"}
        program = ("-m", "bot") if markers else ("-c", WITHOUT_MARKERS)
        command = (sys.executable, *program, "serve")
        servers = [
            Server(github.environment() | variables, folder / f"log{n}", command)
            for n in range(replicas)
        ]
        await asyncio.gather(*map(stack.enter_async_context, servers))
        pause = 8 * kills / deliveries  # spreads the load over the kills
        senders = [deliver(github, webhooks, unsent, servers, chance, pause) for _ in range(8)]
        await asyncio.gather(*senders, wreck(servers, kills, chance, restart))
        await drained(url)
        replies = sum(len(github.replies(issue)) for issue in expected)
        injected = sum(10**9 - fault.times for fault in faults)
        return Result(deliveries, replies, injected, *count(github, expected))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="three replicas, and a restart")
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=24)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-markers", dest="markers", action="store_false", help="must fail")
    options = vars(parser.parse_args())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = f"sqlite:///{folder / 'chaos.db'}"
        if options.pop("postgres"):
            server = stack.enter_context(postgres())
            url = server.new_database()
            options |= {"replicas": 3, "restart": lambda: (server.stop(), server.start())}
        result = asyncio.run(run(folder, url, **options))
    print(result)
    sys.exit(bool(result.lost or result.doubled))


if __name__ == "__main__":
    main()
