import pytest

from bot.model import Attribution, Label
from tests.engine.conversation import Conversation

RULES = """
rules:
  - {id: tag, once: event, when: {words: slow}, then: {label: [Perf, triage]}}
  - {id: add, when: {command: /add}, then: {label: "{{ args }}"}}
  - {id: remove, when: {command: /remove}, then: {unlabel: "{{ args }}"}}
  - {id: reset, when: {words: reset}, then: {unlabel: "area/*", label: area/docs}}
"""


def test_a_label_keeps_its_spelling_and_ignores_case():
    assert (str(Label("Bug")), Label("Bug") != Label("bUG")) == ("Bug", False)
    assert len({Label("STRASSE"), Label("straße")}) == 1


@pytest.mark.parametrize(("glob", "fits"), [("AREA/*", True), ("area/?", False), ("[a]*", False)])
def test_a_glob_ignores_case_and_has_no_brackets(glob, fits):
    assert Label("area/gpu").fits(glob) == fits


def test_labels_go_in_one_request_without_those_that_are_there():
    assert list(map(str, Conversation(RULES, "slow").opened.actions)) == ["label Perf, triage"]
    assert Conversation(RULES, "slow", labels=["PERF"]).opened.labels == ["triage"]


def test_a_label_that_a_person_removed_is_not_put_back_and_counts_against_its_rule():
    thread = Conversation(RULES, "slow")
    assert thread.unlabel("perf").undone == [Attribution("label", "perf")]
    assert thread.say("ben", "slow").actions == []
    assert "a person took that off" in thread.say("ben", "/add perf").reply


def test_a_label_that_another_bot_removed_may_come_back():
    thread = Conversation(RULES, "slow")
    thread.unlabel("Perf", by="other[bot]")
    assert thread.say("ben", "slow").labels == ["Perf"]


def test_only_a_command_puts_back_what_a_command_removed():
    thread = Conversation(RULES, "slow")
    thread.say("ben", "/remove perf")
    assert thread.say("ben", "slow").labels == []
    assert thread.say("ben", "/add perf").labels == ["perf"]


def test_a_label_that_is_both_removed_and_added_stays():
    thread = Conversation(RULES, labels=["Area/Docs", "area/gpu", "bug"])
    assert list(map(str, thread.say("ben", "reset").actions)) == ["unlabel area/gpu"]
