"""Who is who: accounts, regulars, maintainers and other Apps."""

import pytest

from bot.model import DAY
from tests.engine.test_maintainers_requests import RULES as REQUESTS
from tests.engine.test_nobody_is_shut_out import STEPS
from tests.engine.test_statuses_and_other_apps import CHAIN, ROUNDS
from tests.service.test_asks import ANSWER, RULES


async def test_a_renamed_reporter_can_answer_and_the_new_owner_of_their_login_cannot(world):
    await world.start(RULES)
    issue = await world.open("A crash")
    world.github.rename_account("ada", "lovelace")
    await world.say(issue, "ada", ANSWER)
    assert issue.labels == ["needs-info"]
    await world.say(issue, "lovelace", ANSWER)
    assert (issue.labels, "@lovelace gave" in world.replies(issue)[0]) == ([], True)


async def test_a_reply_with_the_steps_reopens_and_answers(world):
    await world.start(STEPS)
    issue = await world.open("A crash")
    await world.wait(21 * DAY, step=7 * DAY)
    assert issue.state == "closed"
    await world.say(issue, "ada", "Click twice.")
    assert (issue.state, issue.labels) == ("open", [])


async def test_regulars_are_left_alone_at_the_cost_of_a_cached_listing_made_last(world):
    await world.start("rules: {id: r, unless: {author: [maintainer, regular]}, then: {ask: os}}")

    def listings():
        return sum(call.path == "/repos/acme/net/issues" for call in world.github.calls)

    await world.open("On Debian")
    await world.open(by="mae")
    assert listings() == 0
    issues = [await world.open() for _ in range(3)]
    assert ([len(world.replies(issue)) for issue in issues], listings()) == ([1, 0, 0], 1)


async def test_a_maintainer_asks_and_closes_in_a_thread_that_the_reporter_muted(world):
    await world.start(REQUESTS)
    issue = await world.open("/followup mute")
    await world.say(issue, "mae", "/ask os")
    await world.wait(8 * DAY)
    await world.do("label", issue, "duplicate", "mae")
    assert (len(world.replies(issue)), issue.labels[0], issue.state) == (2, "info", "closed")


async def test_a_second_round_of_waiting_ends_in_needs_attention(world):
    await world.start(ROUNDS)
    issue = await world.open()
    for _ in range(2):
        await world.do("label", issue, "waiting", "mae")
        await world.say(issue, "ada", "Here you are")
        assert issue.labels == ["needs-attention"]
        await world.do("unlabel", issue, "needs-attention", "mae")
    await world.wait(30 * DAY)
    assert (issue.state, len(world.replies(issue))) == ("open", 2)


async def test_another_apps_label_and_our_own_trigger_rules_but_our_echo_does_not(world):
    await world.start(
        "labels_from: [self, dosubot]" + CHAIN + "  - {id: d, on: {label: bug}, then: {reply: Bug}}"
    )
    issue = await world.open()
    assert (issue.labels, len(world.writes())) == (["a", "b"], 2)
    await world.do("label", issue, "Bug", "dosubot[bot]")
    assert world.replies(issue)[-1].startswith("Bug")


async def test_a_reminder_is_left_out_once_someone_else_has_written(world):
    await world.start("""
        rules:
          - {id: r, on: {label: Bug}, after: 1d, unless: {replied: maintainer}, then: {reply: Hi}}
    """)
    issues = [await world.open(), await world.open()]
    for issue, login in zip(issues, ["ben", "mae"], strict=True):
        world.github.comment(issue, "mae", "In the same second as the label")
        world.github.label(issue, "Bug", "mae")
        await world.settle()
        await world.say(issue, login, "Hello")
    await world.wait(2 * DAY)
    assert [len(world.replies(issue)) for issue in issues] == [1, 0]


@pytest.mark.parametrize(("base", "replies"), [("triage", 1), ("read", 0)])
async def test_a_custom_role_counts_as_the_role_that_it_is_built_on(world, base, replies):
    await world.start("rules: {id: r, on: comment, when: {author: maintainer}, then: {reply: Hi}}")
    world.repo.custom_roles["helper"], world.repo.roles["ben"] = base, "helper"
    issue = await world.open()
    await world.say(issue, "ben", "Hello")
    assert len(world.replies(issue)) == replies
