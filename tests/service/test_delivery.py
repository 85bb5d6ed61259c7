import math

import pytest

from benchmarks.processes import until
from bot.model import DAY, HOUR, MINUTE, RULES_PATH
from bot.sandbox import Fault, GitHub, serving
from bot.service import app, recovery
from tests.world import HINT, POST_COMMENT


@pytest.fixture
async def issue(world):
    await world.start(HINT)
    return await world.open()


async def suffer(world, issue, *faults):
    world.github.faults.add(*faults)
    await world.say(issue, "ben", "cache")


def posts(world):
    return [call for call in world.writes() if call.path.endswith("/comments")]


@pytest.mark.parametrize("lands", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(
    "fault",
    [
        {"kind": "status", "status": 500},
        {"kind": "status", "status": 520},
        {"kind": "drop"},
        {"kind": "hang", "seconds": 2},
        {"kind": "html", "status": 502},
        {"kind": "html", "status": 200},
        {"kind": "status", "status": 201},
    ],
    ids=lambda fault: "-".join(map(str, fault.values())),
)
async def test_a_post_of_unknown_outcome_ends_as_one_comment(world, fault, lands):
    world.timeout = 1 if fault["kind"] == "hang" else 10
    await world.start(HINT)
    issue = await world.open()
    await suffer(world, issue, Fault(request=POST_COMMENT, lands=lands, **fault))
    assert issue.labels == ["docs"]
    await world.wait(100, step=20)
    assert len(world.replies(issue)) == lands
    await world.wait(60, step=20)
    assert len(world.replies(issue)) == 1
    assert len(await world.events(outcome="acted")) == 1


async def test_a_comment_that_is_listed_late_on_a_later_page_is_not_repeated(world, issue):
    for number in range(199):
        world.github.comment(issue, "other[bot]", f"Filler {number}")
    await suffer(world, issue, Fault("status", POST_COMMENT, lands=True))
    issue.comments[-1].listed_from = world.clock.now + 100
    await world.wait(5 * MINUTE, step=20)
    assert (len(world.replies(issue)), len(await world.events(outcome="acted"))) == (1, 1)


async def test_a_full_page_does_not_hide_the_next_behind_its_etag(world):
    await world.start("rules: {id: r, on: comment, once: event, when: {words: x}, then: {ask: os}}")
    issue = await world.open()
    for number in range(98):
        world.github.comment(issue, "other[bot]", f"Filler {number}")
    await world.say(issue, "ben", "On Debian")
    await world.say(issue, "ben", "x")
    await world.say(issue, "cy", "On Debian")
    await world.say(issue, "cy", "x")
    assert world.replies(issue) == []


@pytest.mark.parametrize("request_", ["GET .*/comments", "GET .*/events", "POST .*/labels"])
async def test_the_first_retry_comes_within_seconds(world, issue, request_):
    await world.say(issue, "eve", "Hello")  # before a first comment, there are none to list
    await suffer(world, issue, Fault("status", request_))
    assert issue.labels == []
    await world.wait(2)
    assert (issue.labels, len(world.replies(issue))) == (["docs"], 1)


async def test_a_retry_runs_the_stored_plan_though_the_rules_have_changed(world, issue):
    await suffer(world, issue, Fault("status", "POST .*/labels"))
    await world.start("rules: []")
    await world.wait(2)
    assert (issue.labels, len(posts(world))) == (["docs"], 1)


async def test_a_retry_yields_to_what_a_person_did_meanwhile(world, issue):
    await suffer(world, issue, Fault("status", "POST .*/labels", lands=True))
    await world.do("unlabel", issue, "docs", "mae")
    assert issue.labels == []


async def test_a_fault_that_never_passes_ends_as_a_visible_failure(world, issue):
    await suffer(world, issue, Fault("status", "POST .*/labels", times=math.inf))
    await world.wait(10 * HOUR, step=HOUR / 2)
    [failed] = await world.events(outcome="failed")
    assert "502" in failed.report.error


@pytest.mark.parametrize("status", [403, 410, 422])
async def test_a_lasting_failure_holds_up_nothing_and_can_be_retried(world, issue, status):
    await suffer(world, issue, Fault("status", POST_COMMENT, status=status))
    mute = await world.say(issue, "ada", "/followup unmute")
    await world.wait(HOUR)
    assert (issue.labels, mute.reactions, len(posts(world))) == (["docs"], ["+1"], 1)
    listed = await world.run("deliveries")
    assert f"{status} Injected fault" in listed.out
    assert (await world.run("deliveries", "--retry", "nonsense")).status == 1
    assert (await world.run("deliveries", "--retry", listed.out.split()[0])).status == 0
    await world.settle()
    assert len(world.replies(issue)) == 1
    assert "No event has failed" in (await world.run("deliveries")).out


async def test_an_assignee_whom_github_ignores_is_a_failure(world):
    await world.start("rules: {id: r, then: {assign: stranger, react: eyes}}")
    issue = await world.open()
    assert "did not assign stranger" in (await world.events(outcome="failed"))[0].report.error
    assert issue.reactions == ["eyes"]


async def test_an_expired_token_is_replaced_at_once(world, issue):
    world.github.tokens.clear()
    await suffer(world, issue)
    assert len(world.replies(issue)) == 1


async def test_a_wrong_clock_is_corrected_from_githubs(world):
    world.github.now = lambda: world.clock.now - HOUR
    await world.start(HINT)
    assert len(world.replies(await world.open("cache"))) == 1


@pytest.mark.parametrize("status", [403, 429])
@pytest.mark.parametrize(
    ("kind", "seconds", "wait"),
    [("primary", 600, 600), ("secondary", 30, 30), ("secondary", 0, 60)],
)
async def test_a_limit_parks_that_installation_alone(world, issue, status, kind, seconds, wait):
    await suffer(world, issue, Fault(kind, POST_COMMENT, status=status, seconds=seconds))
    world.github.calls.clear()
    neighbour = await world.open("cache")
    elsewhere = await world.open("cache", repo=world.github.create_repo("other/x"))
    await world.start()
    await world.wait(wait - 7)
    assert len(world.replies(elsewhere)) == 1
    assert not any("acme" in call.path for call in world.github.calls)
    await world.wait(3)
    assert (len(world.replies(issue)), len(world.replies(neighbour))) == (1, 1)


async def test_a_reply_over_a_day_old_is_dropped_visibly(world, issue):
    await suffer(world, issue, Fault("secondary", POST_COMMENT, status=429, seconds=60))
    await world.wait(DAY + 1)
    assert (world.replies(issue), issue.labels) == ([], ["docs"])
    assert "over a day old" in (await world.events(outcome="failed"))[0].report.error


async def test_an_event_that_waited_is_judged_on_the_thread_as_it_is_now(world):
    await world.start(HINT.replace("cache}", "cache, state: open}"))
    issue = await world.open()
    await suffer(world, issue, Fault("primary", "GET .*/events", status=403, seconds=600))
    await world.do("close", issue, "mae")
    await world.wait(700)
    assert world.replies(issue) == []


async def test_writes_are_paced_and_a_flood_delays_no_other_installation(world):
    await world.start(HINT, FOLLOWUP_PACING="on")
    flood = [world.github.open_issue(world.repo, "ada", "cache") for _ in range(45)]
    elsewhere = await world.open("cache", repo=world.github.create_repo("other/x"))
    assert elsewhere.labels == ["docs"]
    await world.wait(50, step=10)
    assert 15 < len(world.writes()) <= 80
    await world.wait(60, step=10)
    assert all(len(world.replies(issue)) == len(issue.labels) == 1 for issue in flood)


@pytest.mark.parametrize("status", [301, 302, 307])
async def test_a_redirected_write_stays_a_write(world, issue, status):
    location = f"{world.github.api_url}/repos/ACME/net/issues/1/comments"
    await suffer(world, issue, Fault("redirect", POST_COMMENT, status=status, location=location))
    assert len(world.replies(issue)) == 1


async def test_nothing_follows_a_transferred_issue(world, issue):
    world.github.hooks.held = True
    await suffer(world, issue)
    moved = world.github.transfer(issue, world.github.create_repo("acme/other"), "mae")
    world.github.hooks.held = False
    await world.settle()
    assert world.replies(moved) == []
    assert "transferred" in (await world.events(outcome="failed"))[0].report.error


async def test_no_request_goes_to_another_origin(world, issue):
    async with serving(GitHub()) as other:
        location = f"{other.api_url}/repos/acme/net/issues/1/comments"
        await suffer(world, issue, Fault("redirect", POST_COMMENT, status=307, location=location))
        assert other.calls == []
    assert "another host" in (await world.events(outcome="failed"))[0].report.error


async def test_missed_webhooks_are_asked_for_if_used_unseen_and_recent(world, issue):
    github, hooks = world.github, world.github.hooks

    def missed(deed, *arguments):
        hooks.held = True
        result = deed(*arguments)
        [webhook] = hooks.take()
        hooks.held = False
        hooks.record(webhook, 0)
        return result

    too_old = missed(github.open_issue, world.repo, "ada", "cache")
    await world.wait(2 * DAY)
    await world.say(issue, "ben", "Processed, though GitHub saw a timeout")
    hooks.log[-1][0].update(status_code=0)
    missed(github.record, issue, "pinned", "mae")
    wanted = missed(github.open_issue, world.repo, "ada", "cache")
    for _ in range(2):
        await recovery.recover(world.service.context)
        await world.settle()
    assert sum(call.path.endswith("/attempts") for call in github.calls) == 1
    assert (len(world.replies(wanted)), world.replies(too_old)) == (1, [])


async def test_a_failing_delivery_log_does_not_stop_the_service(world, monkeypatch):
    def looks():
        return [call for call in world.github.calls if call.path == "/app/hook/deliveries"]

    monkeypatch.setattr(app, "RECOVERY_INTERVAL", 0.05)
    world.github.faults.add(Fault("html", "GET /app/hook", times=2))
    await world.start(HINT)
    await until(lambda: len(looks()) >= 3, "the log is read again after two failures", seconds=10)
    assert [call.status for call in looks()[:3]] == [502, 502, 200]
    assert len(world.replies(await world.open("cache"))) == 1


@pytest.mark.parametrize(
    ("failing", "replies", "labels"),
    [("events", 1, []), ("comments", 0, []), ("followup.yaml", 1, ["docs"])],
)
async def test_a_read_that_fails_on_a_retry_holds_up_only_what_needs_it(
    world, issue, failing, replies, labels
):
    await suffer(world, issue, Fault("secondary", POST_COMMENT, status=429, seconds=60))
    await world.do("push", world.repo, {RULES_PATH: HINT})
    world.github.faults.add(Fault("status", f"GET .*/{failing}$", times=math.inf))
    await world.wait(61)
    assert (len(world.replies(issue)), issue.labels) == (replies, labels)
