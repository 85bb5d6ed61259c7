import re

import pytest

from bot.model import DAY
from bot.sandbox import Fault
from tests.world import POST_COMMENT, SHIPPED

RULES = """
rules:
  - id: ask
    once: author
    when: {words: crash}
    then: {reply: Sorry to hear that., ask: {for: [os, python], label: needs-info}}
  - id: ask-gpu
    when: {words: cuda}
    then: {ask: gpu}
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {state: open}
    then: {reply: Any news?}
  - id: close
    on: {label: needs-info}
    after: 21d
    when: {state: open}
    then: {reply: Closing., close: not_planned}
"""
ANSWER = "Debian 12 and Python 3.11"


@pytest.fixture
async def issue(world):
    await world.start(RULES)
    return await world.open("A crash")


def boxes(reply):
    return [line[3] for line in reply.splitlines() if line.startswith("- [")]


async def test_answers_tick_the_one_checklist_until_it_shrinks(world, database_url):
    await world.start(RULES, DATABASE_URL=database_url)
    issue = await world.open("A crash")
    assert "`python --version`" in world.replies(issue)[0]
    await world.say(issue, "ada", "I'm on win10")
    [reply] = world.replies(issue)
    assert (boxes(reply), issue.labels) == (["x", " "], ["needs-info"])
    assert "Windows 10" in reply
    await world.start()
    await world.say(issue, "ada", "py3.8, and sorry, it is Ubuntu 22.04")
    await world.wait(30 * DAY)
    [reply] = world.replies(issue)
    assert (boxes(reply), issue.labels, issue.state) == ([], [], "open")
    assert reply.startswith("Sorry to hear that.")
    assert "Ubuntu 22.04" in reply


async def test_editing_the_issue_or_a_comment_answers(world, issue):
    comment = await world.say(issue, "ada", "One moment")
    await world.do("edit", issue, title="Crash on Debian")
    assert boxes(world.replies(issue)[0]) == ["x", " "]
    await world.do("edit", comment, "Python 3.9")
    assert issue.labels == []


async def test_a_bare_version_answers_the_only_question_that_it_could(world, issue):
    await world.say(issue, "ada", "18.04")
    assert boxes(world.replies(issue)[0]) == [" ", " "]
    await world.say(issue, "ada", "It's `3.10.2`, thanks!")
    assert boxes(world.replies(issue)[0]) == [" ", "x"]
    await world.say(issue, "ada", "Debian")
    assert ("3.10.2" in world.replies(issue)[0], issue.labels) == (True, [])


@pytest.mark.parametrize("answer", ["1. 1.6.0\n2. Debian\n3. 3.7.4", "1.6.0, Debian, 3.7.4"])
async def test_bare_versions_answer_in_the_order_of_the_checklist(world, answer):
    await world.start(SHIPPED)
    issue = await world.open("Segmentation fault")
    await world.say(issue, "ada", "3.7")
    assert boxes(world.replies(issue)[0]) == [" ", " ", " "]
    await world.say(issue, "ada", answer)
    assert re.search(r"commit\*\*: 1.6.0; .*Debian; .*: 3.7.4", world.replies(issue)[0])


async def test_a_bare_version_is_no_operating_system(world, issue):
    await world.say(issue, "ada", "Python 3.9")
    await world.say(issue, "ada", "1.6.0")
    assert boxes(world.replies(issue)[0]) == [" ", "x"]


async def test_a_comment_that_answers_nothing_writes_nothing(world, issue):
    world.github.calls.clear()
    await world.say(issue, "ada", "Let me look")
    await world.say(issue, "ben", ANSWER)
    assert world.writes() == []


async def test_what_was_given_earlier_is_not_asked_for(world):
    await world.start(RULES)
    issue = await world.open("On Debian")
    await world.say(issue, "ben", "Python 3.9 here")
    await world.say(issue, "ada", "Now a crash")
    assert boxes(world.replies(issue)[0]) == [" "]


async def test_an_edit_that_overtakes_the_opening_is_not_asked_for(world):
    await world.start(RULES)
    world.github.hooks.held = True
    issue = await world.open("A crash")
    await world.do("edit", issue, f"A crash. {ANSWER}")
    for webhook in reversed(world.github.hooks.take()):
        await world.github.hooks.send(webhook)
    await world.settle()
    assert world.replies(issue) == []


async def test_an_answer_reaches_a_checklist_that_is_not_listed_yet(world):
    await world.start(RULES)
    world.github.faults.add(Fault("late", POST_COMMENT, seconds=60))
    issue = await world.open("A crash")
    await world.say(issue, "ada", ANSWER)
    assert (boxes(world.replies(issue)[0]), issue.labels) == ([], [])


