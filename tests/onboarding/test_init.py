"""`init --from`."""

import pytest

from bot.cli.configuration import DATA
from bot.onboarding.fitting import fit
from bot.replay.review import review
from bot.rules import RulesFile
from tests.onboarding.checkout import checkout, workflow
from tests.trying import tried

FORM = """
name: Bug report
labels: bug, triage
body:
  - {type: hologram, attributes: {label: Scene}}
  - {type: input, attributes: {label: Last working version}}
  - {type: input, attributes: {label: Node.js version}}
  - {type: input, attributes: {label: Current version, description: "Run `widget about`."}}
  - {type: input, attributes: {label: Operating system}}
  - {type: dropdown, attributes: {label: Area, options: [Please select, Studio, Studio Code, C++]}}
"""
FEATURE = "name: Feature\nlabels: [triage]\nbody: [{type: input, attributes: {label: Idea}}]"
TEMPLATE = """---
name: Bug report
---
**What happened**
Say what went wrong, such as a crash on Windows 11.

**Versions**
<!-- The exact ones -->
- This plugin:
- Minecraft:
"""


def fitted(folder, files):
    text, notes = fit(checkout(folder, files), (DATA / "starter.yaml").read_text())
    found = review([RulesFile(text, "fitted")])
    assert (found.faults, found.warnings) == ([], [])
    return text, notes


async def test_a_form_gives_rules_that_ask_only_when_its_version_is_dodged(world):
    waiting = workflow("lee-dohm/no-response@v1", "{responseRequiredLabel: 'status: waiting'}")
    files = {
        "ISSUE_TEMPLATE/bug.yml": FORM.replace("\n", "\r\n").encode("utf-8-sig"),
        "ISSUE_TEMPLATE/feature.yml": FEATURE,
        "ISSUE_TEMPLATE/broken.yml": "name: [",
        "workflows/waiting.yml": waiting,
    }
    run = await world.run("init", "--from", checkout(world.folder, files))
    for words in ("Found", "Guessed", "broken.yml: line", "unknown type 'hologram'"):
        assert words in run.out
    await world.start()
    body = "### Current version\n\n{}\n\n### Area\n\nStudio Code"
    dodged, given = [await world.open(body.format(v), labels=["bug"]) for v in ("N/A", "nightly-7")]
    feature = await world.open("### Idea\n\nMore.", labels=["triage"])
    assert "Run `widget about`." in world.replies(dodged)[0]
    assert [i.labels for i in (dodged, given, feature)] == [
        ["bug", "status: waiting"],
        ["bug"],
        ["triage"],
    ]
    fired = {rule for event in await world.events() for rule in event.report.rules}
    assert fired == {"missing-version", "area.studio-code"}


def test_a_template_is_known_by_its_heading_and_its_sample_text_is_no_answer(tmp_path):
    text, _ = fitted(tmp_path, {"ISSUE_TEMPLATE/bug_report.md": TEMPLATE})
    untouched = TEMPLATE.partition("\n---\n")[2].replace("Minecraft:", "Minecraft: 1.21")
    assert tried(text, untouched, on="open").plan.missing == ["version", "os"]
    assert not tried(text, untouched.replace("plugin:", "plugin: 4.2"), on="open").plan.actions
    assert not tried(text, "A question.", on="open").plan.actions


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"/pyproject.toml": '[project]\nname = "gizmo"'}, "[gizmo]"),
        ({"/package.json": '{"name": "@acme/gizmo"}'}, "['@acme/gizmo', gizmo]"),
        ({"/package.json": '{"name": "@acme/gizmo-monorepo"}'}, "[gizmo]"),
        ({"/Cargo.toml": '[package]\r\nname = "gizmo"'}, "[gizmo]"),
        ({"/go.mod": "module example.com/acme/gizmo/v2\n"}, "[gizmo]"),
        ({"/package.json": "{"}, "[widget]"),
    ],
)
def test_without_a_form_it_is_the_starter_with_the_packages_name(tmp_path, files, names):
    assert f"version_of: {names}" in fitted(tmp_path, files)[0]
