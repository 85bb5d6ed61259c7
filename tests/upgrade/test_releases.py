"""What each release stored is taken up and continued. `record.py` made the files."""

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

since_1_1 = pytest.mark.parametrize("release", ["1_1", "1_2"], indirect=True)


@pytest.fixture(params=["1_0", "1_1", "1_2"])
def release(request):
    return Path(__file__).parent / f"release_{request.param}"


def restore_database(release, url):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            database.executescript((release / "sqlite.sql").read_text())
    else:
        with psycopg.connect(url) as database:
            database.execute((release / "postgres.sql").read_text())


def restore_github(release, world):
    """Returns the threads by their titles."""
    saved = json.loads((release / "github.json").read_text())
    world.clock.now, world.github.ids = saved["now"], count(saved["next_id"])
    for fields in saved["issues"]:
        comments, timeline = fields.pop("comments"), fields.pop("timeline")
        issue = world.repo.issues[fields["number"]] = Issue(repo=world.repo, **fields)
        issue.comments = [Comment(issue=issue, **comment) for comment in comments]
        issue.timeline = [Entry(**entry) for entry in timeline]
        world.github.comments |= {comment.id: comment for comment in issue.comments}
    return {issue.title: issue for issue in world.repo.issues.values()}


async def upgrade(release, world, **variables):
    await world.start((release / "rules.yaml").read_text(), **variables)
    await world.wait(HOUR)


@pytest.fixture
async def threads(release, world, database_url):
    restore_database(release, database_url)
    threads = restore_github(release, world)
    await upgrade(release, world, DATABASE_URL=database_url, FOLLOWUP_CONSOLE_TOKEN=TOKEN)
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
    [shadow] = [e for e in await world.events(rule="no-answer") if e.number == issue.number]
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


async def test_its_markers_count_without_its_database(release, world):
    threads = restore_github(release, world)
    await upgrade(release, world)
    await world.say(threads["answered"], "ben", "cache")
    await world.say(threads["open ask"], "ada", "Debian 12 and Python 3.11")
    assert (len(world.replies(threads["answered"])), threads["open ask"].labels) == (1, [])


@since_1_1
async def test_queued_clocks_and_sweeps_are_finished(threads):
    for title in ("planned clock", "unplanned clock", "planned sweep"):
        assert threads[title].state == "closed"


@since_1_1
async def test_an_ask_that_was_handed_over_is_still_ticked(world, threads):
    await world.say(threads["handed over"], "ada", "Debian 12 and Python 3.11")
    [checklist] = world.replies(threads["handed over"])
    assert "gave us what we asked for" in checklist


@since_1_1
@pytest.mark.parametrize("has_database", [True, False])
async def test_asks_closes_and_claims_go_on(release, world, has_database):
    if has_database:
        restore_database(release, world.variables["DATABASE_URL"])
    threads = restore_github(release, world)
    await upgrade(release, world)

    await world.say(threads["asked again"], "ada", "Python 3.11")
    assert threads["asked again"].labels == ["needs-info"]
    await world.say(threads["asked again"], "ada", "12.1")
    assert threads["asked again"].labels == []

    await world.say(threads["given up"], "ada", "It is slow, by the way")
    assert threads["given up"].state == "open"

    await world.say(threads["untagged"], "ben", "slow")
    assert threads["untagged"].labels == []

    await world.say(threads["welcomed"], "ada", "hello again")
    await world.wait(5 * DAY)
    assert [len(world.replies(threads[title])) for title in ("welcomed", "nudged")] == [1, 1]
