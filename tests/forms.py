"""The App and the workflow behind one interface, so that a test can run against both.

Each talks to the sandbox over loopback, under the world's clock.
"""

import json
import textwrap

from bot.environment import Environment
from bot.github.transport import Server
from bot.model import RULES_PATH
from bot.sandbox import Fault
from bot.sandbox.fake_github import WORKFLOW
from bot.store import queue
from bot.workflow.job import Job
from bot.workflow.one_pass import run_job


class Form:
    def __init__(self, world):
        self.world, self.github, self.repo = world, world.github, world.repo
        self.last = None  # the webhook of the latest thing that someone did
        self.shadow_actions = []
        self._meanwhile = []
        self.github.hooks.held = True

    def miss(self, name, *args, **kwargs):
        """Someone does something, but its webhook is lost or its run fails."""
        result = self.act(name, *args, **kwargs)
        self.github.hooks.take()
        return result

    def act(self, name, *args, **kwargs):
        """Someone does something, which is not handled yet."""
        self.world.clock.now += 3
        return getattr(self.github, name)(*args, **kwargs)

    async def do(self, name, *args, **kwargs):
        result = self.act(name, *args, **kwargs)
        self.last = next(reversed(self.github.hooks.outbox), None)
        await self.settle()
        return result

    async def open(self, body="", **kwargs):
        return await self.do("open_issue", self.repo, "ada", "A report", body, **kwargs)

    async def say(self, issue, by, body):
        return await self.do("comment", issue, by, body)

    async def wait(self, seconds):
        self.world.clock.now += seconds
        await self.sweep()

    async def repeat(self, webhook):
        """The webhook is delivered again, or its job is run again."""
        self.github.hooks.queue(webhook)
        await self.settle()

    def hold_up(self, request, meanwhile):
        """The next such request meets a rate limit, during which `meanwhile` is called."""
        self.github.faults.add(Fault("secondary", request, status=429, seconds=51))
        self.during_next_delay(meanwhile)

    def hold_up_nothing(self):
        self.github.faults.armed.clear()
        self._meanwhile.clear()

    def during_next_delay(self, meanwhile):
        self._meanwhile.append(meanwhile)

    def replies(self, issue):
        return self.github.replies(issue)

    async def _sleep(self, seconds):
        until = self.world.clock.now + seconds
        while self._meanwhile:
            self._meanwhile.pop(0)()
        self.world.clock.now = max(until, self.world.clock.now)


class AppForm(Form):
    async def start(self, rules, **variables):
        await self.world.start(rules, **variables)

    async def settle(self):
        hooks, service = self.github.hooks, self.world.service
        while True:
            for webhook in hooks.take():
                assert await hooks.send(webhook) == 202
            await service.catch_up()
            if hooks.outbox:
                continue
            if not (await service.context.database.run(queue.backlog)).waiting:
                events = await self.world.events(outcome="shadow")
                self.shadow_actions = [a for event in events for a in event.report.shadow_actions]
                return
            await self._sleep(20)

    async def sweep(self):
        await self.settle()

    async def forget(self):
        """The database is lost, a few seconds after the last thing."""
        await self.world.stop()
        for file in self.world.folder.glob("followup.db*"):
            file.unlink()
        self.world.clock.now += 3
        await self.world.start()

    async def fired(self):
        """The rules that have fired lately, live or in shadow mode."""
        return [rule for event in await self.world.events() for rule in event.report.rules]


class WorkflowForm(Form):
    async def start(self, rules, **variables):
        shared = ("FOLLOWUP_PACING", "FOLLOWUP_CACHE", "FOLLOWUP_LLM")
        usual = {k: value for k, value in self.world.variables.items() if k.startswith(shared)}
        self._variables = usual | {"FOLLOWUP_SETTLE_SECONDS": "0"} | variables
        self.github.push(self.repo, {RULES_PATH: textwrap.dedent(rules)})
        self.github.hooks.take()

    async def settle(self):
        outbox, path = self.github.hooks.outbox, self.world.folder / "event.json"
        while outbox:
            webhook = outbox.popleft()
            if json.loads(webhook.body)["sender"]["login"] != WORKFLOW:
                path.write_bytes(webhook.body)
                await self._run(GITHUB_EVENT_NAME=webhook.event, GITHUB_EVENT_PATH=str(path))

    async def sweep(self):
        await self._run(GITHUB_EVENT_NAME="schedule")
        await self.settle()

    async def repeat(self, webhook):
        self._variables["GITHUB_RUN_ATTEMPT"] = "2"
        await super().repeat(webhook)
        del self._variables["GITHUB_RUN_ATTEMPT"]

    async def forget(self):
        """A workflow has nothing to lose."""

    async def fired(self):
        return [rule for _, outcome in self.results.outcomes for rule in outcome.report.rules]

    async def _run(self, **variables):
        variables |= self.github.workflow_environment(self.repo) | self._variables
        job = self.job = Job.read(Environment(variables), dry_run=False)
        server = Server(self.world.http, job.api_url, self.world.clock, sleep=self._sleep)
        results = self.results = await run_job(job, server, None, print)
        assert results.errors == []
        for _, outcome in results.outcomes:
            self.shadow_actions += outcome.report.shadow_actions
