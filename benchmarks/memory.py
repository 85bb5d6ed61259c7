"""How much memory can strangers and large installations make the service take?"""

import argparse
import asyncio
import json
import random
import string
import tempfile
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.processes import Server, until
from benchmarks.search_speed import read, repeated
from bot.model import DAY, RULES_PATH
from bot.sandbox import GitHub, serving
from bot.sandbox.state import Comment, Issue

ROOT = Path(__file__).parents[1]


@asynccontextmanager
async def measured(what):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rules.yaml").write_bytes((ROOT / "rules.yaml").read_bytes())
        variables = {"FOLLOWUP_PACING": "off", "FOLLOWUP_CACHE": name}
        async with (
            serving(GitHub()) as github,
            Server(github.environment() | variables, folder / "log") as server,
        ):
            github.app.webhook_url = f"http://127.0.0.1:{server.port}/webhook"
            await answered(github, github.create_repo("warm/up"))
            before = server.megabytes()
            yield github, server
            print(f"{what}: {server.megabytes() - before:.0f} MB more")


async def answered(github, repo):
    issue = github.open_issue(repo, "ada", "Crash", "Segmentation fault")
    while not issue.labels:
        await asyncio.sleep(0.01)


async def uploads():
    async def stall(port):
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        head = "POST /webhook HTTP/1.1\r\nHost: x\r\nX-Hub-Signature-256: sha256=0\r\n"
        with suppress(ConnectionError):
            writer.write(f"{head}Content-Length: 25000000\r\n\r\n".encode())
            for _ in range(24):
                writer.write(bytes(1_000_000))
                await writer.drain()
        return writer

    async with measured("40 uploads of 25 MB that stall") as (github, server):
        writers = await asyncio.gather(*(stall(server.port) for _ in range(40)))
        await answered(github, github.create_repo("acme/net"))
    for writer in writers:
        writer.close()


async def pull_request(patterns):
    expressions = [rf"[a-z].{{20}}[^ -\x{{{3000 + n}}}]" for n in range(patterns)]
    example = "".join(random.Random(1).choices(string.ascii_lowercase + " " * 20, k=3000))
    rule = {"id": "a", "when": {"regex": expressions}, "then": {"reply": "Hi."}}
    file = json.dumps({"rules": [rule | {"examples": {"quiet": example}}]})
    async with measured(f"A pull request with {patterns:,} hard patterns") as (github, _):
        repo = github.create_repo("acme/net")
        github.open_issue(repo, "ben", "Rules", files={RULES_PATH: file})
        while not repo.check_runs:
            await asyncio.sleep(0.1)
        print(f"The check's conclusion: {repo.check_runs[0]['conclusion']}")


async def repositories(what, file):
    async with measured(f"300 repositories that extend the default, {what}") as (github, _):
        for n in range(300):
            repo = github.create_repo(f"acme/r{n}")
            github.push(repo, {RULES_PATH: file.format(n + 1)})
            await answered(github, repo)


async def indexes(export, count=50, size=5000):
    histories = list(islice(repeated(read(export)), size))
    async with measured(f"{count} indexes of {size:,} threads, each searched") as (github, _):
        for n in range(count):
            repo = github.create_repo(f"owner{n}/net", roles={"mae": "write"})
            add_threads(github, repo, histories)
            issue = repo.issues[size]
            github.comment(issue, "mae", "/similar")
            await until(partial(github.replies, issue), "the command is answered", 180)
            assert "only a part" not in github.replies(issue)[0]
            github.calls.clear()


def add_threads(github, repo, histories):
    """As if they were written before the App was installed."""
    for number, history in enumerate(histories, 1):
        thread, at = history.thread, github.now() - DAY - len(histories) + number
        issue = Issue(next(github.ids), repo, number, "ada", thread.title, thread.body, at, at)
        for comment in history.comments[:1]:
            issue.comments.append(Comment(next(github.ids), issue, "mae", comment.body, at, at))
        repo.issues[number] = issue


async def main(export):
    if export:
        await indexes(export)
        return
    await uploads()
    await pull_request(2000)
    await pull_request(700)
    await repositories("alike", "extends: default\n")
    await repositories("each its own way", "extends: default\nrules:\n- id: remind\n  after: {}d\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--indexes", type=Path, metavar="EXPORT", help="measure search instead")
    asyncio.run(main(parser.parse_args().indexes))
