"""`hide`. GitHub keeps no record of it, and a comment that a person has shown again stays shown."""

import pytest

from bot.model import DAY, HOUR
from bot.replay.review import review
from bot.rules import RulesFile
from tests.forms import Form
from tests.trying import rule

RULES = r"""
rules:
  - id: plus-one
    on: [comment, open, edit]
    when: {kind: [issue, pull_request, discussion], regex: '\A\W*\+1\W*\z', in: prose}
    then: {hide: off-topic}
"""
KINDS = [{}, {"files": {}}, {"category": "Ideas"}]


@pytest.mark.parametrize("kind", KINDS)
async def test_each_matching_comment_is_hidden(form, kind):
    await form.start(RULES)
    thread = await form.open("+1", **kind)
    for text in ("+1", "More details", "+1!"):
        await form.say(thread, "ben", text)
    assert [comment.hidden_as for comment in thread.comments] == ["off-topic", "", "off-topic"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("forgets", [False, True])
async def test_one_that_was_shown_again_stays_shown(form, kind, forgets):
    await form.start(RULES)
    comment = await form.say(await form.open(**kind), "ben", "+1")
    posted = form.last
    form.act("hide", comment, "")
    if forgets:
        await form.forget()
    await form.repeat(posted)
    await form.do("edit", comment, "+1 !")
    assert comment.hidden_as == ""


async def test_it_stays_shown_where_showing_it_leaves_no_sign(form):
    await form.start(RULES)
    comment = await form.say(await form.open(), "ben", "+1")
    comment.hidden_as, comment.updated = "", comment.created
    await form.forget()
    await form.repeat(form.last)
    form.world.clock.now += HOUR
    await Form.repeat(form, form.last)  # with no word of its being a repeat
    assert comment.hidden_as == ""


async def test_a_wait_hides_once_in_the_app_and_never_in_a_workflow(form):
    await form.start("rules: [{id: r, on: comment, after: 1d, then: {hide: outdated}}]")
    comment = await form.say(await form.open(), "ben", "Old news")
    await form.wait(2 * DAY)
    assert comment.hidden_as == ("outdated" if form.world.service else "")


async def test_a_persons_reason_stands_and_a_deleted_comment_is_no_failure(form):
    await form.start(RULES)
    issue = await form.open()
    hidden, deleted = (form.act("comment", issue, "ben", "+1") for _ in range(2))
    form.act("hide", hidden, "spam")
    form.act("delete", deleted, "mae")
    form.world.clock.now += 61
    await form.settle()
    assert (hidden.hidden_as, form.world.writes()) == ("spam", [])


def test_hiding_on_a_models_word_gets_a_warning():
    [warning] = review([RulesFile(rule("{about: It is spam}", "{hide: spam}"), "rules")]).warnings
    assert "may hide on a language model's word" in warning.message


async def test_a_comment_that_has_grown_meanwhile_is_not_hidden(form):
    await form.start(RULES)
    comment = form.act("comment", await form.open(), "ben", "+1")
    form.act("edit", comment, "+1, also on Debian")
    await form.settle()
    assert comment.hidden_as == ""
