"""Who did something, and how, decides whether it is an answer, a verdict or a sign of life."""

import pytest
from msgspec.structs import replace

from bot.model import DAY, Edit, Person
from bot.model.actions import PostComment
from bot.model.errors import PermanentError
from tests.engine.delays import Delayed

BOT = "other[bot]"
ASKS = """
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: os, label: needs-info}}}
  - {id: close, on: {label: needs-info}, after: 7d, then: {close: not_planned}}
  - {id: tag, when: {command: /tag, author: maintainer}, then: {label: needs-info}}
"""


@pytest.mark.parametrize(("by", "state"), [(BOT, "open"), ("ben", "closed")])
def test_a_bot_does_not_lift_the_need_for_a_warning_that_failed(by, state):
    talk = Delayed("""
        rules:
          - {id: warn, on: {label: waiting}, after: 7d, then: {reply: Any news?}}
          - {id: close, on: {label: waiting}, after: 14d, then: {close: yes}}
    """)
    talk.label("waiting")
    talk.hold_up(PostComment, PermanentError("a 422"))
    talk.sweep(8 * DAY)
    talk.say(by, "Hello")
    talk.sweep(8 * DAY)
    assert talk.state == state


@pytest.mark.parametrize(("by", "labels"), [(BOT, ["docs"]), ("mae", [])])
def test_only_a_persons_removal_keeps_a_label_off(by, labels):
    talk = Delayed("rules: {id: r, when: {words: cache}, then: {label: docs}}", labels=["docs"])
    talk.unlabel("docs", by=by)
    talk.say("ben", "cache")
    assert talk.labels == labels


@pytest.mark.parametrize(("editor", "state"), [("ada", "open"), ("mae", "closed")])
def test_a_maintainers_edit_of_the_reporters_post_is_not_the_reporters_reply(editor, state):
    talk = Delayed(ASKS, "A crash")
    event = talk.miss(talk.edit, "A crash, tidied up")
    talk.handle(replace(event, edit=Edit(Person(editor), event.thread.title, "A crash")))
    talk.sweep(8 * DAY)
    assert talk.state == state


def test_a_bare_command_is_no_reply():
    talk = Delayed(ASKS, "A crash")
    talk.say("ada", "/followup unmute")
    talk.sweep(8 * DAY)
    assert talk.state == "closed"


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_deleting_a_checklist_ends_its_ask_and_its_wait_at_once(is_confirmed):
    talk = Delayed(ASKS, "A crash")
    state = talk.simulation.ledger.live
    if not is_confirmed:  # so its id is not known
        state.asks = [ask.posted(0) for ask in state.asks]
    checklist = talk.memory.posted.pop(-1)
    talk.handle(talk.simulation.event("delete_comment", Person("mae"), talk.now, comment=checklist))
    assert not talk.simulation.ledger.watching


def test_nothing_is_waited_for_in_a_thread_that_has_gone():
    talk = Delayed(ASKS, "A crash")
    talk.handle(talk.simulation.event("gone", Person("mae"), talk.now))
    assert not talk.simulation.ledger.watching


def test_an_answer_leaves_a_label_on_that_a_maintainers_command_had_set():
    talk = Delayed(ASKS.replace("label: needs-info}, after", "label: other}, after"))
    talk.say("mae", "/tag")
    talk.say("ada", "A crash")
    talk.say("ada", "On Debian 12")
    assert ("gave us" in talk.replies[0], talk.labels) == (True, ["needs-info"])
