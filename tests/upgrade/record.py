"""Have a release write the databases and comments that the upgrade tests start from.

Run it in a checkout of that release, with the folder that holds its `rules.yaml`:

    PYTHONPATH=. python PATH/TO/record.py PATH/TO/release_1_1
"""

import asyncio
import json
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict
from itertools import count
from math import inf
from pathlib import Path
from unittest.mock import patch

from benchmarks import processes
from bot.model import DAY, HOUR, RULES_PATH
from bot.sandbox import Fault, serving
from tests.world import POST_COMMENT, World

START = 1_780_000_000.0


async def play(world):
    def refuse(request):
        world.github.faults.add(Fault("status", request, status=422))

    await world.open("A crash", title="open ask")
    await world.open("/followup mute", title="muted")
    await world.open("cache", title="answered")

    refuse(POST_COMMENT)
    await world.open("cache", title="failed comment")

    issue = await world.open("A crash", title="failed revision")
    refuse("PATCH .*/comments/")
    await world.say(issue, "ada", "Debian 12 and Python 3.11")

    issue = await world.open("shut", title="failed reopen")
    refuse(r"PATCH .*/issues/\d+$")
    await world.say(issue, "ada", "back")

    refuse("POST .*/check-runs")
    await world.open(title="failed check", files={RULES_PATH: "rules: ["})

    issue = await world.open(title="queued with a plan")
    await world.do("label", issue, "Bug", "mae")
    world.github.faults.add(Fault("status", POST_COMMENT, lands=True))
    unsure = await world.open("cache", title="comment of unknown fate")
    unsure.comments[0].listed_from = world.clock.now + 100
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=429, seconds=600))
    await world.say(issue, "ben", "finish")
    await world.open("cache", title="queued without a plan")


async def play_what_1_1_added(world):
    issue = await world.open("A crash", title="handed over")
    await world.say(issue, "ada", "The usual ones")
    await world.do("label", await world.open(title="given up"), "waiting", "mae")
    await world.open(title="nudged", labels=["watched"])
    await world.wait(9 * DAY, step=0.75 * DAY)

    issue = await world.open("A crash on Debian", title="asked again")
    await world.say(issue, "mae", "/ask cuda")
    await world.say(await world.open("slow", title="untagged"), "mae", "/untag docs")
    await world.open("hello", title="welcomed")

    for title, label, method in [
        ("planned clock", "wontfix", "PATCH"),
        ("unplanned clock", "wontfix", "GET"),
        ("planned sweep", "stale", "PATCH"),
    ]:
        issue = await world.open(title=title)
        await world.do("label", issue, label, "mae")
        world.github.faults.add(Fault("status", f"{method} .*/issues/{issue.number}$", times=inf))
    await world.wait(HOUR + 10)


def fields(post, *names):
    return {name: getattr(post, name) for name in ("id", "author", "body", "created", *names)}


def same_keys(module):
    """A clock's key is random, but both databases must fit the same comments."""
    serials = defaultdict(count)

    def event_key(kind, repository, number, random_part):
        return f"{module.rpartition('.')[2]}-{number}-{next(serials[number])}"

    return patch(f"{module}.event_key", event_key)


async def record(rules, database_url, folder):
    """Returns what GitHub holds afterwards."""
    world = World(folder)
    world.clock.now = START
    async with serving(world.github):
        await world.start(rules, DATABASE_URL=database_url)
        if "status_labels" in rules:
            with same_keys("bot.service.timers"), same_keys("bot.repositories.sweep"):
                await play_what_1_1_added(world)
        await play(world)
        await world.stop()
    issues = [
        fields(issue, "updated", "number", "title", "state", "labels", "head")
        | {"comments": [fields(comment, "updated") for comment in issue.comments]}
        | {"timeline": [asdict(entry) for entry in issue.timeline]}
        for issue in world.repo.issues.values()
    ]
    return {"now": world.clock.now, "next_id": next(world.github.ids), "issues": issues}


def postgres_dump(url):
    command = ["pg_dump", "--inserts", "--no-owner", url]
    lines = subprocess.check_output(command, text=True).splitlines(keepends=True)
    return "".join(
        line
        for line in lines
        if line.startswith(("CREATE", "ALTER", "INSERT", " ", ")", "SELECT pg_catalog.setval"))
    )


def main(target):
    rules = (target / "rules.yaml").read_text()
    with tempfile.TemporaryDirectory() as name, processes.postgres() as postgres:
        folder, url = Path(name), postgres.new_database()
        github = asyncio.run(record(rules, f"sqlite:///{folder / 'db'}", folder))
        assert github == asyncio.run(record(rules, url, folder))
        with closing(sqlite3.connect(folder / "db")) as database:
            (target / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")
        (target / "postgres.sql").write_text(postgres_dump(url))
    (target / "github.json").write_text(json.dumps(github, indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
