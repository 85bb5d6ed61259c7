import asyncio
import json

import pytest

from bot.sandbox.hooks import Webhook
from tests.world import HINT, SHIPPED


async def test_a_comment_earns_one_reply_and_a_label(world, database_url):
    await world.start(HINT, DATABASE_URL=database_url)
    issue = await world.open()
    await world.say(issue, "ben", "Is the cache on?")
    [reply] = world.replies(issue)
    assert reply.startswith("@ben see the docs.")
    assert "`hint`" in reply
    assert "`/followup mute`" in reply
    assert issue.labels == ["docs"]


async def test_a_comment_that_matches_nothing_costs_no_api_call(world):
    await world.start(HINT)
    issue = await world.open()
    world.github.calls.clear()
    await world.say(issue, "ben", "Nothing of note")
    await world.say(issue, "ben", "> the cache")
    assert world.github.calls == []
    assert [event.outcome for event in await world.events()][:2] == ["quiet", "idle"]


@pytest.mark.parametrize(("age", "reads"), [(5, False), (90, True)])
async def test_only_an_issue_just_opened_is_answered_without_reading_it(world, age, reads):
    await world.start(HINT)
    await world.open("cache")  # so that the token and the rules are at hand
    world.github.hooks.held = True
    world.github.open_issue(world.repo, "ada", "Another", "cache")
    await world.wait(age)
    world.github.calls.clear()
    world.github.hooks.held = False
    await world.settle()
    methods = [call.method for call in world.github.calls if "/issues/2" in call.path]
    assert (methods.count("POST"), "GET" in methods) == (2, reads)
    assert reads or len(world.github.calls) == 2


@pytest.mark.parametrize("ahead", [0, 45])
async def test_a_new_issue_that_comes_again_after_a_lost_database_is_answered_once(world, ahead):
    world.github.now = lambda: world.clock.now + ahead
    await world.start(HINT)
    issue = await world.open("cache")
    _, opened = world.github.hooks.log[0]
    world.clock.now += 5
    await world.start(DATABASE_URL=f"sqlite:///{world.folder / 'another.db'}")
    world.github.hooks.queue(opened)
    await world.settle()
    assert len(world.replies(issue)) == 1


async def test_an_edit_does_not_count_as_an_issue_just_opened(world):
    await world.start(HINT)
    world.github.hooks.held = True
    issue = await world.open("A question", labels=["docs"])
    await world.do("unlabel", issue, "docs", "mae")
    world.github.hooks.take()  # so that only the timeline tells of the removal
    world.github.hooks.held = False
    await world.do("edit", issue, "cache")
    assert (len(world.replies(issue)), issue.labels) == (1, [])


async def test_a_new_issue_is_not_asked_for_what_a_comment_has_added_since(world):
    await world.start("rules: {id: ask, on: open, then: {ask: os}}")
    world.github.hooks.held = True
    issue = await world.open("A crash")
    await world.say(issue, "ada", "This is on Debian 12.")
    world.github.hooks.held = False
    await world.settle()
    assert world.replies(issue) == []


async def test_a_new_issue_is_not_asked_for_what_was_edited_in_within_the_second(world):
    await world.start("rules: {id: ask, on: open, then: {ask: os}}")
    issue = world.github.open_issue(world.repo, "ada", "A crash")
    world.github.edit(issue, "This is on Debian 12.")
    await world.settle()
    assert world.replies(issue) == []


async def test_one_token_serves_many_replies_and_unchanged_lists_cost_a_304(world):
    await world.start("rules: {id: tag, when: {command: /tag}, then: {label: '{{ args }}'}}")
    for _ in range(3):
        await world.open("/tag bug")
    calls = world.github.calls
    assert sum(call.path.endswith("/access_tokens") for call in calls) == 1
    assert [c.status for c in calls if c.path == "/repos/acme/net/labels"] == [200, 304, 304]


@pytest.mark.parametrize("lose_the_database", [False, True])
async def test_a_rule_speaks_once_across_restarts(world, lose_the_database):
    await world.start(HINT)
    issue = await world.open()
    for number in range(120):
        world.github.comment(issue, "ben", f"Filler {number}")
    await world.say(issue, "ben", "cache")
    elsewhere = {"DATABASE_URL": f"sqlite:///{world.folder}/new.db"} if lose_the_database else {}
    await world.start(**elsewhere)
    await world.say(issue, "ada", "cache again")
    assert len(world.replies(issue)) == 1


