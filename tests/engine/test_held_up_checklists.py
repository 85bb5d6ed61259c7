"""A checklist, its revision and its label are sent late only as far as they are still true."""

from msgspec.structs import replace

from bot.model import DAY
from bot.model.actions import AddLabels, PostComment, ReviseComment
from bot.model.errors import PermanentError
from bot.rules import load_rules
from tests.engine.delays import Delayed

RULES = """
facts:
  steps: {title: Steps, section: Steps}
rules:
  - id: ask
    once: author
    when: {words: crash}
    then: {ask: {for: [os, python], label: needs-info}}
  - {id: steps, when: {words: hang}, then: {ask: {for: steps, label: needs-steps}}}
"""


def held_up(at, rules=RULES):
    talk = Delayed(rules)
    talk.hold_up(at)
    return talk


def test_a_checklist_is_dropped_if_it_was_answered_meanwhile():
    talk = held_up(PostComment)
    talk.say("ada", "A crash")
    talk.say("ada", "Python 3.12 on Debian 12")
    assert talk.resume() == []


def test_a_checklist_leaves_out_what_was_answered_meanwhile():
    talk = held_up(PostComment)
    talk.say("ada", "A crash")
    talk.say("ada", "On Debian 12")
    assert talk.resume() == ["comment", "label"]
    assert (talk.replies[0].count("- ["), talk.replies[0].count("- [ ] **Python")) == (1, 1)


def test_an_asks_label_is_not_set_if_it_was_answered_meanwhile():
    talk = held_up(AddLabels)
    talk.say("ada", "A crash")
    talk.say("ada", "Python 3.12 on Debian 12")
    assert talk.resume() == ["comment"]


def test_an_asks_label_is_set_late_though_the_checklist_is_from_an_earlier_event():
    talk = Delayed(RULES, "A crash")
    talk.hold_up(AddLabels)
    talk.say("ada", "And a hang")
    talk.resume()
    assert talk.labels == ["needs-info", "needs-steps"]


def test_a_bystanders_answer_does_not_keep_the_label_off_the_reporters_ask():
    talk = held_up(AddLabels)
    talk.say("ben", "A crash")
    talk.say("ada", "A hang")
    talk.say("ben", "Python 3.12 on Debian 12")
    assert (talk.resume(), talk.labels) == (["comment", "label"], ["needs-steps"])


def test_a_checklist_is_dropped_if_the_rules_no_longer_define_its_fact():
    talk = held_up(PostComment)
    talk.say("ada", "A hang")
    talk.simulation.rules = load_rules("rules: []")
    assert talk.resume() == []


def test_a_late_revision_goes_to_its_own_checklist():
    talk = Delayed(RULES, "A crash")
    talk.say("ben", "A crash here too")
    talk.say("cal", "The same crash")
    talk.hold_up(ReviseComment)
    talk.say("ben", "On Debian 12")
    assert talk.resume() == ["revise"]
    assert [reply.count("- [x]") for reply in talk.replies] == [0, 1, 0]


def retried_after(talk, meanwhile):
    """The latest plan has failed. It is retried once later events have been handled."""
    work, journal = talk.work, talk.journal
    meanwhile()
    tasks = [
        replace(t, state="pending") if t.state == "failed" else t for t in journal.report.tasks
    ]
    journal.report, journal.ledger = replace(journal.report, tasks=tasks), talk.simulation.ledger
    talk.work, talk.journal = work, journal
    return talk.resume()


def test_a_failed_revision_is_not_retried_once_a_maintainer_has_ended_the_ask():
    talk = Delayed(RULES, "A crash")
    talk.hold_up(ReviseComment, PermanentError("a 422"))
    talk.say("ada", "On Debian 12")
    assert retried_after(talk, lambda: talk.unlabel("needs-info")) == []


def test_a_failed_checklist_is_not_retried_once_a_later_one_has_replaced_it():
    talk = Delayed(RULES)
    talk.hold_up(PostComment, PermanentError("a 422"))
    talk.say("ada", "A crash")
    assert retried_after(talk, lambda: talk.say("ada", "A hang")) == []


def test_a_failed_label_is_not_retried_once_its_ask_is_left_to_people():
    talk = Delayed(RULES + "  - {id: c, on: {label: needs-info}, after: 1d, then: {close: yes}}")
    talk.hold_up(AddLabels, PermanentError("a 422"))
    talk.say("ada", "A crash")

    def hand_over():
        talk.sweep(2 * DAY)
        talk.say("ada", "The usual one")

    assert retried_after(talk, hand_over) == ["comment"]
