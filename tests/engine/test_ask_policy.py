from bot.model import DAY
from tests.engine.conversation import Conversation, reasons

RULES = """
rules:
  - id: ask
    once: event
    when: {words: crash}
    then: {ask: {for: [os, python], label: needs-info}}
  - {id: ask-gpu, when: {words: cuda}, then: {ask: gpu}}
  - {id: remind, on: {label: needs-info}, after: 7d, then: {reply: Any news}}
  - {id: close, on: {label: needs-info}, after: 21d, then: {reply: Closing, close: yes}}
"""


def test_only_what_is_missing_is_asked_for():
    assert Conversation(RULES, "A crash on Debian").opened.missing == ["python"]
    assert Conversation(RULES, "A crash on Debian with Python 3.11").replies == []


def test_an_answer_ticks_the_checklist_and_the_last_one_removes_the_label():
    thread = Conversation(RULES, "A crash")
    thread.say("ada", "Debian 12")
    assert ("- [x] **Operating system**" in thread.replies[0], thread.labels) == (
        True,
        ["needs-info"],
    )
    thread.edit("A crash with Python 3.11")
    assert (len(thread.replies), thread.labels, thread.wait(30 * DAY)) == (1, [], [])


def test_someone_elses_environment_answers_nothing():
    thread = Conversation(RULES, "A crash")
    assert thread.say("ben", "Debian 12 and Python 3.11").actions == []


def test_a_second_rule_adds_to_the_open_checklist():
    thread = Conversation(RULES, "A crash")
    assert list(map(str, thread.say("ada", "Only with cuda").actions)) == ["revise"]
    assert thread.replies[0].count("- [ ]") == 3


def test_a_bystanders_ask_sets_no_label():
    thread = Conversation(RULES)
    assert list(map(str, thread.say("ben", "A crash").actions)) == ["comment"]


def test_a_thread_gets_three_asks_at_most():
    thread = Conversation(RULES)
    plans = [thread.say(login, "A crash") for login in ("ben", "cy", "di", "ed")]
    assert (len(thread.replies), reasons(plans[-1])) == (3, ["the thread has had its 3 asks"])


def test_removing_the_label_ends_the_ask_and_waives_its_facts():
    thread = Conversation(RULES, "A crash")
    thread.unlabel("Needs-Info")
    assert (thread.wait(30 * DAY), thread.say("ada", "Another crash").actions) == ([], [])


def test_an_answer_reopens_what_the_app_closed_for_want_of_it():
    thread = Conversation(RULES, "A crash")
    thread.wait(22 * DAY)
    assert thread.state == "closed"
    thread.say("ada", "Debian 12")
    assert thread.state == "open"


def test_an_answer_does_not_reopen_what_a_person_closed():
    thread = Conversation(RULES, "A crash")
    thread.close()
    thread.wait(22 * DAY)
    thread.say("ada", "Debian 12 and Python 3.11")
    assert thread.state == "closed"