async def test_a_copied_marker_silences_nothing(world):
    await world.start(HINT)
    marker = world.replies(await world.open("cache"))[0].rpartition("\n")[2]
    issue = await world.open()
    await world.say(issue, "ben", marker)
    await world.say(issue, "other[bot]", marker)
    await world.say(issue, "ada", "cache")
    assert len(world.replies(issue)) == 1


async def test_parallel_events_and_a_lagging_listing_give_one_comment(world):
    await world.start("rules: {id: hi, on: [open, {label: '*'}], then: {reply: Hello}}")
    github = world.github
    github.hooks.held = True
    github.faults.latency = 0.01
    issue = github.open_issue(world.repo, "ada", "Change", files={})
    for number in range(10):
        github.label(issue, f"l{number}", "mae")
    await asyncio.gather(*map(github.hooks.send, github.hooks.take() * 2))
    await world.settle()
    assert len(world.replies(issue)) == 1


async def test_bots_are_never_answered_nor_is_a_reply_that_holds_its_own_trigger(world):
    await world.start("rules: {id: r, once: event, when: {words: echo}, then: {reply: echo}}")
    issue = await world.open("echo", by="other[bot]")
    await world.say(issue, "other[bot]", "echo")
    assert world.replies(issue) == []
    await world.say(issue, "ben", "echo")
    assert len(world.replies(issue)) == 1


async def test_a_thread_has_a_cap_on_comments(world):
    await world.start("rules: {id: r, on: comment, once: event, then: {reply: Hello}}")
    issue = await world.open()
    for _ in range(12):
        await world.say(issue, "ben", "Hello")
    assert len(world.replies(issue)) == 10
    assert "the thread has had its 10 comments" in await world.reasons()


async def test_the_title_is_not_read_again_with_each_comment(world):
    await world.start(HINT.replace("when:", "once: event\n    when:"))
    issue = await world.open(title="cache")
    await world.say(issue, "ben", "Hello")
    assert len(world.replies(issue)) == 1


async def test_once_per_author(world):
    await world.start(HINT.replace("when:", "once: author\n    when:"))
    issue = await world.open("cache")
    for author in ("ben", "ada", "ben"):
        await world.say(issue, author, "cache")
    assert [reply[:4] for reply in world.replies(issue)] == ["@ada", "@ben"]


async def test_an_edit_fires_only_a_rule_that_it_newly_makes_match(world):
    await world.start("rules: []")
    issue = await world.open()
    old = await world.say(issue, "ben", "cache, from before the rule")
    await world.start(HINT.replace("when:", "once: event\n    when:"))
    await world.do("edit", old, "cache, with a typo mended")
    assert world.replies(issue) == []
    new = await world.say(issue, "ben", "cahce")
    for text in ("cache", "other", "cache"):
        await world.do("edit", new, text, by="mae")
    assert [reply[:4] for reply in world.replies(issue)] == ["@ben"]
    await world.do("edit", issue, title="The cache")
    assert len(world.replies(issue)) == 2


@pytest.mark.parametrize("files", [None, {}], ids=["issue", "pull request"])
async def test_every_trigger(world, files):
    triggers = ["open", "comment", "close", "reopen", "{label: bug}", "{unlabel: bug}"]
    rules = (f"{{id: r{n}, on: {on}, then: {{reply: '{n}'}}}}" for n, on in enumerate(triggers))
    await world.start(f"rules: [{','.join(rules)}]")
    issue = await world.open(files=files)
    await world.say(issue, "ben", "x")
    await world.do("close", issue, "mae")
    await world.do("reopen", issue, "mae")
    await world.do("label", issue, "Bug", "mae")
    await world.do("unlabel", issue, "Bug", "mae")
    assert [reply[0] for reply in world.replies(issue)] == list("012345")


async def test_every_action_runs_with_the_lock_last(world):
    await world.start("""
        rules:
          id: all
          on: comment
          then: {lock: resolved, close: not_planned, react: [eyes, +1], assign: "@mae",
                 label: done, unlabel: "area/*", reply: Bye}
    """)
    issue = await world.open()
    await world.do("label", issue, "Area/C#", "mae")
    comment = await world.say(issue, "ben", "x")
    assert (issue.state_reason, issue.lock_reason) == ("not_planned", "resolved")
    assert (issue.labels, issue.assignees, comment.reactions) == (["done"], ["mae"], ["eyes", "+1"])
    paths = [call.path for call in world.writes()]
    assert paths[0].endswith("/comments")
    assert paths[-1].endswith("/lock")


