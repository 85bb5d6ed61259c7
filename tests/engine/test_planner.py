import pytest

from bot.engine.marker import Marker, marker_of
from bot.engine.relevance import relevance
from bot.model import Comment, Event, Ledger, Person, Relevance, Thread
from bot.model.queries import Comments, Role
from bot.replay.memory_thread import APP
from bot.replay.simulation import REPOSITORY
from bot.rules import load_rules
from tests.engine.conversation import planned
from tests.trying import rule, tried

ADA = Person("ada")


def comment(text):
    return Event("k", "comment", REPOSITORY, Thread(1), ADA, comment=Comment(1, ADA, text))


def test_nothing_is_needed_where_a_known_condition_decides():
    rules = load_rules(rule("{author: maintainer, missing: os, words: needle}"))
    assert planned(comment("> needle"), rules).actions == []
    assert planned(comment("needle on Ubuntu"), rules).actions == []
    assert planned(comment("needle"), rules) == Role("ada")


def test_planning_changes_nothing_that_it_was_given():
    rules, answers, ledger = load_rules(rule(then="{reply: Hello}")), {Comments(): []}, Ledger()
    first = planned(comment("x"), rules, answers, ledger)
    assert first.reply
    assert planned(comment("x"), rules, answers, ledger) == first
    assert planned(comment("x"), rules, answers, first.ledger).actions == []


def test_relevance_is_low_only_where_no_rule_can_match():
    rules = load_rules(rule("{words: A_B}"))
    assert relevance(comment("nothing"), rules) is Relevance.IF_WATCHED
    assert relevance(comment(r"a\_b"), rules) is Relevance.SOME
    assert relevance(comment("/followup mute"), rules) is Relevance.SOME


def test_one_comment_has_a_cap_on_its_paragraphs():
    rules = "rules:\n" + "".join(f"- {{id: r{n}, then: {{reply: Hint {n}}}}}\n" for n in range(30))
    decided = tried(rules, "env").plan
    assert decided.reply.count("Hint") == len(decided.fired) == 5


def test_asks_merge_into_one_checklist():
    rules = "rules: [{id: a, then: {ask: [os, python]}}, {id: b, then: {ask: [python, gpu]}}]"
    decided = tried(rules, "on Ubuntu").plan
    assert decided.missing == ["python", "gpu"]
    assert decided.reply.count("- [ ]") == 2


def test_rules_too_costly_for_a_text_are_held_back_with_a_reason():
    rules = rule(
        "{regex: ['[a-z]{900}[0-9]{900}', '[a-y]{900}[0-8]{900}', '[a-x]{900}[0-7]{900}']}"
    )
    assert "too many or too large" in tried(rules, "- " * 130_000).plan.trace[0].why


MARKER = "<!-- followup:1 key=abc to=ada rules=a,b -->"


@pytest.mark.parametrize(
    ("author", "body", "counts"),
    [
        (APP, f"Hello\r\n\r\n{MARKER}\r\n", True),
        (APP, f"Hello\n\n{MARKER}\nEdit: more.", True),
        (APP, f"Hello\n\n{MARKER} Edit: more.", True),
        (APP, f"{MARKER}\n\n{MARKER.replace('abc', 'copied')}", True),
        (APP, f"```\n{MARKER.replace('abc', 'shown')}\n```\n\n{MARKER}\nMore", True),
        (APP, f"```\nnever closed\n\n{MARKER}", True),
        (APP, f"You wrote:\n\n> {MARKER}", False),
        (APP, f"You wrote:\n```\n{MARKER}\n```", False),
        (APP, f"You wrote {MARKER}", False),
        (ADA, MARKER, False),
        (Person("other[bot]", bot=True), MARKER, False),
    ],
)
def test_a_marker_counts_only_in_the_apps_own_words(author, body, counts):
    expected = Marker("abc", "ada", ("a", "b")) if counts else None
    assert marker_of(Comment(1, author, body, created=1, updated=2)) == expected


def test_a_marker_that_was_copied_into_a_rule_is_not_posted():
    reply = tried(rule(then=f'{{reply: "Hello\\n\\n{MARKER}"}}'), "x").plan.reply
    assert marker_of(Comment(1, APP, reply)).rules == ("r",)
