import pytest

from bot.rules import Trigger
from tests.trying import matches, rule, tried


@pytest.mark.parametrize(
    ("when", "text", "example", "holds"),
    [
        ("{contains: ERR}", "an error", {}, True),
        ("{contains: 'a.c'}", "abc", {}, False),
        ("{regex: 'err(or)?$'}", "an ERROR\nmore", {}, True),
        ("{regex: '(?-i)ERR'}", "err", {}, False),
        ("{words: a, contains: b}", "a", {}, False),
        ("[{words: a}, {words: b}]", "b", {}, True),
        ("{all: [{words: a}, {words: b}]}", "a", {}, False),
        ("{any: [{words: a}, {state: open}]}", "", {}, True),
        ("{words: a, unless: [{words: b}, {words: c}]}", "a c", {}, False),
        ("{words: a, unless: {words: b, contains: c}}", "a c", {}, True),
        ("{in: code, any: {words: a}}", "a", {}, False),
        ("{in: code, any: {words: a, in: prose}}", "a", {}, True),
        ("{author: reporter}", "", {"author": "bystander"}, False),
        ("{author: maintainer}", "", {"author": "maintainer"}, True),
        ("{author: [maintainer, '@Zoe']}", "", {"author": "@zoe"}, True),
        ("{label: 'area/*'}", "", {"labels": ("Area/GPU",)}, True),
        ("{label: '[bug]'}", "", {"labels": ("b",)}, False),
        ("{state: closed}", "", {"state": "closed"}, True),
        ("{kind: issue}", "", {"kind": "pull_request"}, False),
        ("{missing: [os, python]}", "on Ubuntu", {}, True),
        ("{missing: os}", "on Ubuntu", {}, False),
        ("{fact: {python: '<3.10'}}", "python 3.9.1", {}, True),
        ("{fact: {python: '<3.10'}}", "python 3.10", {}, False),
        ("{fact: {python: '<3.10'}}", "no idea", {}, False),
        ("{fact: {python: 3.1}}", "python 3.10", {}, False),
        ("{fact: {python: 3.10}}", "python 3.10.4", {}, True),
        ("{fact: {os: linux}}", "on CentOS 7", {}, True),
        ("{fact: {os: [macos, windows]}}", "on CentOS 7", {}, False),
    ],
)
def test_a_condition(when, text, example, holds):
    assert matches(when, text, **example) == holds


@pytest.mark.parametrize("version", ["master", "commit 1234abc"])
def test_a_branch_or_commit_is_given_but_fits_no_range(version):
    top = "facts: {p: {version_of: p}}"
    when = "[{missing: p}, {fact: {p: ['<2', '>=2']}}]"
    assert not tried(rule(when, top=top), f"p {version}").plan.fired


@pytest.mark.parametrize(
    ("text", "args"),
    [
        ("/tag a, b c", ["a", "b c"]),
        ("Thanks!\n  /TAG [a, `b`] please", ["a", "b"]),
        ("/tag[a]\n/tag b", ["a", "b"]),
        ("> quoted\n/tag a", ["a"]),
        ("/tag a <!-- b -->", ["a"]),
        ("/tagged a", []),
        ("say /tag a", []),
        ("> /tag a", []),
        ("`/tag a`", []),
        ("```\n/tag a\n```", []),
        ("<!--\n/tag a\n-->", []),
    ],
)
@pytest.mark.parametrize("on", ["comment", "open"])
def test_a_command_starts_a_line_of_prose(text, args, on):
    assert tried(rule("{command: /tag}", "{label: '{{ args }}'}"), text, on).plan.labels == args


@pytest.mark.parametrize(("on", "labels"), [("comment", []), ("open", ["a"])])
def test_only_a_comment_can_have_a_mail_tail(on, labels):
    text = "Ok\n\nOn Mon, Mar 2, 2026 at 9:00 AM bot <n@example.com> wrote:\n\n/tag a"
    assert tried(rule("{command: /tag}", "{label: '{{ args }}'}"), text, on).plan.labels == labels


def test_a_hidden_command_can_be_matched_on_purpose():
    assert matches("{regex: '^/tag', in: raw}", "<!--\n/tag a\n-->")


def test_a_label_event_reads_the_opening_post_but_runs_no_command_in_it():
    on = Trigger("label", "bug")
    assert tried(rule("{words: tag}", on="{label: b*}"), "/tag a", on).plan.fired
    assert not tried(rule("{command: /tag}", on="{label: b*}"), "/tag a", on).plan.fired


@pytest.mark.parametrize(("wanted", "fits"), [("<3.9", False), (">=3.9", False), (">=3", True)])
def test_a_series_fits_a_range_only_if_all_of_it_does(wanted, fits):
    assert matches(f"{{fact: {{python: '{wanted}'}}}}", "python 3.x") == fits


@pytest.mark.parametrize(
    ("condition", "text", "fires"),
    [
        ("{command: /label}", "/label-remove bug", False),
        ("{command: /close}", "/close.html is gone", False),
        ("{command: /close}", "/close?id=3 returns 500", False),
        ("{command: /close}", "/close. Thanks!", True),
        ("{command: /priority}", "/priority:high", True),
        ("{command: /area-}", "/area-cli", True),
        (
            "{command: /take}",
            "Thanks\n\n\tOn 3 May 2024 at 10:00, Bo <b@x.example> wrote:\n\n/take",
            False,
        ),
        ("{words: F}", "In F# it fails", False),
        ("{words: C}", "C++17 and C", True),
        ("{words: issue}", "See issue#12", True),
        ("{words: .NET}", "At cdn.example.net it fails", False),
        ("{words: .NET}", "With ASP.NET or asp.net", True),
        ("{words: .log}", "See out.log", True),
    ],
)
def test_a_command_or_a_word_is_not_the_start_or_the_end_of_another(condition, text, fires):
    assert bool(tried(rule(condition), text).plan.fired) == fires
