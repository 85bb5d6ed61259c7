import pytest

from bot.model import DAY
from tests.engine.conversation import Conversation

RULES = """
facts:
  steps: {section: Steps}
rules:
  - {id: ask, when: {words: crash}, then: {ask: {for: FACT, label: needs-info}}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news}}
  - {id: close, on: {label: needs-info}, after: 21d, then: {reply: Closing, close: yes}}
"""
STEPS, SYSTEM = RULES.replace("FACT", "steps"), RULES.replace("FACT", "os")


@pytest.mark.parametrize(
    "reply",
    [
        "Click twice.",
        "1. Open\n2. Click",
        "https://example.com/demo",
        "```\nrun()\n```",
        '<img src="https://example.com/1.png">',
    ],
)
def test_any_reply_answers_a_question_about_a_section(reply):
    thread = Conversation(STEPS, "A crash")
    thread.say("ada", reply)
    assert (thread.labels, "gave us what we asked for" in thread.replies[0]) == ([], True)


@pytest.mark.parametrize(
    ("login", "text"),
    [("ben", "Click twice."), ("ada", "> - [ ] **steps**"), ("ada", "/followup unmute")],
)
def test_a_bystander_a_bare_quote_or_a_command_answers_nothing(login, text):
    thread = Conversation(STEPS, "A crash")
    thread.say(login, text)
    assert thread.labels == ["needs-info"]


def test_the_comment_that_caused_the_ask_does_not_answer_it():
    thread = Conversation(STEPS)
    thread.say("ada", "A crash")
    assert [plan.fired for plan in thread.wait(8 * DAY)] == [["remind"]]


@pytest.mark.parametrize("how", ["comment", "edit"])
def test_after_a_reply_that_was_not_understood_the_label_comes_off_instead(how):
    thread = Conversation(SYSTEM, "A crash")
    if how == "comment":
        thread.say("ada", "It is the usual one")
    else:
        thread.edit("A crash on the usual one")
    assert thread.labels == ["needs-info"]
    thread.wait(60 * DAY)
    assert (len(thread.replies), thread.labels, thread.state) == (1, [], "open")
    thread.say("ada", "Debian, I mean")
    assert "Debian" in thread.replies[0]


def test_that_holds_for_a_clock_that_no_label_started():
    thread = Conversation("""
        rules:
          - {id: ask, on: open, then: {ask: os}}
          - {id: close, on: open, after: 7d, when: {missing: os}, then: {close: yes}}
    """)
    thread.say("ada", "It is the usual one")
    thread.wait(8 * DAY)
    assert thread.state == "open"


def test_a_maintainer_who_sets_the_label_again_starts_the_wait_again():
    thread = Conversation(SYSTEM, "A crash")
    thread.say("ada", "It is the usual one")
    thread.wait(8 * DAY)
    thread.label("needs-info")
    assert [plan.fired for plan in thread.wait(8 * DAY)] == [["remind"]]


@pytest.mark.parametrize("close", ["close: yes", "close: yes, unlabel: needs-info"])
@pytest.mark.parametrize(("login", "state"), [("ada", "open"), ("ben", "closed")])
def test_any_comment_by_the_reporter_reopens(close, login, state):
    thread = Conversation(SYSTEM.replace("close: yes", close), "A crash")
    thread.wait(22 * DAY)
    thread.say(login, "Hello?")
    assert thread.state == state


def test_a_close_for_another_reason_is_not_undone_by_a_comment():
    thread = Conversation("rules: {id: r, when: {words: spam}, then: {close: yes}}", "spam")
    thread.say("ada", "Hello?")
    assert thread.state == "closed"


def test_a_label_that_a_person_had_set_first_stays_on():
    thread = Conversation(SYSTEM)
    thread.label("needs-info")
    thread.say("ada", "A crash")
    thread.say("ada", "On Debian")
    assert thread.labels == ["needs-info"]


def test_a_label_that_a_person_set_to_cause_the_ask_comes_off():
    thread = Conversation("rules: {id: r, on: {label: info}, then: {ask: {for: os, label: info}}}")
    thread.label("info")
    thread.say("ada", "On Debian")
    assert thread.labels == []


@pytest.mark.parametrize("rules", [STEPS, SYSTEM])
def test_an_answer_written_inside_a_quote_is_not_closed_on(rules):
    thread = Conversation(rules, "A crash")
    thread.say("ada", "> - [ ] **The question**: my answer")
    thread.wait(60 * DAY)
    assert (len(thread.replies), thread.labels, thread.state) == (1, [], "open")


def test_a_reply_after_the_last_live_clock_takes_the_label_off_at_once():
    thread = Conversation(SYSTEM.replace("id: close,", "id: close, mode: shadow,"), "A crash")
    thread.wait(8 * DAY)
    thread.say("ada", "It is the usual one")
    assert thread.labels == []


@pytest.mark.parametrize("by", ["mae", "triager[bot]"])
def test_a_reply_to_someone_elses_question_is_not_closed_on(by):
    rules = STEPS.replace("after: ", "when: {missing: steps}, after: ")
    thread = Conversation(f"labels_from: triager{rules}")
    thread.label("needs-info", by)
    thread.say("ada", "Click twice.")
    thread.wait(60 * DAY)
    assert (thread.replies, thread.state) == ([], "open")


def test_an_edit_that_was_not_understood_reopens_too():
    thread = Conversation(STEPS, "A crash")
    thread.wait(22 * DAY)
    thread.edit("A crash. Click twice.")
    assert thread.state == "open"


@pytest.mark.parametrize(("reason", "state"), [("not_planned", "open"), ("completed", "closed")])
def test_giving_up_on_a_status_label_is_undone_by_a_comment(reason, state):
    thread = Conversation(f"""
        status_labels: [waiting]
        rules: {{id: r, on: {{label: waiting}}, after: 7d, then: {{close: {reason}}}}}
    """)
    thread.label("waiting")
    thread.wait(8 * DAY)
    thread.say("ada", "Hello?")
    assert thread.state == state


def test_a_comment_does_not_cancel_a_first_question_that_waits():
    thread = Conversation(
        "rules: {id: r, on: {label: bug}, after: 1h, when: {missing: os}, then: {ask: os}}"
    )
    thread.label("bug")
    thread.say("ada", "It also happens with an empty file.")
    assert [plan.missing for plan in thread.wait(DAY)] == [["os"]]


def test_a_bystanders_ask_does_not_expose_a_reporter_who_answered_a_person():
    thread = Conversation(SYSTEM.replace("after: ", "when: {missing: os}, after: "))
    thread.label("needs-info")
    thread.say("ada", "It is the usual one")
    thread.say("ben", "I get the crash too")
    thread.wait(60 * DAY)
    assert thread.state == "open"


def test_nor_does_the_reporters_own_ask_about_something_else():
    rules = SYSTEM.replace("after: ", "when: {missing: os}, after: ")
    thread = Conversation(rules + "  - {id: gpu, on: open, then: {ask: gpu}}")
    thread.label("needs-info")
    thread.say("ada", "It is the usual one")
    thread.wait(60 * DAY)
    assert (len(thread.replies), thread.state) == (1, "open")
