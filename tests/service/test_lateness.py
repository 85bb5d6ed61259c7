"""People go on while a webhook is missing or a plan is waiting."""

import pytest

from bot.model import DAY, HOUR
from bot.sandbox import Fault
from bot.store import queue
from tests.service.test_asks import ANSWER, RULES
from tests.world import HINT, POST_COMMENT, SHIPPED

LIMIT = {"kind": "secondary", "status": 429, "seconds": 600}


async def test_a_recovered_webhook_is_judged_on_the_thread_as_it_is_now(world):
    await world.start(SHIPPED)
    world.github.hooks.held = True
    issue = await world.open("Segmentation fault")
    await world.do("close", issue, "mae")
    await world.wait(HOUR)
    world.github.hooks.held = False
    await world.settle()
    assert world.writes() == []


async def test_a_comment_that_was_deleted_while_its_event_waited_is_not_answered(world):
    await world.start(HINT)
    issue = await world.open()
    world.github.faults.add(Fault(request="GET .*/events", **LIMIT))
    await world.do("delete", await world.say(issue, "ben", "cache"), "mae")
    await world.wait(700)
    assert world.writes() == []


@pytest.mark.parametrize(("author", "replies"), [("ada", 0), ("mae", 0), ("ben", 1)])
async def test_a_waiting_reply_yields_to_a_mute(world, author, replies):
    await world.start(HINT)
    world.github.faults.add(Fault(request=POST_COMMENT, **LIMIT))
    issue = await world.open("cache")
    await world.say(issue, author, "/followup mute")
    await world.wait(700)
    assert len(world.replies(issue)) == replies


@pytest.mark.parametrize("hindrance", ["missed webhook", "rate limit"])
async def test_a_reporter_who_has_just_written_is_not_closed_on(world, hindrance):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.wait(7 * DAY)
    if hindrance == "rate limit":
        world.github.faults.add(Fault(request=POST_COMMENT, **LIMIT))
        await world.wait(14 * DAY)
    world.github.hooks.held = True
    await world.say(issue, "ada", "Debian 12; Python follows")
    await world.wait(700 if hindrance == "rate limit" else 15 * DAY)
    assert (issue.state, len(world.replies(issue))) == ("open", 2)


async def test_a_close_that_a_person_overruled_is_not_announced(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.do("close", issue, "mae")
    await world.do("reopen", issue, "mae")
    await world.wait(28 * DAY, step=7 * DAY)
    assert (issue.state, len(world.replies(issue))) == ("open", 2)


@pytest.mark.parametrize(("text", "checklists"), [(ANSWER, 0), ("With cuda", 1)])
async def test_a_failed_checklist_is_not_retried_once_answered_or_replaced(world, text, checklists):
    await world.start(RULES)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    issue = await world.open("A crash")
    await world.say(issue, "ada", text)
    await world.service.context.database.run(queue.retry, world.clock.now, None)
    await world.wait(1)
    assert (len(world.replies(issue)), issue.labels) == (checklists, [])


async def reversed_delivery(world, *deeds):
    hooks = world.github.hooks
    hooks.held = True
    for deed in deeds:
        await world.do(*deed)
    hooks.outbox.reverse()
    hooks.held = False
    await world.settle()


async def test_the_later_of_mute_and_unmute_wins_in_any_order(world):
    await world.start(HINT)
    issue = await world.open()
    commands = (("comment", issue, "ada", f"/followup {word}") for word in ("unmute", "mute"))
    await reversed_delivery(world, *commands)
    await world.say(issue, "ben", "cache")
    assert world.replies(issue) == []


async def test_an_overtaken_unlabel_stops_no_clock(world):
    await world.start("rules: {id: r, on: {label: Bug}, after: 1h, then: {reply: Hello}}")
    issue = await world.open()
    await world.do("label", issue, "Bug", "mae")
    await reversed_delivery(world, ("unlabel", issue, "Bug", "mae"), ("label", issue, "Bug", "mae"))
    await world.wait(HOUR)
    assert len(world.replies(issue)) == 1


async def test_an_ask_whose_fact_has_left_the_rules_ends_in_silence(world):
    await world.start(SHIPPED)
    issue = await world.open("Segmentation fault on Debian with py3.8")
    await world.start("rules: []")
    await world.say(issue, "ada", "Any news?")
    assert "- [ ] **MXNet" in world.replies(issue)[0]


async def test_the_clocks_of_an_account_that_is_no_longer_served_stop(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    await world.start(FOLLOWUP_OWNERS="other")
    await world.wait(30 * DAY)
    assert len(world.replies(issue)) == 1


async def test_a_clock_in_a_repository_archived_since_is_skipped_with_the_reason(world):
    await world.start(RULES)
    await world.open("A crash")
    world.repo.archived = True
    await world.wait(7 * DAY)
    [task] = (await world.events(rule="remind"))[0].report.tasks
    assert (task.state, "archived" in task.note) == ("skipped", True)
