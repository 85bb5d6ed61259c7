"""For the commonest mistakes in YAML, the fault says what to type, and typing that mends it."""

import pytest

from bot.replay.review import review
from bot.rules import RulesFile
from tests.trying import faults, rule, tried


@pytest.mark.parametrize(
    ("mistaken", "to_type", "reply"),
    [
        ("Thanks, we will look", '"Thanks, we will look"', "Thanks, we will look"),
        ("Thanks, close it", '"Thanks, close it"', "Thanks, close it"),
        ("Yes, no, maybe", '"Yes, no, maybe"', "Yes, no, maybe"),
        ("See issue #12", '"See issue #12"', "See issue #12"),
        ("Yes, see #12", '"Yes, see #12"', "Yes, see #12"),
        ("Hi {{ author }}, welcome", '"Hi {{ author }}, welcome"', "Hi "),
        (
            "See [the docs](https://x.example), label: x",
            '"See [the docs](https://x.example)"',
            "See [",
        ),
        ("'It's broken', label: 'bug'", '"It\'s broken"', "It's broken"),
        ("'Ask the users' group'", '"Ask the users\' group"', "Ask the users' group"),
        ("'It's known'", '"It\'s known"', "It's known"),
        ("'Don't, it's known'", "\"Don't, it's known\"", "Don't, it's known"),
    ],
)
def test_a_text_in_braces_is_given_with_its_quotes(mistaken, to_type, reply):
    [fault] = faults(rule(then=f"{{reply: {mistaken}}}"))
    assert f"type {to_type}" in fault
    assert tried(rule(then=f"{{reply: {to_type}}}"), "Hello").plan.reply.startswith(reply)


@pytest.mark.parametrize(
    ("mistaken", "to_type"),
    [
        ("Note: gone", '"Note: gone"'),
        ("{{ author }}, hello", '"{{ author }}, hello"'),
        ("[The docs](https://x.example) say so", '"[The docs](https://x.example) say so"'),
        ("`cache` is gone", '"`cache` is gone"'),
        ("*Thanks* a lot", '"*Thanks* a lot"'),
        ("Note: gone  # for now", '"Note: gone"'),
        ("Docs: /faq, note:read it", '"Docs: /faq, note:read it"'),
        ("See issue #12 first", '"See issue #12 first"'),
        ("'It's known'", '"It\'s known"'),
    ],
)
def test_a_text_on_its_own_line_is_given_with_its_quotes(mistaken, to_type):
    [fault] = faults(f"rules:\n  - id: r\n    then:\n      reply: {mistaken}\n")
    assert f"type {to_type}" in fault


@pytest.mark.parametrize(
    ("rules", "to_type"),
    [
        (rule("{words:crash}"), "words: crash"),
        (rule("{words:[crash, hang]}"), "words: …"),
        ("rules:\n  - id: r\n    when:{words: crash}\n    then: {label: x}\n", "when: …"),
        (rule("{author: reporter, words:crash}"), "words: crash"),
        ("rules:\n  - id: r\n    then:\n      label:bug\n", "label: bug"),
        ("rules:\n  - id: r\n    once:event\n    then: {label: x}\n", "once: event"),
        ("rules:\n  - id:r\n    then: {label: x}\n", "id: r"),
    ],
)
def test_a_colon_without_a_space_is_given_with_one(rules, to_type):
    assert f"type `{to_type}`" in faults(rules)[0]


@pytest.mark.parametrize(("rest", "is_warned_of"), [("#help channel", True), ("# a note", False)])
def test_a_text_that_may_be_cut_off_still_loads(rest, is_warned_of):
    found = review([RulesFile(f"rules:\n  - id: r\n    then:\n      reply: Ask in {rest}\n", "f")])
    assert found.faults == []
    assert any('"Ask in #help channel"' in str(each) for each in found.warnings) == is_warned_of


def test_a_key_that_takes_a_list_is_offered_one():
    [fault] = faults(rule("{words: crash, hang, author: reporter}"))
    assert "type [crash, hang];" in fault


@pytest.mark.parametrize(
    ("pattern", "to_type"), [("a{1,3}b", '"a{1,3}b"'), (r"[a-z]+\d", r"'[a-z]+\d'")]
)
def test_a_pattern_is_given_in_quotes_that_keep_its_backslashes(pattern, to_type):
    [fault] = faults(rule(f"{{regex: {pattern}, author: reporter}}"))
    assert fault.endswith(f"type {to_type}")


@pytest.mark.parametrize(
    "when",
    [
        "{words: [crash, hang}",
        "{words: crash",
        '{words: "crash}',
        "{words: crash}}",
        "{words: crash}, {kind: issue}",
        "{words: [crash, hang] kind: issue}",
        "{any: [{label: bug} {label: crash}]}",
        "words: crash",
        "{words: crash label: bug}",
        '\n      words: "crash" or "hang"',
        "\n      words: [crash, hang],",
        "\n      words: crash, kind: issue",
        '{\n      words: "crash",\n      label: "bug"\n      kind: issue}',
        "\n      about: |\n        Error: cannot open: file\n       kind: issue",
        "\n      about: One of these:\n        - a crash",
    ],
)
def test_quotes_are_not_advised_where_they_would_hide_or_miss_the_mistake(when):
    assert not any("; type " in fault for fault in faults(rule(when)))


def test_a_key_without_its_colon_is_given_with_one():
    [fault] = faults(rule("{label: bug, state open}"))
    assert fault.endswith("type `state: open`")


@pytest.mark.parametrize(
    ("words", "is_warned_of"), [("crash, hang", True), ('"no, thanks"', False), ("[a, b]", False)]
)
def test_a_list_without_brackets_still_loads(words, is_warned_of):
    found = review([RulesFile(rule(f"\n      words: {words}"), "f")])
    assert found.faults == []
    assert any("type [crash, hang]" in str(each) for each in found.warnings) == is_warned_of


def test_logins_with_commas_in_one_text_are_all_assigned():
    [action] = tried(rule(then='{assign: "@ada, @ben"}'), "Hello").plan.actions
    assert action.subjects == ("ada", "ben")
