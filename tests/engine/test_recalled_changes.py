"""A label or a close has no marker, and yet it is known later which rule made it, and why."""

import re

import pytest
from msgspec.structs import replace

from bot.model import DAY, Change, Label, Person
from bot.model.actions import AddLabels, Close, RemoveLabel
from bot.model.errors import PermanentError
from bot.rules import load_rules
from tests.engine.delays import Delayed, Stateless

BOT = "other[bot]"
ASK = "{id: ask, when: {words: crash}, then: {ask: {for: [os, python], label: needs-info}}}"
GIVE_UP = "{id: close, on: {label: needs-info}, after: 7d, then: {close: not_planned}}"
ANSWER = "Python 3.12 on Debian 12"


@pytest.fixture(params=[Delayed, Stateless], ids=["stored", "recalled"])
def start(request):
    return lambda *rules, **thread: request.param(f"rules: [{', '.join(rules)}]", **thread)


@pytest.mark.parametrize("first", ["opening", "comment"])
def test_a_rule_that_only_labels_fires_once(start, first):
    rule = "{id: r, when: {words: cache}, then: {label: docs}}"
    talk = start(rule, body="cache" if first == "opening" else "")
    talk.say("ben", "cache" if first == "comment" else "Hello")
    assert talk.labels == ["docs"]
    talk.unlabel("docs", by=BOT)
    talk.say("cal", "cache")
    assert talk.labels == []


@pytest.mark.parametrize("on", ["edit", "[open, edit]"])
def test_nor_does_it_fire_again_for_a_second_edit(start, on):
    talk = start(f"{{id: r, on: {on}, then: {{label: docs}}}}")
    talk.edit("More")
    assert talk.labels == ["docs"]
    talk.unlabel("docs", by=BOT)
    talk.edit("Yet more")
    assert talk.labels == []


def test_a_rule_that_only_assigns_fires_once(start):
    talk = start("{id: r, on: comment, then: {assign: mae}}")
    talk.say("ben", "Hello")
    talk.memory.changes.append(Change("unassign", Person(BOT, bot=True), talk.now + 1, "mae"))
    talk.memory.current = replace(talk.memory.current, assignees=())
    assert talk.say("cal", "Hello").actions == []


def test_a_new_rule_with_a_reply_is_not_taken_for_the_one_that_set_its_label(start):
    talk = start("{id: old, on: comment, then: {label: docs}}")
    talk.say("ben", "Hello")
    new = "rules: {id: new, on: comment, then: {reply: See the docs., label: docs}}"
    talk.simulation.rules = load_rules(new)
    assert talk.say("cal", "Hello").fired == ["new"]


def test_a_mute_holds_for_an_edit_of_its_own_comment(start):
    talk = start("{id: r, when: {words: cache}, then: {reply: See the docs.}}")
    talk.say("ada", "/followup mute")
    talk.edit_comment("/followup mute\nIt is not the cache")
    assert talk.replies == []


def test_an_answer_reopens_a_close_that_no_comment_announced(start):
    talk = start(ASK, GIVE_UP, body="A crash")
    talk.sweep(8 * DAY)
    assert talk.state == "closed"
    talk.say("ada", "I was away")
    assert (talk.state, talk.labels) == ("open", [])


@pytest.mark.parametrize("mode", ["shadow", "off"])
def test_a_close_is_not_put_down_to_a_rule_that_is_not_live(start, mode):
    unanswered = f"{{id: a, mode: {mode}, on: open, when: {{missing: os}}, then: {{close: yes}}}}"
    talk = start(unanswered, "{id: spam, on: open, then: {close: yes}}", ASK)
    talk.say("ada", "Why?")
    assert talk.state == "closed"


def test_a_second_close_for_another_reason_is_not_reopened_by_the_reporter(start):
    announced = GIVE_UP.replace("{close", "{reply: Closing., close")
    talk = start(ASK, announced, "{id: s, on: {label: spam}, then: {close: yes}}", body="A crash")
    talk.sweep(8 * DAY)
    talk.say("ada", "I was away")
    assert talk.state == "open"
    talk.label("spam")
    talk.say("ada", "Why?")
    assert talk.state == "closed"


def test_a_label_that_a_command_took_off_stays_off(start):
    talk = start(
        "{id: untag, when: {command: /untag, author: maintainer}, then: {unlabel: docs}}",
        "{id: r, when: {words: cache}, then: {label: docs}}",
        labels=["docs"],
    )
    talk.say("mae", "/untag")
    talk.say("ben", "cache")
    assert talk.labels == []


def test_an_asks_label_that_a_command_set_begins_no_wait(start):
    tag = "{id: tag, when: {command: /tag, author: maintainer}, then: {label: needs-info}}"
    talk = start(ASK, GIVE_UP, tag)
    talk.say("mae", "/tag")
    talk.sweep(8 * DAY)
    assert (talk.state, talk.labels) == ("open", ["needs-info"])


def test_an_answered_ask_is_not_taken_up_again(start):
    talk = start(ASK, GIVE_UP, body="A crash")
    talk.say("ada", ANSWER)
    talk.label("needs-info")
    assert (talk.say("ada", "Thanks").actions, talk.labels) == ([], ["needs-info"])


