import pytest

from bot.model import MINUTE
from tests.world import HINT, SHIPPED

BOT = "@mxnet-label-bot"


@pytest.fixture
async def issue(world):
    world.repo.labels += ["C++", "area/c#"]
    await world.start(SHIPPED)
    return await world.open()


async def test_a_label_that_a_person_removed_before_the_install_is_not_put_back(world):
    issue = world.github.open_issue(world.repo, "ada", "Old")
    world.github.label(issue, "docs", "mae")
    world.github.unlabel(issue, "docs", "mae")
    await world.start(HINT.replace("label: docs", "label: DOCS"))
    await world.say(issue, "ben", "cache")
    assert (issue.labels, len(world.replies(issue))) == ([], 1)


async def test_a_removal_sticks_even_if_the_timeline_lags(world):
    await world.start("rules: {id: r, once: event, then: {label: bug}}")
    issue = await world.open()
    await world.do("unlabel", issue, "Bug", "mae")
    issue.timeline.clear()
    await world.say(issue, "ben", "x")
    assert issue.labels == []


async def test_a_label_in_another_case_is_not_added_again_and_an_edit_removes_none(world):
    await world.start("rules: {id: r, once: event, when: {words: x}, then: {label: bug}}")
    issue = await world.open("x")
    await world.say(issue, "ben", "x")
    await world.do("edit", issue, "y")
    assert (issue.labels, len(world.writes())) == (["Bug"], 1)


async def test_what_a_person_changed_since_the_trigger_is_left_alone(world):
    await world.start("rules: {id: r, on: comment, then: {unlabel: bug, close: yes}}")
    issue = await world.open()
    world.github.hooks.held = True
    await world.say(issue, "ben", "x")
    for deed, *arguments in [("label", "Bug"), ("close",), ("reopen",)]:
        await world.do(deed, issue, *arguments, "mae")
    world.github.hooks.held = False
    await world.settle()
    assert (issue.labels, issue.state) == (["Bug"], "open")


async def test_add_and_remove_take_existing_labels_in_any_case(world, issue):
    await world.say(issue, "ben", f"{BOT} add [bug, c++, AREA/C#]")
    assert issue.labels == ["Bug", "C++", "area/c#"]
    await world.say(issue, "ben", f"{BOT} remove [BUG, Area/C#]\n{BOT} add [docs]")
    assert (issue.labels, world.replies(issue)) == (["C++", "docs"], [])
    await world.say(issue, "ben", f"{BOT} add [bug]")
    assert "Bug" in issue.labels


async def test_an_unknown_label_is_named_and_never_created(world, issue):
    await world.say(issue, "ben", f"{BOT} add [Bug, Nonsense]\n{BOT} remove [*]")
    [reply] = world.replies(issue)
    assert "`Nonsense`" in reply
    assert BOT not in reply
    assert (issue.labels, world.repo.spelling("Nonsense")) == (["Bug"], None)


async def test_update_is_for_maintainers_and_a_slip_strips_nothing(world, issue):
    await world.say(issue, "ben", f"{BOT} add [Bug, C++]")
    for author, labels in [("ben", "docs"), ("mae", "dcos"), ("mae", "")]:
        await world.say(issue, author, f"{BOT} update [{labels}]")
    assert issue.labels == ["Bug", "C++"]
    await world.say(issue, "mae", f"{BOT} update [docs, bug]")
    assert issue.labels == ["Bug", "docs"]


async def test_a_command_says_why_it_does_not_put_a_label_back(world, issue):
    await world.say(issue, "ben", f"{BOT} add [Bug, docs]")
    await world.do("unlabel", issue, "Bug", "mae")
    await world.say(issue, "mae", f"{BOT} update [Bug]")
    assert (issue.labels, "a person took that off" in world.replies(issue)[0]) == (["docs"], True)


async def test_commands_in_quick_succession_see_each_others_work(world, issue):
    world.github.comment(issue, "ben", f"{BOT} add [Bug]")
    world.github.comment(issue, "ben", f"{BOT} remove [Bug]")
    await world.settle()
    assert [entry.event for entry in issue.timeline] == ["labeled", "unlabeled"]


async def test_a_rule_does_not_put_back_what_a_command_took_off(world):
    await world.start(HINT + "  - {id: rm, when: {command: /rm}, then: {unlabel: '{{ args }}'}}")
    issue = await world.open()
    await world.do("label", issue, "docs", "mae")
    await world.say(issue, "mae", "/rm docs")
    await world.say(issue, "ben", "cache")
    assert issue.labels == []


async def test_an_edit_does_not_run_a_command_again_or_in_the_writers_name(world, issue):
    comment = await world.say(issue, "ben", f"{BOT} add [Bug]")
    await world.do("edit", comment, f"{BOT} add [docs]")
    plain = await world.say(issue, "mae", "Hello")
    await world.do("edit", plain, f"{BOT} update [docs]", by="ben")
    assert issue.labels == ["Bug"]


async def test_a_permission_is_cached_only_briefly(world, issue):
    await world.say(issue, "mae", f"{BOT} update [Bug]")
    del world.repo.roles["mae"]
    await world.say(issue, "mae", f"{BOT} update [docs]")
    await world.wait(2 * MINUTE)
    await world.say(issue, "mae", f"{BOT} update [C++]")
    assert issue.labels == ["docs"]


@pytest.mark.parametrize(
    ("author", "text", "muted"),
    [
        ("ada", "/followup mute", True),
        ("mae", "Enough.\n/Followup MUTE", True),
        ("ben", "/followup mute", False),
        ("ada", "> /followup mute", False),
        ("ada", "`/followup mute`", False),
    ],
)
async def test_the_reporter_or_a_maintainer_can_mute(world, author, text, muted):
    await world.start(HINT)
    issue = await world.open()
    command = await world.say(issue, author, text)
    await world.say(issue, "ben", "cache")
    assert (command.reactions, len(world.replies(issue))) == ((["+1"], 0) if muted else ([], 1))
    await world.say(issue, "mae", "/followup unmute")
    await world.do("edit", command, f"{text}\nThanks")
    await world.say(issue, "ben", "cache")
    assert len(world.replies(issue)) == 1


async def test_only_a_command_that_matched_is_treated_as_one(world):
    await world.start("rules: {id: r, when: [{command: /docs}, {words: typo}], then: {reply: Hi}}")
    issue = await world.open()
    for text in ("A typo", "Another typo", "/docs"):
        await world.say(issue, "ben", text)
    assert len(world.replies(issue)) == 2