async def test_a_later_ask_joins_the_open_checklist(world, issue):
    await world.say(issue, "ada", "Only with cuda")
    [reply] = world.replies(issue)
    assert boxes(reply) == [" "] * 3
    assert reply.endswith("rules=ask,ask-gpu -->")


async def test_bystanders_get_asks_of_their_own_without_a_label_up_to_three(world):
    await world.start(RULES)
    issue = await world.open()
    for name in ("ben", "cy", "di", "ed"):
        await world.say(issue, name, "Same crash")
    await world.say(issue, "cy", ANSWER)
    assert [len(boxes(reply)) for reply in world.replies(issue)] == [2, 0, 2]
    assert issue.timeline == []


@pytest.mark.parametrize("webhook_lost", [False, True])
@pytest.mark.parametrize("how", ["label", "checklist"])
async def test_a_maintainer_ends_the_ask(world, issue, how, webhook_lost):
    world.github.hooks.held = webhook_lost
    if how == "label":
        await world.do("unlabel", issue, "needs-info", "mae")
    else:
        await world.do("delete", issue.comments[0], "mae")
    world.github.hooks.take()
    world.github.hooks.held = False
    world.github.calls.clear()
    await world.wait(30 * DAY, step=10 * DAY)
    await world.say(issue, "ada", ANSWER)
    assert world.writes() == []


async def test_silence_brings_a_reminder_then_a_close_and_an_answer_reopens(world, issue):
    await world.wait(7 * DAY)
    await world.start()
    await world.wait(13 * DAY)
    assert (len(world.replies(issue)), issue.state) == (2, "open")
    await world.wait(DAY)
    assert (len(world.replies(issue)), issue.state_reason) == (3, "not_planned")
    await world.say(issue, "ada", "Why closed?")
    assert (issue.state, issue.labels) == ("open", [])
    await world.say(issue, "ada", ANSWER)
    assert (len(world.replies(issue)), boxes(world.replies(issue)[0])) == (3, [])


async def test_a_persons_close_is_never_undone(world, issue):
    await world.do("close", issue, "mae")
    await world.wait(30 * DAY, step=10 * DAY)
    await world.say(issue, "ada", ANSWER)
    assert (issue.state, len(world.replies(issue))) == ("closed", 1)


@pytest.mark.parametrize(
    ("author", "replies", "labels"), [("ada", 1, []), ("ben", 2, ["needs-info"])]
)
async def test_after_the_reporters_reply_the_clock_restarts_and_only_takes_the_label_off(
    world, issue, author, replies, labels
):
    await world.wait(6 * DAY)
    await world.say(issue, author, "Still looking")
    await world.wait(2 * DAY)
    assert (len(world.replies(issue)), issue.labels) == (replies, ["needs-info"])
    await world.wait(5 * DAY)
    assert (len(world.replies(issue)), issue.labels) == (replies, labels)


async def test_after_downtime_the_reminder_still_gets_its_full_notice(world, issue):
    await world.stop()
    world.clock.now += 60 * DAY
    await world.start()
    await world.wait(13 * DAY, step=DAY)
    assert (len(world.replies(issue)), issue.state) == (2, "open")
    await world.wait(2 * DAY)
    assert issue.state == "closed"


async def test_a_due_clock_finds_an_answer_whose_webhook_was_lost(world, issue):
    world.github.hooks.held = True
    await world.say(issue, "ada", ANSWER)
    await world.wait(7 * DAY)
    assert (len(world.replies(issue)), issue.labels) == (1, [])


async def test_nothing_is_closed_unless_the_explanation_was_delivered(world, issue):
    await world.wait(7 * DAY)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    await world.wait(14 * DAY)
    assert issue.state == "open"
    assert "was not delivered" in (await world.events(outcome="failed"))[0].report.error


async def test_an_ask_that_was_not_delivered_sets_no_label_and_closes_nothing(world):
    await world.start(RULES)
    world.github.faults.add(Fault("status", POST_COMMENT, status=422))
    issue = await world.open("A crash")
    await world.wait(30 * DAY, step=10 * DAY)
    assert (issue.labels, issue.state, world.replies(issue)) == ([], "open", [])


async def test_a_transfer_cancels_the_clocks_and_is_no_new_issue(world, issue):
    moved = await world.do("transfer", issue, world.github.create_repo("acme/other"), "mae")
    world.github.calls.clear()
    await world.wait(30 * DAY)
    assert (world.github.calls, world.replies(moved)) == ([], [])


async def test_an_unsure_answer_is_not_asked_for_and_ticks_a_checklist(world, issue):
    answered = await world.open(
        "A crash on Debian.\n\n### Python version\n\nthe one from the store"
    )
    await world.say(issue, "ada", "Python version: whatever conda installed")
    assert (world.replies(answered), boxes(world.replies(issue)[0])) == ([], [" ", "x"])
