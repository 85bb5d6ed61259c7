import pytest

from bot.model import DAY
from tests.engine.conversation import Conversation

ROUNDS = """
status_labels: [waiting, needs-attention]
rules:
  - {id: wait, on: {label: waiting}, then: {reply: Waiting for you, unlabel: needs-attention}}
  - id: answered
    on: comment
    when: {author: reporter, label: waiting}
    then: {unlabel: waiting, label: needs-attention}
  - {id: close, on: {label: waiting}, after: 7d, then: {close: yes}}
"""


@pytest.mark.parametrize("removes_by_hand", [False, True])
def test_every_round_of_a_status_works_like_the_first(removes_by_hand):
    thread = Conversation(ROUNDS)
    for _ in range(3):
        assert thread.label("waiting").fired == ["wait"]
        thread.say("ada", "Here you are")
        assert thread.labels == ["needs-attention"]
        if removes_by_hand:
            assert thread.unlabel("needs-attention").undone == []
    thread.wait(30 * DAY)
    assert thread.state == "open"


def test_without_status_labels_a_rule_still_acts_once():
    thread = Conversation(ROUNDS.replace("status_labels", "x-labels"))
    thread.label("waiting")
    thread.unlabel("waiting")
    assert thread.label("waiting").fired == []


def test_a_new_round_resets_the_cap_on_asks_and_what_was_waived():
    thread = Conversation("""
        status_labels: info
        rules: {id: r, on: {label: info}, then: {ask: {for: os, label: info}}}
    """)
    for _ in range(5):
        assert thread.label("info", by="ada").missing == ["os"]
        thread.unlabel("info")


@pytest.mark.parametrize(("login", "fired"), [("dosubot[bot]", ["r"]), ("other[bot]", [])])
def test_only_a_listed_apps_labels_trigger_rules_and_never_its_texts(login, fired):
    thread = Conversation(
        "{labels_from: DosuBot, rules: {id: r, on: [comment, {label: bug}], then: {reply: Hi}}}"
    )
    assert thread.say(login, "Hello").fired == []
    assert thread.label("bug", by=login).fired == fired


CHAIN = """
rules:
  - {id: c, on: {label: b}, when: {label: a}, then: {label: a, reply: Third}}
  - {id: b, on: {label: a}, once: event, then: {label: b}}
  - {id: a, on: open, then: {label: a, reply: First}}
"""


def test_with_self_one_rules_label_triggers_another_within_the_event_and_once():
    plan = Conversation("labels_from: self" + CHAIN).opened
    assert (plan.fired, plan.labels) == (["a", "b", "c"], ["a", "b"])
    assert plan.reply.startswith("First\n\nThird")
    assert Conversation(CHAIN).opened.fired == ["a"]


def test_a_triggered_rule_can_take_back_the_label_that_triggered_it():
    thread = Conversation("""
        labels_from: self
        rules:
          - {id: mark, on: open, then: {label: close-me}}
          - {id: close, on: {label: close-me}, then: {unlabel: close-me, close: yes}}
    """)
    assert (thread.labels, thread.state) == ([], "closed")


@pytest.mark.parametrize(
    ("role", "login", "fires"),
    [
        ("reporter", "ada", True),
        ("maintainer", "mae", True),
        ("maintainer", "ben", False),
        ("bystander", "ben", True),
        ("bystander", "ada", False),
        ("[maintainer, bystander]", "other[bot]", False),
    ],
)
def test_replied_looks_at_earlier_comments_or_at_those_during_the_wait(role, login, fires):
    rules = f"""
        rules:
          - {{id: now, on: comment, when: {{replied: {role}}}, then: {{label: x}}}}
          - id: later
            on: {{label: go}}
            after: 1d
            when: {{replied: {role}}}
            then: {{label: y}}
    """
    before, during = Conversation(rules), Conversation(rules)
    assert before.say(login, "Hello").fired == []
    assert bool(before.say("cy", "Hello").fired) == fires
    for thread in (before, during):
        thread.label("go")
    during.say(login, "Hello")
    assert [bool(thread.wait(2 * DAY)[0].fired) for thread in (before, during)] == [False, fires]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("```\nrun()\n```", ["code"]),
        ("Try:\n\n    run()", ["code"]),
        ("`run()` and\n```sh\n\n```", []),
        ("See https://example.com/a", ["link"]),
        ("![a](https://example.com/a.png)", ["image"]),
        ('<img src="a.png"> <a href="https://example.com">a</a>', ["link", "image"]),
        ("<!-- https://example.com -->\n- [x] I read [this](https://example.com)", []),
    ],
)
def test_has_looks_at_all_of_the_writers_posts(text, kinds):
    rules = ",".join(
        f"{{id: {kind}, on: comment, when: {{has: {kind}}}, then: {{react: eyes}}}}"
        for kind in ("code", "link", "image")
    )
    thread = Conversation(f"rules: [{rules}]", text)
    assert thread.say("ben", "Hello").fired == []
    assert thread.say("ada", "Hello").fired == kinds
