import pytest

from bot.model import Attribution
from tests.engine.conversation import Conversation

HINT = "rules: {id: hint, once: event, when: {words: cache}, then: {reply: Hint, label: docs}}"


@pytest.mark.parametrize(("login", "muted"), [("ada", True), ("mae", True), ("ben", False)])
def test_the_reporter_and_maintainers_can_mute(login, muted):
    thread = Conversation(HINT)
    thread.say(login, "/followup mute")
    assert thread.say("ben", "cache").fired == ([] if muted else ["hint"])


def test_the_last_command_in_a_comment_wins():
    thread = Conversation(HINT, "/followup mute\n/followup unmute")
    assert thread.say("ben", "cache").fired == ["hint"]


def test_a_mute_counts_against_the_rules_that_spoke():
    thread = Conversation(HINT, "cache")
    assert thread.say("ada", "/followup mute").undone == [Attribution("comment")]


@pytest.fixture(params=["[{command: /docs}, {words: typo}]", "[{words: typo}, {command: /docs}]"])
def thread(request):
    return Conversation(f"rules: {{id: r, when: {request.param}, then: {{reply: Hi, label: x}}}}")


def test_a_rule_that_matched_by_its_words_is_no_command(thread):
    assert [thread.say("ben", "a typo").fired for _ in range(2)] == [["r"], []]


def test_a_rule_that_matched_by_its_command_fires_each_time(thread):
    assert [thread.say("ben", "/docs typo").fired for _ in range(2)] == [["r"], ["r"]]


def test_in_a_muted_thread_only_a_command_that_matched_acts(thread):
    thread.say("ada", "/followup mute")
    assert thread.say("ben", "a typo").actions == []
    assert list(map(str, thread.say("ben", "/docs").actions)) == ["label x"]


def test_a_command_that_must_be_absent_makes_no_command_rule():
    thread = Conversation("rules: {id: r, on: comment, unless: {command: /no}, then: {reply: Hi}}")
    assert [thread.say("ben", "Hello").fired for _ in range(2)] == [["r"], []]


def test_in_a_muted_thread_a_rule_that_does_not_match_says_so():
    thread = Conversation(HINT, "/followup mute")
    [step] = thread.say("ben", "> cache\n\nHello").trace
    assert "muted" not in step.why
