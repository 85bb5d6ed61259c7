"""A plan that was delayed, or failed and is retried, meets the thread as it is by then."""

import pytest

from bot.model import DAY
from bot.sandbox import Fault
from bot.store import queue
from tests.service.test_asks import ANSWER, RULES, boxes
from tests.world import HINT, POST_COMMENT, SHIPPED

LIMIT = {"kind": "secondary", "status": 429, "seconds": 600}


async def retry(world):
    await world.service.context.database.run(queue.retry, world.clock.now, None)
    await world.wait(1)


def refuse(world, request):
    world.github.faults.add(Fault("status", request, status=422))


async def test_a_retry_does_not_overwrite_a_finished_checklist(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    refuse(world, "PATCH .*/comments/")
    await world.say(issue, "ada", "Debian")
    await world.say(issue, "ada", "Python 3.11")
    finished = world.replies(issue)
    await retry(world)
    assert (world.replies(issue), boxes(finished[0])) == (finished, [])


async def test_a_retry_does_not_set_the_asks_label_on_an_answered_issue(world):
    await world.start(RULES)
    refuse(world, "POST .*/labels")
    issue = await world.open("A crash")
    await world.say(issue, "ada", ANSWER)
    await retry(world)
    assert issue.labels == []


@pytest.mark.parametrize("hindrance", ["failed", "limited", "unplanned"])
@pytest.mark.parametrize(
    ("deed", "open_items"), [("answer", []), ("half an answer", [1]), ("close", []), ("mute", [])]
)
async def test_a_late_checklist_asks_only_for_what_is_still_wanted(
    world, hindrance, deed, open_items
):
    await world.start(RULES)
    if hindrance == "failed":
        refuse(world, POST_COMMENT)
    else:
        request = POST_COMMENT if hindrance == "limited" else "GET .*/issues/1$"
        world.github.faults.add(Fault(request=request, **LIMIT))
    issue = await world.open("A crash")
    texts = {"answer": ANSWER, "half an answer": "Debian", "mute": "/followup mute"}
    await (
        world.do("close", issue, "mae") if deed == "close" else world.say(issue, "ada", texts[deed])
    )
    await (retry(world) if hindrance == "failed" else world.wait(700))
    posted = [
        call.body["body"] for call in world.writes() if call.status == 201 and "body" in call.body
    ]
    assert [boxes(body).count(" ") for body in posted] == open_items
    assert issue.labels == ["needs-info"] * len(open_items)


@pytest.mark.parametrize(
    ("action", "request_"), [("close: yes", "PATCH "), ("label: docs", "POST .*/labels")]
)
async def test_a_mute_stops_a_waiting_close_or_label(world, action, request_):
    await world.start(f"rules: {{id: r, on: open, then: {{{action}}}}}")
    world.github.faults.add(Fault(request=request_, **LIMIT))
    issue = await world.open()
    await world.say(issue, "ada", "/followup mute")
    await world.wait(700)
    assert (issue.state, issue.labels) == ("open", [])


async def test_a_reporters_mute_does_not_stop_a_maintainers_waiting_close(world):
    await world.start("rules: {id: r, on: {label: Bug}, then: {reply: Bye, close: yes}}")
    issue = await world.open()
    world.github.faults.add(Fault(request=POST_COMMENT, **LIMIT))
    await world.do("label", issue, "Bug", "mae")
    await world.say(issue, "ada", "/followup mute")
    await world.wait(700)
    assert (issue.state, len(world.replies(issue))) == ("closed", 1)


async def test_a_deleted_comment_gets_no_reply_on_a_retry(world):
    await world.start(HINT)
    issue = await world.open()
    refuse(world, POST_COMMENT)
    await world.do("delete", await world.say(issue, "ben", "cache"), "mae")
    await retry(world)
    assert (world.replies(issue), await world.events(outcome="failed")) == ([], [])


async def test_a_waiting_reminder_is_not_sent_to_a_closed_issue(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    world.github.faults.add(Fault(request=POST_COMMENT, **LIMIT))
    await world.wait(7 * DAY)
    await world.do("close", issue, "mae")
    await world.wait(700)
    assert len(world.replies(issue)) == 1


async def test_the_old_checklist_stays_if_the_one_that_replaces_it_is_dropped(world):
    await world.start(SHIPPED)
    issue = await world.open("Segmentation fault")
    world.github.faults.add(Fault("secondary", POST_COMMENT, status=403, seconds=600))
    command = await world.say(issue, "mae", "/ask cuda")
    await world.do("delete", command, "mae")
    await world.wait(3600)
    [checklist] = world.replies(issue)
    assert "- [ ]" in checklist
