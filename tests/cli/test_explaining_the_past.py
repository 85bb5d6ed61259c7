"""`explain` judges a post on GitHub as its thread was at the time."""

import json

import pytest

from bot.sandbox import Fault

RULES = """
rules:
  - {id: form, on: open, when: {label: bug}, then: {reply: Thanks.}}
  - {id: early, on: open, when: {label: docs}, then: {react: eyes}}
  - id: documented
    on: comment
    once: event
    when: {label: docs, state: open}
    then: {react: eyes}
  - {id: done, when: {command: /done, author: maintainer, state: open}, then: {close: yes}}
"""


@pytest.fixture
def github(world):
    world.rules_file.write_text(RULES)
    world.github.hooks.held = True
    return world.github


async def explain(world, comment=None, *flags):
    url = f"{world.github.site}/acme/net/issues/1"
    url += f"#issuecomment-{comment.id}" if comment else ""
    return await world.run("explain", url, *flags, GITHUB_TOKEN=world.github.personal_token)


async def fired(world, comment=None, *flags):
    return json.loads((await explain(world, comment, "--json", *flags)).out)["fired"]


async def test_each_post_sees_the_labels_and_the_state_of_its_time(world, github):
    issue = github.open_issue(world.repo, "ada", "A crash", labels=["bug"])
    comments = []
    for change in (
        lambda: github.unlabel(issue, "bug", "mae"),
        lambda: github.label(issue, "docs", "mae"),
        lambda: github.close(issue, "mae"),
        lambda: github.reopen(issue, "mae"),
    ):
        world.clock.now += 60
        change()
        world.clock.now += 60
        comments.append(github.comment(issue, "ben", "Me too"))
    assert await fired(world) == ["form"]
    assert [await fired(world, each) for each in comments] == [[], ["documented"]] * 2


async def test_a_maintainer_is_known_by_their_role_or_else_named_with_a_flag(world, github):
    comment = github.comment(github.open_issue(world.repo, "ada", "A crash"), "mae", "/done")
    (world.folder / "event.json").write_bytes(github.hooks.take()[-1].body)
    assert await fired(world, comment) == ["done"]
    payload = await world.run("explain", "event.json", "--json", "--role", "write")
    assert json.loads(payload.out)["fired"] == ["done"]
    github.faults.add(Fault("status", "GET .*/permission", status=403, times=2))
    guessed = await explain(world, comment)
    assert ("maintainers are guessed" in guessed.err, "fired done" in guessed.out) == (True, False)
    assert await fired(world, comment, "--role", "write") == ["done"]


async def test_it_tells_what_the_replay_did_before_and_which_flags_it_left_out(world, github):
    issue = github.open_issue(world.repo, "ada", "A crash")
    github.comment(issue, "mae", "/done")
    run = await explain(world, github.comment(issue, "mae", "/done"), "--label", "docs")
    assert "whatever really happened\n  done: close" in run.out
    assert ("a payload: --label." in run.err, "give --on open" in run.out) == (True, False)
