"""What version 1.0.0 stored is taken up and continued. `record.py` made the files."""

import json
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import psycopg
import pytest

from bot.model import DAY, HOUR
from bot.sandbox import Comment, Issue
from bot.sandbox.state import Entry
from tests.world import TOKEN

RELEASE = Path(__file__).parent / "release_1_0"
RULES = (RELEASE / "rules.yaml").read_text()


def restore_database(url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            database.executescript((RELEASE / "sqlite.sql").read_text())
    else:
        with psycopg.connect(url) as database:
            database.execute((RELEASE / "postgres.sql").read_text())


def restore_github(world):
    """Returns the threads by their titles."""
    saved = json.loads((RELEASE / "github.json").read_text())
    world.clock.now, world.github.ids = saved["now"], count(saved["next_id"])
    for fields in saved["issues"]:
        comments, timeline = fields.pop("comments"), fields.pop("timeline")
        issue = world.repo.issues[fields["number"]] = Issue(repo=world.repo, **fields)
        issue.comments = [Comment(issue=issue, **comment) for comment in comments]
        issue.timeline = [Entry(**entry) for entry in timeline]
        world.github.comments |= {comment.id: comment for comment in issue.comments}
    return {issue.title: issue for issue in world.repo.issues.values()}


@pytest.fixture
async def threads(world, database_url):
    restore_database(database_url)
    threads = restore_github(world)
    await world.start(RULES, DATABASE_URL=database_url, FOLLOWUP_CONSOLE_TOKEN=TOKEN)
    await world.wait(HOUR)
    return threads


async def test_an_open_ask_is_answered_in_its_checklist(world, threads):
    issue = threads["open ask"]
    await world.say(issue, "ada", "Debian 12 and Python 3.11")
    await world.wait(30 * DAY)
    [reply] = world.replies(issue)
    assert ("Debian 12" in reply, "- [ ]" in reply, issue.labels) == (True, False, [])


async def test_live_and_shadow_clocks_come_due(world, threads):
    issue = threads["open ask"]
    await world.wait(22 * DAY, step=DAY)
    assert (world.replies(issue)[1][:9], issue.state) == ("Any news?", "open")
    [shadow] = await world.events(rule="no-answer")
    assert shadow.report.shadow_actions == ["comment", "close not_planned"]


async def test_a_mute_and_a_once_claim_still_hold(world, threads):
    for title, replies in [("muted", 0), ("answered", 1)]:
        await world.say(threads[title], "ben", "cache")
        assert len(world.replies(threads[title])) == replies


async def test_queued_events_are_finished_once(world, threads):
    for title in ("queued without a plan", "comment of unknown fate"):
        assert (len(world.replies(threads[title])), threads[title].labels) == (1, ["docs"])
    issue = threads["queued with a plan"]
    assert [reply[:4] for reply in world.replies(issue)] == ["Bye."]
    assert (issue.labels, issue.assignees) == (["done", "docs"], ["mae"])
    assert (issue.state_reason, issue.lock_reason) == ("not_planned", "resolved")
    assert issue.comments[0].reactions == ["eyes"]
    assert await world.events(outcome="queued") == []


async def test_failed_events_are_listed_and_can_be_retried(world, threads):
    assert (await world.run("deliveries")).out.count("422 Injected fault") == 4
    assert (await world.run("deliveries", "--retry-all")).status == 0
    await world.settle()
    assert len(world.replies(threads["failed comment"])) == 1
    assert "Debian 12" in world.replies(threads["failed revision"])[0]
    assert threads["failed reopen"].state == "open"
    [run] = world.repo.check_runs
    assert (run["head_sha"], run["conclusion"]) == (threads["failed check"].head, "failure")
    assert run["output"]["annotations"][0]["start_line"] == 1
    assert await world.events(outcome="failed") == []


async def test_the_console_shows_the_stored_reports(world, threads):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    async with world.http.get(f"{world.service.url}/console/", headers=headers) as response:
        page = await response.text()
    for shown in ("label needs-info: done", "close completed: done", "check: failed"):
        assert shown in page


async def test_its_markers_count_without_its_database(world):
    issue = restore_github(world)["answered"]
    await world.start(RULES)
    await world.say(issue, "ben", "cache")
    assert len(world.replies(issue)) == 1
