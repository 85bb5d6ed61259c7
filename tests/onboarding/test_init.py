"""`init --from`."""

import json

import pytest

from bot.cli.configuration import DATA
from bot.onboarding.fitting import fit
from bot.onboarding.form_fields import command_in
from bot.replay.review import review
from bot.rules import RulesFile
from tests.onboarding.checkout import checkout, workflow
from tests.trying import switched_on, tried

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


def fitted(folder, files, label=""):
    text, notes = fit(checkout(folder, files), (DATA / "starter.yaml").read_text(), label=label)
    found = review([RulesFile(text, "fitted")])
    assert (found.faults, found.warnings) == ([], [])
    return switched_on(text), notes


async def test_a_form_gives_rules_that_ask_only_when_its_version_is_dodged(world):
    waiting = workflow("lee-dohm/no-response@v1", "{responseRequiredLabel: 'status: waiting'}")
    files = {
        "ISSUE_TEMPLATE/bug.yml": FORM.replace("\n", "\r\n").encode("utf-8-sig"),
        "ISSUE_TEMPLATE/feature.yml": FEATURE,
        "ISSUE_TEMPLATE/broken.yml": "name: [",
        "workflows/waiting.yml": waiting,
    }
    run = await world.run(
        "init", "--from", checkout(world.folder, files), "--label", "status: waiting"
    )
    for words in ("Found", "Guessed", "broken.yml: line", "unknown type 'hologram'"):
        assert words in run.out
    await world.start(switched_on(world.rules_file.read_text()))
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
    assert fired == {"bug-without-version", "area.studio-code"}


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
        ({"/.git/config": '[remote "origin"]\n\turl = git@example.com:acme/gizmo.git'}, "[gizmo]"),
        ({"/.git/config": '[remote "origin"]\n\turl = https://example.com/a/gizmo/'}, "[gizmo]"),
        ({"/.git/config": "not a config"}, "[widget]"),
    ],
)
def test_without_a_form_it_is_the_starter_with_the_packages_name(tmp_path, files, names):
    assert f"version_of: {names}" in fitted(tmp_path, files)[0]


@pytest.mark.parametrize(
    ("untouched", "sample"),
    [
        ("- Widget version: [see `widget -V`]\n- Shell: zsh", "[see `widget -V`]"),
        ("| package | version |\n| --- | --- |\n| `@widget/core` | `X.Y.Z` |", "X.Y.Z"),
        ("<details><summary>Info</summary>\n\nPaste it\n</details>\n\n- Widget version: ?", "?"),
    ],
    ids=["placeholder", "table", "line in another section"],
)
def test_an_untouched_template_is_asked_and_a_filled_one_is_not(tmp_path, untouched, sample):
    body = f"## Environment\n\n{untouched}\n"
    text, _ = fitted(tmp_path, {"ISSUE_TEMPLATE/bug.md": f"---\nlabels: bug\n---\n{body}"})
    for report, asked in [(body, True), (body.replace(sample, "2.1.0"), False)]:
        assert bool(tried(text, report, on="open", labels=("bug",)).plan.missing) == asked


def form(name, *fields, labels="triage"):
    body = [{"type": kind, "attributes": attributes} for kind, attributes in fields]
    return json.dumps({"name": name, "labels": [labels], "body": body})


def test_another_products_version_is_not_taken_for_the_projects(tmp_path):
    fields = [
        ("input", {"label": "Release channel"}),
        ("dropdown", {"label": "Widget version", "options": ["1.0", "2.0"]}),
        ("input", {"label": "Home Assistant version"}),
    ]
    files = {
        "ISSUE_TEMPLATE/report.yml": form("Report an issue", *fields, labels="🐛 triage"),
        "ISSUE_TEMPLATE/feature.yml": FEATURE,
    }
    assert "field: Widget version" in fitted(tmp_path, files)[0]


def test_a_form_of_any_name_is_for_bugs_if_no_other_is_and_it_asks_for_the_version(tmp_path):
    report = form("Report an issue", ("input", {"label": "Version"}))
    files = {"ISSUE_TEMPLATE/report.yml": report, "ISSUE_TEMPLATE/feature.yml": FEATURE}
    assert asks(fitted(tmp_path, files)[0], "### Version\n\n_No response_")


