"""The real service and the sandbox, talking over loopback, under a clock that tests move."""

import sys
import textwrap
import time
from asyncio import create_subprocess_exec, subprocess
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from bot.console import mount
from bot.environment import Environment
from bot.sandbox import GitHub
from bot.service.app import running
from bot.service.settings import Settings
from bot.store import activity

ROOT = Path(__file__).parents[1]
SHIPPED = (ROOT / "rules.yaml").read_text()
TOKEN = "a-console-token-for-tests"
POST_COMMENT = r"POST .*/issues/\d+/comments$"
HINT = """
rules:
  - id: hint
    when: {words: cache}
    then: {reply: "@{{ author }} see the docs.", label: docs}
"""


class Clock:
    def __init__(self):
        self.now = float(int(time.time()))

    def __call__(self):
        return self.now


class World:
    """`mae` is a maintainer whose membership is private, `ada` reports, and `ben` looks on."""

    def __init__(self, folder):
        self.clock = Clock()
        self.github = GitHub(self.clock)
        self.repo = self.github.create_repo("acme/net", ["Bug", "docs"], {"mae": "triage"})
        self.folder = folder
        self.rules_file = folder / "rules.yaml"
        self.variables = {
            "DATABASE_URL": f"sqlite:///{folder / 'followup.db'}",
            "FOLLOWUP_RULES": str(self.rules_file),
            "FOLLOWUP_CACHE": str(folder / "cache"),
            "FOLLOWUP_PACING": "off",
            "PORT": "0",
        }
        self.service = None
        self.timeout = 10
        self._stack = AsyncExitStack()

    @property
    def environment(self):
        return self.github.environment() | self.variables

    @property
    def http(self):
        return self.github.hooks.session

    async def start(self, rules=None, **variables):
        """Start the service, or start it again."""
        await self.stop()
        if rules is not None:
            self.rules_file.write_text(textwrap.dedent(rules))
        self.variables |= variables
        settings = replace(Settings.read(Environment(self.environment)), timeout=self.timeout)
        extend = mount if settings.console_token else None
        service = running(settings, now=self.clock, extend=extend)
        self.service = await self._stack.enter_async_context(service)
        self.github.app.webhook_url = f"{self.service.url}/webhook"

    async def stop(self):
        await self._stack.aclose()

    async def settle(self):
        """Return once every webhook is delivered and all that is due is done."""
        hooks = self.github.hooks
        while True:
            await hooks.flush()
            sent = len(hooks.log)
            await self.service.catch_up()
            if sent == len(hooks.log) and (hooks.held or not hooks.outbox):
                return

    async def wait(self, seconds, step=None):
        for _ in range(int(seconds / (step or seconds))):
            self.clock.now += step or seconds
            await self.settle()

    async def do(self, deed, *args, **kwargs):
        """Someone does something on GitHub, a few seconds after the last thing."""
        self.clock.now += 3
        result = getattr(self.github, deed)(*args, **kwargs)
        await self.settle()
        return result

    async def open(self, body="", title="A report", by="ada", repo=None, **kwargs):
        return await self.do("open_issue", repo or self.repo, by, title, body, **kwargs)

    async def say(self, issue, by, body):
        return await self.do("comment", issue, by, body)

    def replies(self, issue):
        return self.github.replies(issue)

    def writes(self):
        calls = self.github.calls
        return [
            call
            for call in calls
            if (call.method != "GET" and call.path.startswith("/repos/"))
            or (call.path.startswith("/graphql/") and call.body["query"].startswith("mutation"))
        ]

    async def events(self, **filters):
        return await self.service.context.database.run(activity.recent, **filters)

    async def reasons(self):
        return [step.why for event in await self.events() for step in event.report.trace]

    async def launch(self, *arguments, **variables):
        return await create_subprocess_exec(
            *(sys.executable, "-m", "bot", *map(str, arguments)),
            env={"PYTHONPATH": str(ROOT), "HOME": str(self.folder), "COLUMNS": "140"}
            | self.environment
            | variables,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    async def run(self, *arguments, stdin=b"", **variables):
        """Run the `followup` command in this world's folder."""
        process = await self.launch(*arguments, **variables)
        out, err = await process.communicate(stdin)
        assert b"Traceback (most recent call last):\n  File" not in err, err.decode()
        return Run(process.returncode, out.decode(), err.decode())


@dataclass
class Run:
    status: int
    out: str
    err: str
