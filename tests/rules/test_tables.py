"""`each`."""

import pytest

from bot.rules import RulesFile, compile_rules, load_rules
from tests.trying import faults, rule, tried

AREAS = rule(
    '{words: "{{ key }}"}',
    '{label: "{{ value }}"}',
    each="{Documentation: docs, Command line: [cli, tools]}",
)


def test_each_entry_is_a_rule_and_a_value_may_be_a_list():
    plan = tried(AREAS, "On the command line").plan
    assert (plan.fired, plan.labels) == (["r.command-line"], ["cli", "tools"])


def test_an_entry_is_the_authors_own_text():
    table = rule(then='{reply: "{{ value }} {{key}}"}', each='["@team, see #12 for {{ author }}"]')
    assert tried(table).plan.reply.startswith("@team, see #12 for reporter @team")


def test_ids_are_valid_and_distinct_whatever_the_keys_and_their_order():
    keys = ["C++", "C#", "文档", "构建", "x" * 70, "x" * 71, "Plain one"]
    ids = list(load_rules(rule(each=str(keys))).rules)
    assert (len(set(ids)), ids[-1]) == (len(keys), "r.plain-one")
    assert list(load_rules(rule(each=str(keys[::-1]))).rules) == ids[::-1]


@pytest.mark.parametrize(
    ("name", "modes"), [("r", ["off", "off"]), ("r.documentation", ["off", "live"])]
)
def test_an_override_reaches_the_table_or_one_entry(name, modes):
    child = RulesFile(f"extends: default\nrules: [{{id: {name}, mode: off}}]", "child")
    rules = compile_rules([child, RulesFile(AREAS, "parent")])
    assert [found.mode for found in rules.rules.values()] == modes


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (rule(each="[]"), "this is empty"),
        (rule(then='{reply: "See {{ value }}"}', each="{a: [b, c]}"), "only fill a whole value"),
        (rule(then='{reply: "{{ key }}"}'), "unknown template variable 'key'"),
        (rule(each=str(list(range(5001)))), "over the limit of 5,000 rules"),
        (rule(then=f"{{reply: {'x' * 9000}}}", each=str(list(range(500)))), "tables are over"),
    ],
    ids=range(5),
)
def test_a_faulty_table_is_named(source, message):
    assert message in faults(source)[0]