@pytest.mark.parametrize(
    ("hints", "command"),
    [
        ("Run this:\n\n```bash\nw info; w env\n```", "w info; w env"),
        ("The output of widget --version.", "widget --version"),
        ("e.g. `Widget 1.2.3`", None),
        ("Your widget version.", None),
    ],
)
def test_the_help_names_a_command_only_if_the_form_does(hints, command):
    assert command_in(hints) == command


def asks(rules, report, labels=("bug", "triage")):
    return "version" in tried(rules, report, on="open", labels=labels).plan.missing


@pytest.mark.parametrize(
    ("other_bot", "label"),
    [
        (workflow("actions/stale@v9", "{exempt-issue-labels: needs-more-info}"), "needs-more-info"),
        (workflow("actions/stale@v9", "{exempt-issue-labels: needs-team-feedback}"), "needs-info"),
        (workflow("actions/stale@v9", "{exempt-issue-labels: needs reproduction}"), "needs-info"),
        (workflow("actions/stale@v9", "{only-labels: needs-more-info}"), "needs-info"),
        (workflow("actions/stale@v9", "{only-labels: needs-info}"), "needs-details"),
        (workflow("lee-dohm/no-response@v1", "{responseRequiredLabel: more-info}"), "needs-info"),
        (workflow("a/helper@v3", "{actions: close-issues, labels: need-info}"), "needs-info"),
    ],
)
def test_it_asks_under_no_label_that_closes_or_means_something_else(tmp_path, other_bot, label):
    files = {"ISSUE_TEMPLATE/bug.yml": FORM, "workflows/a.yml": other_bot}
    assert f"status_labels: [{label}]" in fitted(tmp_path, files)[0]


def test_under_such_a_label_by_choice_the_reminder_comes_before_the_close(tmp_path):
    closer = workflow("lee-dohm/no-response@v1", "{responseRequiredLabel: info, daysUntilClose: 6}")
    assert "after: 3d" in fitted(tmp_path, {"workflows/a.yml": closer}, label="info")[0]


def test_a_monorepos_package_is_found_and_its_clis_version_is_not_the_projects(tmp_path):
    lines = ("textarea", {"label": "Environment", "value": "- CLI Version:\n- Gizmo Version:"})
    files = {
        "/package.json": '{"name": "gizmo-framework", "private": true}',
        "/packages/kit/package.json": '{"name": "@gizmo/kit"}',
        "/packages/main/package.json": '{"name": "gizmo"}',
        "ISSUE_TEMPLATE/bug.yml": form("Bug", lines),
    }
    text, _ = fitted(tmp_path, files)
    assert "version_of: [gizmo]" in text
    report = "### Environment\n\n- CLI Version: 3.1.0\n- Gizmo Version: "
    for answer, facts in (("", {}), ("2.4.1", {"version": "2.4.1"})):
        assert tried(text, report + answer, on="open").as_json()["facts"] == facts


def test_each_languages_form_is_mapped(tmp_path):
    headings = {"bug": "Version", "bug.es": "Versión", "bug_zh": "软件版本", "informe": "Versão"}
    names = {"bug": "Bug", "bug.es": "Informe", "bug_zh": "报告", "informe": "Relatório"}
    files = {
        f"ISSUE_TEMPLATE/{stem}.yml": form(names[stem], ("input", {"label": heading}))
        for stem, heading in headings.items()
    }
    text, _ = fitted(tmp_path, files)
    for heading in headings.values():
        assert (asks(text, f"### {heading}\n\nN/A"), asks(text, f"### {heading}\n\nx7")) == (1, 0)


@pytest.mark.parametrize(
    ("template", "filled"),
    [
        ("Setup:\n\n- Python version:\n- Widget version: ", "2.4.1"),
        ("## Versions\n\n- Node: 18.0.0\n- Widget: 1.0.0", "-rc, or rather widget 2.4.1"),
    ],
    ids=["without headings", "with sample values"],
)
def test_a_templates_line_for_the_version_is_found(tmp_path, template, filled):
    text, _ = fitted(tmp_path, {"ISSUE_TEMPLATE/bug.md": template})
    assert (asks(text, template), asks(text, template + filled)) == (True, False)


@pytest.mark.parametrize("heading", ["Loader version", "CLI version", "Environment"])
def test_a_weak_guess_starts_in_shadow_mode_and_says_why(tmp_path, heading):
    files = {
        "/pyproject.toml": '[project]\nname = "gizmo"',
        "ISSUE_TEMPLATE/bug.yml": form("Bug", ("input", {"label": heading})),
    }
    text, notes = fitted(tmp_path, files)
    plan = tried(text, f"### {heading}\n\nN/A", on="open", labels=("triage",)).plan
    assert (plan.fired, f"shadow mode, because “{heading}”" in notes.advice[-1]) == ([], True)


