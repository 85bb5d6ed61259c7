"""Conditions on releases, roles, assignees and milestones, and the triggers for edits and globs."""

import pytest

from bot.model.releases import version_in
from tests.trying import rule, tried

WIDGET = "facts: {widget: {version_of: widget}}"


@pytest.mark.parametrize(
    ("tag", "version"),
    [("v2.4.1", "2.4.1"), ("@a/w2@2.4.1", "2.4.1"), ("w-2.4-1", "2.4"), ("v7", "7"), ("x64", None)],
)
def test_a_tag_may_carry_a_prefix(tag, version):
    assert version_in(tag) == version


@pytest.mark.parametrize(
    ("wanted", "fitting"),
    [
        ("<latest", ["1.9", "2.3.9", "2.4.0"]),
        ("<latest.minor", ["1.9", "2.3.9"]),
        (">=latest.major,<latest.minor", ["2.3.9"]),
        ("latest", ["2.4.1"]),
    ],
)
def test_a_range_may_name_the_latest_release(wanted, fitting):
    rules = rule(f'{{fact: {{widget: "{wanted}"}}}}', top=WIDGET)
    versions = ["1.9", "2.3.9", "2.4.0", "2.4.1"]
    assert [
        v for v in versions if tried(rules, f"widget {v}", latest="v2.4.1").plan.fired
    ] == fitting
    assert not any(tried(rules, f"widget {v}").plan.fired for v in versions)


async def test_the_latest_release_is_fetched_once_and_only_when_needed(world):
    world.repo.latest_tag = "widget-2.4.1"
    await world.start(rule('{fact: {widget: "<latest"}}', '{reply: "Try {{ latest }}."}', WIDGET))
    for body, calls in [("No version", 0), ("widget 2.4.1", 1), ("widget 2.0", 1)]:
        issue = await world.open(body)
        assert sum("releases" in call.path for call in world.github.calls) == calls
    assert world.replies(issue)[0].startswith("Try 2.4.1.")


async def test_a_role_is_a_least_role_and_a_custom_one_counts_as_its_base(world):
    world.repo.roles |= {"wes": "write", "max": "maintain", "cat": "releaser", "amy": "admin"}
    world.repo.custom_roles["releaser"] = "maintain"
    await world.start(rule("{role: maintain}"))
    people = ["ada", "mae", "wes", "max", "cat", "amy"]
    assert [who for who in people if (await world.open(by=who)).labels] == ["max", "cat", "amy"]


async def test_a_label_glob_an_assignee_and_a_milestone(world):
    reply = '{reply: "{% for a in assignees %}@{{ a }} {% endfor %}got {{ label }}"}'
    await world.start(rule('{assignee: "*", milestone: "v2*"}', reply, on="{label: area/*}"))
    issue = await world.open()
    issue.assignees = ["mae", "ben"]
    await world.do("label", issue, "area/docs", "mae")
    issue.milestone = "V2.1"
    await world.do("label", issue, "bug", "mae")
    await world.do("label", issue, "area/cli", "mae")
    assert [reply.partition("\n")[0] for reply in world.replies(issue)] == [
        "@mae @ben got area/cli"
    ]


async def test_each_edit_is_an_event_for_a_rule_that_asks_for_edits(world):
    await world.start(rule("{words: cache}", "{reply: Seen.}", on="edit", once="event"))
    issue = await world.open("cache")
    for body in ("cache, again", "cache, once more", "other"):
        await world.do("edit", issue, body)
    assert len(world.replies(issue)) == 2


async def test_explain_can_state_each_of_them(world):
    when = '{role: admin, assignee: "@mae", milestone: v2, fact: {widget: "<latest"}}'
    world.rules_file.write_text(rule(when, top=WIDGET, on="edit"))
    flags = "--on edit --role admin --assignee mae --milestone v2 --latest v3 --json -"
    assert '"fired": ["r"]' in (await world.run("explain", *flags.split(), stdin=b"widget 2.0")).out
