import pytest

from bot.rules.arguments import split_arguments
from tests.trying import rule, tried


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("needs info", ["needs info"]),
        ("needs info, bug", ["needs info", "bug"]),
        ("@ann @bo", ["@ann", "@bo"]),
        ('"needs info" bug docs', ["needs info", "bug", "docs"]),
        ("“needs info” `good start`", ["needs info", "good start"]),
        ('"yes, really", needs info', ["yes, really", "needs info"]),
        ("won't fix, can't tell", ["won't fix", "can't tell"]),
        ('["a b", c] thanks', ["a b", "c"]),
    ],
)
def test_arguments_are_split(text, arguments):
    assert split_arguments(text) == arguments


@pytest.mark.parametrize("text", ["ann bo", "@ann, @bo", "@ann and @bo please"])
def test_logins_need_no_commas(text):
    plan = tried(rule("{command: /assign}", "{assign: '{{ args }}'}"), f"/assign {text}").plan
    assert list(map(str, plan.actions)) == ["assign ann, bo"]
