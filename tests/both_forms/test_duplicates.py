"""`duplicate_of` and the filter `thread`."""

import pytest

from bot.model.named_threads import first_thread_in
from bot.search.references import references_in
from tests.trying import faults, rule, tried

HOME = "https://github.com/acme/net"
RULES = """
rules:
  - id: duplicate
    when: {command: /duplicate}
    then:
      reply: "This is tracked in {{ args | first | thread }}."
      close: duplicate
      duplicate_of: "{{ args | first }}"
      label: duplicate
"""


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12", 12),
        ("of #12.", 12),
        ("(GH-12)", 12),
        ("重复12", 12),
        ("Acme/net#12 and #13", 12),
        (f"[this]({HOME}/issues/12#issuecomment-3)", 12),
        (f"{HOME}/discussions/12", 12),
        ("https://redirect.github.com/acme/net/pull/12/files", 12),
        ("12 and #13", 12),
        ("as 2 others: #12", 12),
        ("in 1.12 of #3", 3),
        ("other/net#12", 0),
        ("https://github.com/acme/network/issues/12", 0),
        ("https://example.com/acme/net/issues/12", 0),
        ("v12 2026-01-02 12b", 0),
        ("1234567890123", 0),
    ],
)
def test_the_first_reference_to_this_repository_counts(text, number):
    assert first_thread_in(text, "acme/net", f"{HOME}/issues/1") == number


async def test_the_command_links_the_original_and_tells_github_of_it(form):
    await form.start(RULES)
    original, issue = await form.open(), await form.open()
    await form.say(issue, "mae", "/duplicate of #1")
    assert form.replies(issue)[0].startswith("This is tracked in #1.\n")
    assert (issue.state_reason, issue.duplicate_of) == ("duplicate", original)
    command = form.last
    await form.do("reopen", issue, "mae")
    await form.forget()
    await form.repeat(command)
    assert (issue.state, len(form.replies(issue))) == ("open", 1)


async def test_a_pull_request_can_be_named_though_github_records_none(form):
    await form.start(RULES)
    await form.open(files={})
    issue = await form.open()
    await form.say(issue, "mae", "/duplicate 1")
    assert (issue.state_reason, issue.duplicate_of) == ("duplicate", None)


@pytest.mark.parametrize("argument", ["", "soon", "2", "99", "1", "other/repo#3"])
async def test_without_another_thread_a_short_reply_replaces_all_actions(form, argument):
    await form.start(RULES)
    deleted, issue, _ = await form.open(), await form.open(), await form.open()
    await form.do("delete", deleted, "mae")
    await form.say(issue, "mae", f"/duplicate {argument}")
    [reply] = form.replies(issue)
    assert reply.startswith("I found no such thread")
    assert (issue.state, issue.labels) == ("open", [])


def test_only_the_filter_makes_a_live_link():
    then = "{reply: '{{ args | first | thread }} {{ args | last }}'}"
    reply = tried(rule("{command: /d}", then), "/d 12, #13").plan.reply
    assert (reply.startswith("#12 "), "#13" in reply) == (True, False)


@pytest.mark.parametrize("close", ["", "close: yes,"])
def test_duplicate_of_needs_its_close(close):
    [fault] = faults(rule(then=f"{{{close} duplicate_of: 12}}"))
    assert "needs `close: duplicate`" in fault


@pytest.mark.parametrize(
    ("text", "threads"),
    [
        ("/duplicate 12", [12]),
        ("Hm.\n/dup of #12", [12]),
        ("```\n/duplicate 12\n```", []),
        ("12", []),
    ],
)
def test_the_index_takes_the_command_for_a_link(text, threads):
    assert references_in(text, HOME).threads == threads
