import pytest

from bot.model import DAY
from tests.engine.conversation import Conversation, reasons

RULES = """
facts:
  app: {title: App version, version_of: app}
rules:
  - id: ask
    when: {command: /ask, author: maintainer}
    then: {ask: {for: "{{ args }}", label: info}}
  - {id: auto, when: {words: crash}, then: {ask: {for: app, also: [os, python], label: info}}}
  - {id: remind, on: {label: info}, after: 7d, then: {reply: Any news}}
  - {id: duplicate, on: {label: duplicate}, then: {reply: A duplicate, close: duplicate}}
  - {id: expire, on: {label: wontfix}, after: 1d, then: {reply: Closing, close: yes}}
  - {id: docs, when: {command: /docs}, then: {reply: See the docs}}
"""


@pytest.mark.parametrize(
    "names", ["os, app", "Operating system, app VERSION", "os app", "@ada the os and app, please."]
)
def test_a_command_asks_the_reporter_for_facts_by_id_or_title(names):
    thread = Conversation(RULES)
    assert thread.say("mae", f"/ask {names}").missing == ["os", "app"]
    assert ("@ada, to look" in thread.replies[0], thread.labels) == (True, ["info"])
    assert [plan.fired for plan in thread.wait(8 * DAY)] == [["remind"]]
    thread.say("ada", "Debian, app 1.2")
    assert thread.labels == []


@pytest.mark.parametrize(("names", "asked"), [("colour", []), ("", []), ("os, colour", ["os"])])
def test_an_unknown_name_gets_the_known_ones(names, asked):
    plan = Conversation(RULES).say("mae", f"/ask {names}")
    assert (plan.missing, "I know: `os`, `python`" in plan.reply) == (asked, True)
    assert any("a fact that the rules do not have" in s.why for s in plan.trace) == bool(names)


def test_a_command_does_not_ask_for_what_was_given_but_does_for_what_was_vague():
    thread = Conversation(RULES, "I use the latest version, on Debian")
    assert thread.say("mae", "/ask os, app").missing == ["app"]
    thread.say("ada", "One moment")
    assert thread.labels == ["info"]
    thread.say("ada", "app 1.2")
    assert thread.labels == []


def test_a_command_takes_over_the_open_questions_and_starts_the_wait_again():
    thread = Conversation(RULES, "A crash on Debian")
    thread.wait(6 * DAY)
    thread.say("mae", "/ask cuda")
    assert "continues in a later comment" in thread.replies[0]
    assert thread.wait(6 * DAY) == []
    thread.say("ada", "CUDA 12.1")
    assert thread.labels == ["info"]
    thread.say("ada", "app 1.2")
    assert thread.labels == []


@pytest.mark.parametrize(("fact", "answer"), [("python", "3.11.4"), ("cuda", "12.1")])
def test_a_bare_version_answers_the_latest_question_first(fact, answer):
    thread = Conversation(RULES.replace("[os, python]", "os"), "A crash on Debian")
    thread.say("mae", f"/ask {fact}")
    thread.say("ada", answer)
    assert ("- [ ] **App version**" in thread.replies[1], thread.labels) == (True, ["info"])
    thread.say("ada", "1.2.0")
    assert ("**App version**: 1.2.0" in thread.replies[1], thread.labels) == (True, [])
    assert answer in thread.replies[1]


def test_a_command_starts_a_shadow_rules_wait_again_too():
    thread = Conversation(RULES.replace("id: remind,", "id: remind, mode: shadow,"), "A crash")
    thread.wait(6 * DAY)
    thread.say("mae", "/ask cuda")
    assert thread.wait(6 * DAY) == []


def test_a_label_that_caused_the_first_ask_comes_off_after_the_second():
    rules = RULES.replace("when: {words: crash}", "on: {label: info}")
    thread = Conversation(rules)
    thread.label("info")
    thread.say("mae", "/ask cuda")
    thread.say("ada", "app 1.2 with CUDA 12.1")
    assert thread.labels == []


def test_a_command_asks_again_for_a_section_after_a_reply_that_said_nothing():
    thread = Conversation(RULES.replace("facts:", "facts:\n  steps: {section: Steps}"))
    thread.say("mae", "/ask steps")
    thread.say("ada", "Will do tomorrow")
    assert thread.say("mae", "/ask steps").missing == ["steps"]
    thread.wait(8 * DAY)
    assert thread.labels == ["info"]


def test_also_joins_a_checklist_but_neither_causes_one_nor_keeps_it_open():
    assert Conversation(RULES, "A crash in app 1.2").replies == []
    thread = Conversation(RULES, "A crash on Debian")
    assert thread.opened.missing == ["app", "python"]
    thread.say("ada", "1.2.0")
    assert (thread.labels, "- [ ]" in thread.replies[0]) == ([], False)


def test_the_reporters_mute_does_not_stop_what_a_maintainer_sets_off():
    thread = Conversation(RULES, "/followup mute")
    assert thread.say("ben", "/docs").reply is None
    assert thread.say("mae", "/docs").reply
    assert thread.label("duplicate").reply
    assert thread.state == "closed"


@pytest.mark.parametrize(("muter", "state"), [("ada", "closed"), ("mae", "open")])
def test_only_a_maintainers_mute_stops_a_clock_that_a_maintainer_started(muter, state):
    thread = Conversation(RULES)
    thread.label("wontfix")
    thread.say(muter, "/followup mute")
    thread.wait(2 * DAY)
    assert thread.state == state


def test_a_label_that_the_reporter_set_does_not_get_past_a_mute():
    thread = Conversation(RULES, "/followup mute")
    assert reasons(thread.label("duplicate", by="ada")) == ["the thread is muted"]


def test_a_maintainers_replies_are_outside_the_cap():
    thread = Conversation(RULES)
    for login in ["mae"] * 11 + ["ben"] * 11 + ["mae"]:
        thread.say(login, "/docs")
    assert len(thread.replies) == 22
