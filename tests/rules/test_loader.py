import json
from contextlib import suppress

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.rules import Example, RulesError, RulesFile, compile_rules, load_rules
from bot.rules.example_reader import EXAMPLE_KEYS
from bot.rules.json_schema import schema
from bot.rules.rule_reader import RULE_KEYS
from tests.trying import faults, matches, rule, tried
from tests.world import ROOT, SHIPPED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_file_loads_however_it_was_saved(encoding, line_break):
    saved = rule("{words: café}").replace("\n", line_break).encode(encoding)
    assert [pattern.written for pattern in load_rules(saved).rules["r"].patterns] == ["café"]


@pytest.mark.parametrize("word", ["no", "on", "+1", "1.10", "null", "0x1F", "2026-01-01"])
def test_a_scalar_stays_as_it_was_written(word):
    assert tried(rule(f"{{words: {word}}}", f"{{label: {word}}}"), f"a {word} b").plan.labels == [
        word
    ]


def test_anchors_and_merge_keys_work():
    rules = """
        x-words: &words [one, two]
        rules:
          - &base {id: a, on: comment, when: {words: [*words, three]}, then: {react: +1}}
          - {<<: *base, id: b}
    """
    assert tried(rules, "two").plan.fired == ["a", "b"]


def test_every_fault_is_reported_at_once_where_it_stands():
    found = faults("""\
        version: 1
        rules:
          - id: a
            when: {wrods: x, author: @ada}
            then:
              label: x
              label: y
          - id: a
            when:
              regex: 'x(?!y)'
              missing: pyhton
            then:
              reply: |
                Hello,
                {{ auther }}
          - id: b
            then:
        \t\t\tlabel: x
    """)
    expected = [
        ("4:12", "did you mean 'words'"),
        ("4:30", 'needs quotes, as in "@ada"'),
        ("7:7", "already on line 6"),
        ("8:9", "already on line 3"),
        ("10:14", "`unless`"),
        ("11:16", "did you mean 'python'"),
        ("15:14", "did you mean 'author'"),
        ("18:1", "tab"),
    ]
    assert [fault.split(": ")[0] for fault in found] == [f"rules.yaml:{at}" for at, _ in expected]
    assert all(hint in fault for fault, (_, hint) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "starts with `version: 1`"),
        ("version: 1", "no `rules:`"),
        ("version: 2\nrules: []", "`version: 1` only"),
        ("rules: []\n---\nrules: []", "second YAML document"),
        (b"rules: [caf\xe9]", "1:12: this is not UTF-8"),
        ("rules: [\a]", "U+0007"),
        ("rules: [{id: a}]", "needs `then`"),
        ("rules: [{then: {label: x}}]", "needs an `id`"),
        ("extends: ../x\nrules: []", "`default` or `owner/repo`"),
        (rule(id="two words"), "without spaces"),
        (rule("crash"), "expected a condition"),
        (rule("{words: []}"), "empty"),
        (rule("{words: }"), "missing"),
        (rule("{in: code}"), "no condition"),
        (rule("{words: !x y}"), "tags"),
        (rule('{regex: "\\d+"}'), "single quotes"),
        (rule("{regex: '(a'}"), "not an RE2 pattern"),
        (rule("{regex: '(a)\\1'}"), "backreferences"),
        (rule("{author: ada}"), "@login"),
        (rule("{fact: {python: '<three'}}"), "not a version range"),
        (rule("{fact: {python: 3.8+}}"), "not a version range"),
        (rule("{fact: {python: ^3.8}}"), "not a version range"),
        (rule("{fact: {python: 3.6-3.8}}"), "not a version range"),
        (rule("{fact: {}}"), "name a fact"),
        (rule("{words: x, in: {}}"), "empty"),
        (rule(on="{}"), "empty"),
        (rule('{regex: "\\bcrash"}'), "single quotes"),
        (rule("{author: '@acme/core'}"), "team"),
        (rule(then="\n      reply: See #123 for that."), "' #'"),
        (rule(then="\n      reply: {{ author }} hello"), 'type "{{ author }} hello"'),
        (rule(then="\n      reply: @{{ author }} hello"), '"@{{ author }} hello"'),
        (rule(then="{reply: null}"), "remove the key"),
        (rule(then="{reply: '{{ title | replace(1) }}'}"), "wrong arguments"),
        (rule(then="{reply: '{{ facts.my-lib }}'}"), 'facts["my-lib"]'),
        ("rules:\n\u00a0\u00a0- id: a", "2:1: this indentation holds a non-breaking"),
        ("version:\u00a01\n\nrules: []", "line 1 has a non-breaking"),
        (rule(after="soon"), "30m"),
        (rule(on="comments"), "did you mean 'comment'"),
        (rule(then="{label: {{ args }} }"), "quotes"),
        (rule(then="{label: " + "x" * 51 + "}"), "50 characters"),
        (rule(then="{ask: {label: x}}"), "needs `for`"),
        (rule(top="facts: {x: {title: X}}"), "exactly one of"),
        ("rules: " + "[" * 100_000, "40 levels"),
        ("#" * 1_000_001, "1,000,000 bytes"),
        (
            "x-0: &0 [a]\n" + "".join(f"x-{n + 1}: &{n + 1} [*{n}, *{n}]\n" for n in range(30)),
            "alias",
        ),
        (
            "x-0: &0 [a]\n" + "".join(f"x-{n + 1}: &{n + 1} [*{n}]\n" for n in range(99)),
            "40 levels",
        ),
        ("rules: &a [*a]", "no anchor &a"),
        (rule("{words: [" + ",".join(f"w{n}" for n in range(10_001)) + "]}"), "over the limit"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_names_its_cause(source, cause):
    assert any(cause in fault for fault in faults(source))


def test_a_failing_example_is_a_fault_beside_the_others():
    source = """rules:
      - {id: a, when: {words: x}, then: {ask: [os, python]}, examples: {
          fires: [y, {text: x on Ubuntu, missing: os}],
          quiet: x}}
      - {id: b, then: {lable: x}}"""
    assert [str(fault) for fault in review([RulesFile(source, "f")]).faults] == [
        (
            "f:3:19: a: this example should fire but is quiet: "
            "“x” is not found in the writer’s words (words, line 2)"
        ),
        "f:3:22: a: this example should ask for os but asks for python",
        (
            "f:4:18: a: this example should be quiet but fires: "
            "“x” is found in the writer’s words (words, line 2)"
        ),
        "f:5:24: unknown action 'lable'; did you mean 'label'?",
    ]


def test_a_child_replaces_adjusts_drops_and_adds_rules():
    parent = (
        "rules: [" + ",".join(f"{{id: {n}, once: author, then: {{label: x}}}}" for n in "abc") + "]"
    )
    child = """{extends: default, rules: [
        {id: a, then: {label: y}}, {id: b, mode: shadow}, {id: c, mode: off},
        {id: d, then: {lock: yes}}]}"""
    rules = compile_rules([RulesFile(child, "child"), RulesFile(parent, "parent")]).rules
    assert [(r.id, r.mode, r.once) for r in rules.values()] == [
        ("a", "live", "thread"),
        ("b", "shadow", "author"),
        ("c", "off", "author"),
        ("d", "live", "thread"),
    ]


def test_one_of_thousands_of_patterns_is_still_found():
    words = ",".join(f"error code {n} in module{n * 7919}" for n in range(4000))
    assert matches(f"{{words: [{words}]}}", f"ERROR code 3999 in module{3999 * 7919}")


EDITS = st.lists(
    st.tuples(
        st.integers(0, 1500), st.integers(0, 12), st.text("{}[]:,-&*!|>'\"@#\t\n a<?%", max_size=4)
    ),
    min_size=1,
    max_size=4,
)
STARTER = (ROOT / "bot/data/starter.yaml").read_text()


def outcome(source):
    try:
        return list(load_rules(source).rules)
    except RulesError as error:
        assert all(1 <= fault.at.line <= source.count("\n") + 2 for fault in error.faults)  # noqa: PT017
        return error.faults


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(EDITS)
def test_a_damaged_file_gives_faults_inside_it_and_the_same_with_crlf(edits):
    source = STARTER
    for start, length, text in edits:
        source = source[: start + 150] + text + source[start + 150 + length :]
    assert outcome(source) == outcome(source.replace("\n", "\r\n"))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.binary(max_size=60))