def test_a_rule_that_follows_the_apps_own_label_fires_once():
    talk = Stateless("""
        labels_from: self
        rules:
          - {id: first, on: comment, then: {label: bug}}
          - {id: second, on: {label: bug}, then: {label: triage}}
    """)
    talk.say("ben", "Hello")
    talk.unlabel("triage", by=BOT)
    talk.unlabel("bug", by=BOT)
    talk.label("bug")
    assert talk.labels == ["bug"]


def test_the_labels_of_an_issue_form_were_there_at_the_opening():
    talk = Stateless(
        "rules: {id: r, on: open, after: 1d, when: {label: bug}, then: {reply: Hello}}",
        labels=["bug"],
    )
    talk.memory.changes.append(Change("label", Person("ada"), talk.now + 1, "bug"))
    assert talk.sweep(2 * DAY).fired == ["r"]


def test_a_removal_that_the_timeline_does_not_list_yet_is_not_forgotten():
    talk = Delayed("rules: {id: r, when: {words: cache}, then: {label: docs}}")
    talk.lose_ledger()
    talk.simulation.ledger.live.removed_by_person.add(Label("docs"))
    talk.say("ben", "cache")
    assert talk.labels == []


def as_written_by_1_0(talk):
    """That version's markers have no details."""
    reply = talk.memory.posted[-1]
    talk.memory.posted[-1] = replace(
        reply, body=re.sub("<!-- followup-details.*\n", "", reply.body)
    )


@pytest.mark.parametrize(("asked", "labels"), [("ada", []), ("ben", ["needs-info"])])
def test_only_the_reporters_checklist_of_1_0_has_the_label(asked, labels):
    talk = Stateless(f"rules: [{ASK}]")
    talk.say(asked, "A crash")
    if asked == "ben":
        talk.label("needs-info")
    as_written_by_1_0(talk)
    talk.say(asked, ANSWER)
    assert (f"@{asked} gave us" in talk.replies[0], talk.labels) == (True, labels)


def test_a_checklist_of_1_0_is_ticked_though_its_rule_was_renamed():
    talk = Stateless(f"rules: [{ASK}]", "A crash")
    as_written_by_1_0(talk)
    talk.simulation.rules = load_rules(f"rules: [{ASK.replace('id: ask', 'id: renamed')}]")
    talk.say("ada", ANSWER)
    assert ["gave us" in reply for reply in talk.replies] == [True]


def test_a_repeated_run_finishes_what_the_first_left_undone():
    talk = Stateless("rules: {id: r, on: comment, then: {reply: See the docs., label: docs}}")
    talk.hold_up(AddLabels, PermanentError("a 403"))
    talk.say("ben", "Hello")
    talk.handle(talk.work)
    assert (len(talk.replies), talk.labels) == (1, ["docs"])


def test_an_answered_asks_label_that_failed_to_come_off_does_so_instead_of_the_close():
    talk = Stateless(f"rules: [{ASK}, {GIVE_UP}]", "A crash")
    talk.hold_up(RemoveLabel, PermanentError("a 403"))
    talk.say("ada", ANSWER)
    assert talk.labels == ["needs-info"]
    talk.sweep(8 * DAY)
    assert (talk.state, talk.labels) == ("open", [])


def test_a_label_that_a_rule_took_off_may_be_set_by_another(start):
    talk = start(
        "{id: untag, when: {words: solved}, then: {unlabel: docs}}",
        "{id: r, when: {words: cache}, then: {label: docs}}",
        labels=["docs"],
    )
    talk.say("ben", "solved")
    talk.say("ben", "cache")
    assert talk.labels == ["docs"]


def test_a_close_by_a_rule_that_has_gone_is_not_reopened_by_the_reporter(start):
    talk = start("{id: r, on: open, then: {close: yes}}")
    talk.simulation.rules = load_rules(f"rules: [{ASK}, {GIVE_UP}]")
    talk.say("ada", "Why?")
    assert talk.state == "closed"


def test_an_ask_still_waits_after_a_rule_has_closed_and_reopened_its_thread(start):
    talk = start(
        ASK,
        "{id: remind, on: {label: needs-info}, after: 7d, when: {state: open}, then: {reply: Hi}}",
        "{id: shut, on: {label: duplicate}, then: {close: yes}}",
        "{id: back, on: {unlabel: duplicate}, then: {reopen: yes}}",
        body="A crash",
    )
    talk.label("duplicate")
    talk.unlabel("duplicate")
    talk.now += 8 * DAY
    talk.say("ben", "Hello")
    assert talk.sweep(DAY).fired == ["remind"]
    talk.say("ada", "The usual one")
    assert talk.labels == []


def test_a_repeated_run_for_a_label_finishes_a_rule_that_leaves_no_marker():
    talk = Stateless("rules: {id: r, on: {label: spam}, then: {label: done, close: yes}}")
    talk.hold_up(Close, PermanentError("a 403"))
    talk.label("spam")
    talk.handle(talk.work)
    assert talk.state == "closed"


def test_a_question_after_an_answered_checklist_gets_a_comment_of_its_own(start):
    talk = start(
        "{id: first, on: open, then: {ask: os}}",
        "{id: second, on: {label: bug}, then: {ask: python}}",
    )
    talk.say("ada", "On Debian 12")
    talk.label("bug")
    assert ["- [ ]" in reply for reply in talk.replies] == [False, True]
