import pytest

from bot.replay.review import review
from bot.rules import RulesFile
from tests.trying import rule
from tests.world import SHIPPED


def warnings(source):
    file = RulesFile(source, "f")
    found = review(
        [file, RulesFile("rules: {id: remind, then: {lock: yes}}", "p")] if file.extends else [file]
    )
    assert found.faults == []
    return [warning.message for warning in found.warnings]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (rule(top="facts: {v: {version_of: [my-package]}}"), "replace `my-package`"),
        ("{extends: default, rules: {id: remnid, mode: off}}", "did you mean 'remind'"),
        (rule("{fact: {os: windwos}}"), "did you mean 'windows'"),
        (rule("{fact: {os: osx}}"), "did you mean 'macos'"),
        (rule(then="{reply: 'Hello @{issue-author}'}"), "{issue-author} would be posted"),
        (rule(on="{label: needs-info}"), "`status_labels`"),
        (rule("{label: Awaiting response}"), "`status_labels`"),
    ],
)
def test_a_likely_mistake_loads_with_a_warning(source, message):
    [warning] = warnings(source)
    assert message in warning


@pytest.mark.parametrize(
    "source",
    [
        SHIPPED,
        "{extends: default, rules: {id: remind, mode: off}}",
        rule("{fact: {os: [win, Ubuntu 22.04, bsd, '>=10']}}"),
        rule(then="{reply: 'Write `{name}`, {{ author }}'}"),
        rule(on="{label: needs-info}", top="status_labels: needs-*"),
        rule(on="{label: needs-info}", once="thread"),
        rule(unless="{label: needs-info}", on="{label: bug}"),
    ],
    ids=lambda source: source[-40:],
)
def test_what_is_meant_gets_no_warning(source):
    assert warnings(source) == []


def test_an_override_that_cannot_load_names_the_nearest_id():
    files = [
        RulesFile("{extends: default, rules: {id: remnid, after: 14d}}", "f"),
        RulesFile("rules: {id: remind, then: {lock: yes}}", "p"),
    ]
    assert any("did you mean 'remind'" in fault.message for fault in review(files).faults)
