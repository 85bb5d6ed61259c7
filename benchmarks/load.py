"""What the load benchmarks share: rules, signed payloads, a light API and a light client.

The sandbox and aiohttp's client would take more of a small machine than the servers under test.
"""

import asyncio
import json
import random
import re
import statistics
import time
from collections import Counter
from contextlib import asynccontextmanager
from itertools import count

from aiohttp import web

from bot.sandbox import GitHub
from bot.sandbox.hooks import Webhook

PAYLOAD = 14_000
_FORMS = (
    (r"\b{0}\s+(?:is|was)\s+{1}\b", "{0} was {1}"),
    (r"{0}_{1}\(\d+\)", "{0}_{1}(42)"),
    (r"cannot (?:load|open) {0}[-_]{1}\.so", "cannot load {0}-{1}.so"),
    (r"{0} {1} failed with code \d+", "{0} {1} failed with code 7"),
)


def real_comments(export):
    with export.open(encoding="utf-8") as lines:
        return [c["body"] for line in lines for c in json.loads(line)["comments"] if c["body"]]


def patterns(comments, number):
    """Patterns of the comments' own words that match none of them, each with a text that does."""
    text = "\n".join(comments).lower()
    words = [word for word, _ in Counter(re.findall("[a-z]{5,}", text)).most_common(3000)]
    chance, found = random.Random(1), {}
    while len(found) < number:
        pair = chance.sample(words, 2)
        pattern, sample = (form.format(*pair) for form in _FORMS[len(found) % len(_FORMS)])
        if not re.search(pattern.removeprefix(r"\b"), text):
            found[pattern] = sample
    return found


def rules_file(expressions):
    rules = [
        {"id": f"r{n}", "when": {"regex": e}, "then": {"reply": f"Hint {n}.", "label": f"l{n}"}}
        for n, e in enumerate(expressions)
    ]
    return json.dumps({"rules": rules})


class Traffic:
    """Signed webhooks, each for a thread of its own. One in ten matches a rule.

    They are comments, or with `opened` new issues.
    """

    def __init__(self, comments, samples, *, opened=False):
        self._opened = opened
        self.github = GitHub()
        self.github.hooks.held = True
        self.github.site = "http://127.0.0.1"
        self._repo = self.github.create_repo("acme/net")
        self._comments, self._samples = comments, list(samples)
        self._serial = count()
        self._chance = random.Random(2)

    def requests(self, number):
        return [self.request(self._text(next(self._serial))) for _ in range(number)]

    def _text(self, serial):
        text = self._comments[serial % len(self._comments)]
        return text if serial % 10 else f"{self._chance.choice(self._samples)}\n\n{text}"

    def request(self, text):
        github = self.github
        opening = text if self._opened else self._chance.choice(self._comments)
        issue = github.open_issue(self._repo, "ada", "A report", opening)
        if not self._opened:
            github.comment(issue, "ben", text)
        sent = github.hooks.take()[-1]
        payload = json.loads(sent.body)
        spare = range((PAYLOAD - len(json.dumps(payload))) // 70)
        payload["organization"] = {f"link{n:03}_url": f"{github.site}/{n:034}" for n in spare}
        webhook = Webhook(sent.event, sent.action, json.dumps(payload).encode())
        headers = github.hooks.headers(webhook) | {"Content-Length": len(webhook.body), "Host": "x"}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"POST /webhook HTTP/1.1\r\n{head}\r\n".encode() + webhook.body


class Api:
    """Answers every call as for a thread with no history, and counts."""

    def __init__(self):
        self.url = ""
        self.latency = 0
        self.calls = Counter()
        self.last_label = 0.0

    @property
    def labels(self):
        return self.calls["POST labels"]

    async def handle(self, request):
        await request.read()
        if self.latency:
            await asyncio.sleep(self.latency)
        what = f"{request.method} {request.path.rpartition('/')[2]}"
        self.calls[what] += 1
        if what == "POST labels":
            self.last_label = time.perf_counter()
        grant = {"token": "ghs_x", "expires_at": "2100-01-01T00:00:00Z"}
        replies = {
            "POST access_tokens": (grant, 201),
            "POST comments": ({"id": 1}, 201),
            "GET permission": ({"permission": "read"}, 200),
        }
        body, status = replies.get(what, ({}, 404) if what.endswith(".yaml") else ([], 200))
        return web.json_response(body, status=status)


@asynccontextmanager
async def light_api():
    api = Api()
    runner = web.ServerRunner(web.Server(api.handle, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    api.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        yield api
    finally:
        await runner.cleanup()


async def send(port, requests, connections=32, pause=0):
    """Send them all over that many connections. Returns each one's seconds to its answer."""
    waiting, times = requests[::-1], []

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while waiting:
            start = time.perf_counter()
            writer.write(waiting.pop())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            if length := re.search(rb"content-length: (\d+)", head):
                await reader.readexactly(int(length[1]))
            else:
                await reader.readuntil(b"0\r\n\r\n")
            if not head.startswith(b"http/1.1 2"):
                raise RuntimeError(f"a webhook was refused: {head[:40]}")
            times.append(time.perf_counter() - start)
            if pause:
                await asyncio.sleep(pause)
        writer.close()

    await asyncio.gather(*(client() for _ in range(connections)))
    return times


def p99(times):
    return statistics.quantiles(times, n=100)[98] * 1000


async def measure(server, api, requests):
    """Events a second until the last label is in, and the 99th percentile to acknowledge."""
    labels, start = api.labels + len(requests) // 10, time.perf_counter()
    times = await send(server.port, requests)
    acknowledged = time.perf_counter()
    async with asyncio.timeout(300):
        while api.labels < labels:
            await asyncio.sleep(0.01)
    return len(requests) / (max(acknowledged, api.last_label) - start), p99(times)


def variables(traffic, api):
    return traffic.github.environment() | {"GITHUB_API_URL": api.url, "FOLLOWUP_PACING": "off"}
