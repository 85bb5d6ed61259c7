"""A workflow's job ends with an error instead of trying for ever."""

import math

import pytest

from bot.environment import Environment
from bot.github.transport import Server
from bot.model import HOUR, RULES_PATH
from bot.sandbox import Fault
from bot.workflow.job import Job
from bot.workflow.one_pass import ATTEMPTS, run_job
from tests.world import POST_COMMENT


async def errors_of_job(world, fault, age=0):
    """The job is for an issue that was opened `age` seconds ago."""
    github, path = world.github, world.folder / "event.json"

    async def sleep(seconds):
        world.clock.now += seconds

    github.hooks.held = True
    github.push(world.repo, {RULES_PATH: "rules: {id: r, on: open, then: {reply: Thanks.}}"})
    github.open_issue(world.repo, "ada", "A report")
    path.write_bytes(github.hooks.take()[-1].body)
    github.faults.add(fault)
    world.clock.now += age
    event = {"GITHUB_EVENT_NAME": "issues", "GITHUB_EVENT_PATH": str(path)}
    job = Job.read(Environment(github.workflow_environment(world.repo) | event), dry_run=False)
    server = Server(world.http, job.api_url, world.clock, sleep=sleep)
    return (await run_job(job, server, None, print)).errors


@pytest.mark.parametrize(("seconds", "tries"), [(HOUR, 1), (30, ATTEMPTS)])
async def test_a_long_or_lasting_rate_limit_is_not_waited_out(world, seconds, tries):
    limit = Fault("secondary", POST_COMMENT, status=429, seconds=seconds, times=2 * ATTEMPTS)
    [error] = await errors_of_job(world, limit)
    assert ("rate limit" in error, len(world.writes())) == (True, tries)


@pytest.mark.parametrize(("age", "tries"), [(0, ATTEMPTS), (HOUR, 1)])
async def test_a_404_is_retried_only_for_a_new_event(world, age, tries):
    missing = Fault("status", POST_COMMENT, status=404, times=math.inf)
    [error] = await errors_of_job(world, missing, age)
    assert ("404" in error, len(world.writes())) == (True, tries)