def test_arbitrary_bytes_hold_no_rule(content):
    with suppress(RulesError):
        assert not load_rules(content).rules


def test_the_shipped_schema_is_the_loaders():
    shipped = json.loads((ROOT / "rules.schema.json").read_text())
    assert shipped == schema(), "run: python -m bot.rules.json_schema > rules.schema.json"
    assert tuple(shipped["$defs"]["rule"]["properties"]) == tuple(RULE_KEYS)
    assert tuple(shipped["$defs"]["example"]["anyOf"][1]["properties"]) == tuple(EXAMPLE_KEYS)


@pytest.mark.parametrize(
    ("source", "valid"),
    [(SHIPPED, True), (STARTER, True), (rule("{wrods: x}"), False), (rule(after="soon"), False)],
    ids=["shipped", "starter", "misspelt", "duration"],
)
def test_the_schema_and_the_loader_agree(source, valid):
    as_an_editor_reads_it = yaml.safe_load(
        source.replace(" on:", " 'on':").replace("{on:", "{'on':")
    )
    assert jsonschema.Draft202012Validator(schema()).is_valid(as_an_editor_reads_it) == valid
    assert (not review([RulesFile(source, "f")]).faults) == valid


@pytest.mark.parametrize(
    ("facts", "project"),
    [("{widget: {version_of: widget}, gadget: {version_of: gadget}}", "widget"), ("{}", "mxnet")],
)
def test_the_nearest_files_first_package_is_the_project(facts, project):
    child = RulesFile(f"{{extends: default, facts: {facts}}}", "child")
    rules = compile_rules([child, RulesFile(SHIPPED, "default")])
    found = explain_example(rules, Example("Since v2.3.0 it hangs")).as_json()["facts"]
    assert found == {project: "2.3.0"}