async def test_reopen_undoes_only_the_apps_own_close(world):
    await world.start("""
        rules:
          - {id: shut, when: {words: shut}, then: {close: yes}}
          - {id: back, when: {words: back}, then: {reopen: yes}}
    """)
    ours, theirs = await world.open("shut"), await world.open("shut")
    await world.do("reopen", theirs, "mae")
    await world.do("close", theirs, "mae")
    for issue in (ours, theirs):
        await world.say(issue, "ada", "back")
    assert (ours.state, theirs.state) == ("open", "closed")


async def test_locked_threads_and_archived_repositories_are_skipped_with_a_reason(world):
    await world.start(HINT)
    issue = await world.open()
    await world.do("lock", issue, "mae")
    await world.say(issue, "mae", "cache")
    world.repo.archived = True
    await world.open("cache")
    assert world.writes() == []
    assert {"the thread is locked", "the repository is archived"} <= set(await world.reasons())


@pytest.mark.parametrize(
    ("rules", "dry_run"),
    [(HINT + "    mode: shadow", "off"), (HINT, "on")],
    ids=["rule", "dry run"],
)
async def test_shadow_decisions_are_recorded_never_sent_and_use_up_nothing(world, rules, dry_run):
    await world.start(rules, FOLLOWUP_DRY_RUN=dry_run)
    issue = await world.open("cache")
    await world.say(issue, "ben", "cache")
    [event] = await world.events(outcome="shadow")
    assert event.report.shadow_actions == ["comment", "label docs"]
    await world.start(HINT, FOLLOWUP_DRY_RUN="off")
    await world.settle()
    assert world.writes() == []
    await world.say(issue, "ben", "cache")
    assert len(world.replies(issue)) == 1


async def test_a_dry_run_does_not_even_react(world):
    await world.start(SHIPPED, FOLLOWUP_DRY_RUN="on")
    issue = await world.open("Segmentation fault")
    await world.say(issue, "ada", "mxnet 1.9, py3.8, Debian\n/followup mute")
    assert world.writes() == []


def listings_of_comments(world):
    return [c for c in world.github.calls if c.method == "GET" and c.path.endswith("/comments")]


async def test_a_first_comment_is_answered_without_listing_the_comments(world):
    await world.start(HINT)
    issue = await world.open()
    await world.say(issue, "ben", "cache")
    assert (len(world.replies(issue)), listings_of_comments(world)) == (1, [])


async def test_a_first_comment_does_not_put_back_a_label_whose_removal_was_missed(world):
    await world.start(HINT)
    issue = await world.open(labels=["docs"])
    world.github.hooks.held = True
    await world.do("unlabel", issue, "docs", "mae")
    world.github.hooks.take()
    world.github.hooks.held = False
    await world.say(issue, "ben", "cache")
    assert (len(world.replies(issue)), issue.labels) == (1, [])


async def say_with_a_count_that_leaves_it_out(world, issue, by, text):
    """GitHub's own example of this webhook does so."""
    hooks = world.github.hooks
    hooks.held = True
    await world.say(issue, by, text)
    [sent] = hooks.take()
    hooks.held = False
    payload = json.loads(sent.body)
    payload["issue"]["comments"] -= 1
    hooks.outbox.append(Webhook(sent.event, sent.action, json.dumps(payload).encode()))
    await world.settle()


@pytest.mark.parametrize("loses_database", [False, True])
async def test_a_count_that_is_one_short_repeats_no_reply(world, loses_database):
    await world.start(HINT)
    issue = await world.open("cache")
    if loses_database:
        await world.start(DATABASE_URL=f"sqlite:///{world.folder / 'new.db'}")
    await say_with_a_count_that_leaves_it_out(world, issue, "ben", "cache")
    assert len(world.replies(issue)) == 1


async def test_a_count_that_is_one_short_hides_no_earlier_answer(world):
    await world.start("rules: {id: r, when: {words: crash}, then: {ask: os}}")
    issue = await world.open()
    await world.say(issue, "ada", "I use Debian 12")
    await say_with_a_count_that_leaves_it_out(world, issue, "ada", "And now a crash")
    assert world.replies(issue) == []