def test_a_dropdown_with_too_many_options_is_named(tmp_path):
    options = ("dropdown", {"label": "Site", "options": [f"site{n}" for n in range(501)]})
    text, notes = fitted(tmp_path, {"ISSUE_TEMPLATE/bug.yml": form("Bug", options)})
    assert ("site7" in text, "over 500 options" in notes.unused[-1]) == (False, True)


async def test_a_terminal_that_knows_only_ascii_is_no_error(world):
    root = checkout(world.folder, {"ISSUE_TEMPLATE/bug.yml": FORM})
    run = await world.run("init", "--from", root, PYTHONIOENCODING="ascii")
    assert (run.status, "Current version" in run.out) == (0, True)


async def test_a_name_that_the_form_does_not_know_keeps_the_question_in_shadow_mode(world):
    field = ("textarea", {"label": "Environment", "value": "- OS:\n- Gizmo:"})
    root = checkout(world.folder, {"ISSUE_TEMPLATE/bug.yml": form("Bug", field, labels="bug")})

    def asked():
        report = "### Environment\n\n- OS: Debian\n- Gizmo: "
        rules = switched_on(world.rules_file.read_text())
        return asks(rules, report + "5.1.0"), asks(rules, report)

    assert "try again with --name" in (await world.run("init", "--from", root)).out
    assert asked() == (False, False)
    await world.run("init", "--from", root, "--name", "Gizmo", "--force")
    assert asked() == (False, True)

    demo = await world.run("demo", "--rules", world.rules_file)
    assert (demo.out.count(" replies "), "MXNet" in demo.out) == (2, False)


async def test_the_starter_takes_names_without_a_checkout(world):
    await world.run("init", "--name", "gizmo", "--name", "@acme/gizmo-*")
    assert "version_of: [gizmo, '@acme/gizmo-*']" in world.rules_file.read_text()
    assert (await world.run("check", "--strict")).status == 0
    assert "--name" in (await world.run("init", "other.yaml", "--name", " ")).err


@pytest.mark.parametrize(
    ("heading", "names"),
    [
        ("FooTube Version", "[FooTube, widget]"),
        ("Which version of Foo Tube are you using?", "[Foo Tube, widget]"),
        ("App version", "[widget]"),
        ("Widget version", "[widget]"),
    ],
)
def test_without_a_manifest_the_forms_heading_gives_the_name(tmp_path, heading, names):
    files = {"ISSUE_TEMPLATE/bug.yml": form("Bug", ("input", {"label": heading}))}
    assert f"version_of: {names}" in fitted(tmp_path, files)[0]


def test_a_label_that_an_unknown_tool_may_close_on_gets_advice(tmp_path):
    closer = workflow("someone/helper@v1", "{actions: close-issues, labels: waiting}")
    _, notes = fitted(tmp_path, {"workflows/close.yml": closer}, label="waiting")
    assert "close.yml may close issues that have the label waiting" in notes.advice[0]


@pytest.mark.parametrize(
    "heading", ["Welche Version verwendest du?", "Versio\u0301n de la aplicacio\u0301n"]
)
def test_a_plain_question_for_the_version_is_no_other_products(tmp_path, heading):
    form = f"name: Bug\nbody: [{{type: input, attributes: {{label: '{heading}'}}}}]"
    _, notes = fitted(tmp_path, {"ISSUE_TEMPLATE/bug.yml": form})
    assert notes.advice == []


@pytest.mark.parametrize("sign", [{"type": "Defect"}, {"labels": ("triage",)}, {}])
def test_a_forms_type_or_its_label_tells_that_an_issue_came_from_it(tmp_path, sign):
    form = "{type: Defect, labels: triage, body: [{type: input, attributes: {label: Version}}]}"
    text, _ = fitted(tmp_path, {"ISSUE_TEMPLATE/report.yml": form})
    assert bool(tried(text, "### Version\n\nN/A", "open", **sign).plan.reply) == bool(sign)


def test_a_list_of_labels_is_no_fault_and_names_the_waiting_label(tmp_path):
    labels = "[{name: stale, description: To be closed}, {name: needs more info, color: '123'}]"
    text, notes = fitted(tmp_path, {"labels.yml": labels})
    assert (notes.unused, "label: needs more info" in text) == ([], True)
