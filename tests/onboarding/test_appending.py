"""`import --into`."""

import pytest

from bot.cli.configuration import DATA
from bot.model import DAY
from bot.onboarding import importing
from bot.onboarding.appending import appended
from bot.onboarding.foreign_yaml import Unusable
from bot.rules import RulesFile, compile_rules, load_rules
from tests.onboarding.checkout import checkout, workflow
from tests.trying import switched_on

CONFIG = {"label-actions.yml": 'support: {comment: "Ask\\n\\nelsewhere.", label: moved}'}
STARTER = (DATA / "starter.yaml").read_text()


@pytest.mark.parametrize(
    "text",
    [
        STARTER,
        "rules:\n- id: a\n  then: {reply: Hi}",
        "rules:\n    - id: a\n      then:\n       reply: |\n        Hi\n# Why\nstatus_labels: x\n",
        "status_labels:\n  - x  # mine\n\nrules:  # mine\n  - {id: a, then: {reply: Hi}}\n",
        "---\nstatus_labels: [Moved]\nrules: []  # none yet\n...\n",
        "version: 1\nstatus_labels:\nrules:\n",
        "status_labels: [\n  x,  # mine\n  y,\n]\nrules: []\n",
    ],
)
def test_the_files_own_rules_settings_and_comments_stay(tmp_path, text):
    result = appended(text, importing.translate(checkout(tmp_path, CONFIG)))
    before, after = load_rules(text), load_rules(result)
    assert list(after.rules) == [*before.rules, "on-support"]
    assert all(after.rules[r.id].fingerprint == r.fingerprint for r in before.rules.values())
    statuses = {*before.status_labels, "moved"}
    assert sorted(map(str.lower, after.status_labels)) == sorted({s.lower() for s in statuses})
    assert all(line.partition("#")[2] in result for line in text.splitlines())


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("rules:\n  - {id: on-support, then: {reply: Hi}}", "earlier import"),
        ("rules: {id: a, then: {reply: Hi}}", "as a list"),
        ('{"rules": []}', "braces"),
        ("  version: 1\n  rules: []", "indented"),
        ("status_labels: &s [x]\nrules:\n  - {id: a, then: {label: *s}}", "anchor"),
        ("x-s: &s [x]\nstatus_labels: *s\nrules: []", "alias"),
    ],
)
def test_a_file_that_cannot_take_the_rules_is_refused(tmp_path, text, why):
    with pytest.raises(Unusable, match=why):
        appended(text, importing.translate(checkout(tmp_path, CONFIG)))


def test_a_file_may_use_facts_of_the_one_that_it_extends(tmp_path):
    text = "extends: default\nrules:\n  - {id: a, then: {ask: version}}\n"
    result = appended(text, importing.translate(checkout(tmp_path, CONFIG)))
    rules = compile_rules([RulesFile(result, "own"), RulesFile(STARTER, "default")])
    assert list(rules.rules)[-2:] == ["a", "on-support"]


async def test_the_joined_file_does_what_both_did_and_is_joined_only_once(world):
    world.rules_file.write_bytes(STARTER.replace("\n", "\r\n").encode("utf-8-sig"))
    command = "import", checkout(world.folder, CONFIG), "--into", world.rules_file
    assert (await world.run(*command)).status == 0
    joined = world.rules_file.read_bytes()
    assert joined.count(b"\n") == joined.count(b"\r\n")
    again = await world.run(*command)
    assert (again.status, world.rules_file.read_bytes()) == (1, joined)

    await world.start(switched_on(world.rules_file.read_text()))
    issue = await world.open("### Version\n\nN/A", labels=["bug"])
    await world.do("label", issue, "support", "mae")
    assert issue.labels == ["bug", "needs-info", "support", "moved"]


async def test_the_reminder_comes_well_before_an_imported_close(world):
    inputs = "{responseRequiredLabel: waiting, daysUntilClose: 7}"
    form = "name: Bug\nlabels: bug\nbody: [{type: input, attributes: {label: Version}}]"
    files = {"workflows/a.yml": workflow("lee-dohm/no-response@v1", inputs)}
    root = checkout(world.folder, files | {"ISSUE_TEMPLATE/bug.yml": form})
    init = await world.run("init", "--from", root, "--label", "waiting")
    assert "closes an issue 7d after" in init.out
    run = await world.run("import", root, "--into", world.rules_file)
    assert "now act on such issues too: no-response" in run.out

    await world.start(switched_on(world.rules_file.read_text()))
    issue = await world.open("### Version\n\nN/A", labels=["bug"])
    await world.wait(4 * DAY)
    assert (len(world.replies(issue)), issue.state) == (2, "open")
    await world.wait(4 * DAY)
    assert (len(world.replies(issue)), issue.state) == (3, "closed")
