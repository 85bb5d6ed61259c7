"""Run `followup run` as GitHub would: once for each event, but never for the workflow's own."""

import json
import re
import textwrap

from bot.model import RULES_PATH
from bot.sandbox.fake_github import WORKFLOW

ASKED = re.compile(r'(?<="asked":)[\d.]+')


class Workflow:
    def __init__(self, world, rules):
        self.world, self.github, self.repo = world, world.github, world.repo
        self.summary = world.folder / "summary.md"
        self.last = None
        self.github.hooks.held = True
        self.github.push(self.repo, {RULES_PATH: textwrap.dedent(rules)})
        self.github.hooks.take()

    async def do(self, deed, *args, **kwargs):
        """Someone does something, and its runs succeed."""
        self.world.clock.now += 3
        result = getattr(self.github, deed)(*args, **kwargs)
        for webhook in self.github.hooks.take():
            if json.loads(webhook.body)["sender"]["login"] != WORKFLOW:
                run = await self.deliver(webhook)
                assert run.status == 0, run.err
        return result

    async def deliver(self, webhook, *flags, **variables):
        self.last, payload = webhook, json.loads(webhook.body)
        del payload["installation"]
        (path := self.world.folder / "event.json").write_text(json.dumps(payload))
        return await self.run(webhook.event, *flags, GITHUB_EVENT_PATH=str(path), **variables)

    async def run(self, event, *flags, **variables):
        self.summary.write_text("")
        own = {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "FOLLOWUP_RULES": "",
            "FOLLOWUP_SETTLE_SECONDS": "0",
        }
        variables = self.github.workflow_environment(self.repo) | own | variables
        run = await self.world.run("run", *flags, **variables)
        self.github.hooks.take()
        return run

    def let_pass(self, seconds):
        """The command goes by the real time, so the repository's history is moved back."""
        for issue in self.repo.issues.values():
            for post in (issue, *issue.comments):
                post.created, post.updated = post.created - seconds, post.updated - seconds
            for comment in issue.comments:
                comment.body = ASKED.sub(lambda at: str(float(at[0]) - seconds), comment.body)
            for entry in issue.timeline:
                entry.at -= seconds
