import pytest

from bot.model import DAY, HOUR
from tests.service.test_asks import RULES as ASKS

RULES = """
rules:
  - id: later
    after: 2h
    when: {regex: 'ping (?P<what>\\w+)', state: open}
    then: {reply: "Pong {{ match.what }}"}
"""


async def test_a_repeated_trigger_restarts_the_clock_and_other_comments_do_not(world):
    await world.start(RULES)
    issue = await world.open("ping one")
    await world.wait(HOUR)
    await world.say(issue, "ben", "ping two")
    await world.wait(1.5 * HOUR)
    await world.say(issue, "ben", "> ping three")
    assert world.replies(issue) == []
    await world.wait(HOUR)
    assert world.replies(issue)[0].startswith("Pong two")


@pytest.mark.parametrize("change", ["close", "edit", "delete", "lock", "mute", "delete issue"])
async def test_a_due_clock_checks_the_thread_as_it_is_now(world, change):
    await world.start(RULES)
    issue = await world.open()
    comment = await world.say(issue, "ben", "ping one")
    world.github.hooks.held = change != "mute"
    deeds = {
        "close": ("close", issue, "mae"),
        "edit": ("edit", comment, "never mind"),
        "delete": ("delete", comment, "ben"),
        "lock": ("lock", issue, "mae"),
        "mute": ("comment", issue, "ada", "/followup mute"),
        "delete issue": ("delete", issue, "mae"),
    }
    await world.do(*deeds[change])
    await world.wait(3 * HOUR)
    assert (world.replies(issue), await world.events(outcome="failed")) == ([], [])


async def test_a_clock_that_started_in_shadow_mode_sends_nothing_once_its_rule_is_live(world):
    await world.start(RULES + "    mode: shadow")
    issue = await world.open("ping one")
    await world.start(RULES)
    await world.wait(3 * HOUR)
    assert (world.replies(issue), len(await world.events(outcome="shadow"))) == ([], 1)


async def test_the_apps_own_label_starts_clocks_and_triggers_nothing_else(world):
    await world.start("""
        rules:
          - {id: set, on: open, then: {label: new}}
          - {id: now, on: {label: new}, then: {reply: Now}}
          - {id: later, on: {label: new}, after: 1h, then: {reply: Later}}
    """)
    issue = await world.open()
    await world.wait(HOUR)
    assert [reply[:5] for reply in world.replies(issue)] == ["Later"]


async def test_a_clock_follows_a_renamed_repository(world):
    await world.start(RULES)
    issue = await world.open("ping one")
    world.github.rename(world.repo, "acme/renamed")
    await world.wait(3 * HOUR)
    assert len(world.replies(issue)) == 1


async def test_a_dry_run_records_the_reminder_and_the_close_that_follow_an_ask(world):
    await world.start(ASKS, FOLLOWUP_DRY_RUN="on")
    await world.open("A crash")
    await world.wait(24 * DAY, step=8 * DAY)
    would = [event.report.shadow_actions for event in await world.events(outcome="shadow")]
    assert would == [["comment", "close not_planned"], ["comment"], ["comment", "label needs-info"]]
    assert world.writes() == []


async def test_a_live_clock_comes_due_in_shadow_once_its_rule_is_switched_to_that(world):
    await world.start(RULES)
    issue = await world.open("ping one")
    await world.start(RULES + "    mode: shadow")
    await world.wait(3 * HOUR)
    assert (world.replies(issue), len(await world.events(outcome="shadow"))) == ([], 1)


async def test_a_short_dry_run_after_downtime_takes_only_the_clock_that_is_due(world):
    await world.start(ASKS)
    issue = await world.open("A crash")
    await world.stop()
    world.clock.now += 30 * DAY
    await world.start(FOLLOWUP_DRY_RUN="on")
    await world.settle()
    await world.start(FOLLOWUP_DRY_RUN="off")
    await world.wait(15 * DAY)
    assert issue.state == "closed"
