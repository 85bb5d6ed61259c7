"""`author: regular` is a costly lookup: it is made late, once, and never for the past."""

import pytest

from bot.model import DAY
from tests.forms import AppForm
from tests.world import POST_COMMENT

RULES = "rules: {id: r, on: comment, after: 7d, when: {author: regular}, then: {reply: Ping}}"


def lookups(form):
    return [call for call in form.github.calls if "creator" in call.query]


def make_regular(form, login):
    for _ in range(2):
        form.miss("open_issue", form.repo, login, "An earlier one")


@pytest.mark.parametrize("commenters", [1, 50])
async def test_on_a_recalled_thread_it_is_made_once_and_only_when_the_wait_is_over(
    form, commenters
):
    await form.start(RULES)
    make_regular(form, "user0")
    issue = form.miss("open_issue", form.repo, "ada", "A report")
    for number in range(49, 0, -1):
        form.miss("comment", issue, f"user{number % commenters}", "Same here")
    await form.say(issue, "user0", "Same here")
    await form.wait(6 * DAY)
    assert lookups(form) == []
    await form.wait(2 * DAY)
    assert (len(lookups(form)), len(form.replies(issue))) == (1, 1)
    await form.wait(DAY)
    assert len(lookups(form)) == 1


@pytest.mark.parametrize(("second", "replies"), [("ben", [1, 1]), ("rey", [0, 1])])
async def test_a_later_comment_restarts_the_wait_only_if_the_lookup_says_so(form, second, replies):
    await form.start(RULES)
    for login in ("rex", "rey"):
        make_regular(form, login)
    issue = await form.open()
    await form.say(issue, "rex", "Hello")
    await form.wait(3 * DAY)
    await form.say(issue, second, "Hello")
    for expected in replies:
        await form.wait(4 * DAY)
        assert len(form.replies(issue)) == expected


async def test_a_delayed_write_keeps_its_first_answer(world):
    form, rules = AppForm(world), "rules: {id: r, when: {author: regular}, then: {reply: Hi}}"
    await form.start(rules)
    make_regular(form, "ada")

    def forget():
        world.service.context.app.installations.clear()
        form.repo.issues[1].deleted = True

    form.hold_up(POST_COMMENT, forget)
    issue = await form.open()
    assert (len(lookups(form)), len(form.replies(issue))) == (1, 1)
