"""One person, one repository or one rules file cannot use up what all of them share."""

import json

from bot.model import HOUR, MINUTE, RULES_PATH
from bot.service import check_runs, compiled_rules
from tests.world import HINT

COMMANDS = """
rules:
  - {id: add, when: {command: /label}, then: {label: "{{ args }}"}}
  - {id: remove, when: {command: /unlabel}, then: {unlabel: "{{ args }}"}}
  - {id: hint, when: {words: cache}, then: {reply: See the docs.}}
"""


def flood(world, people, commands):
    issues = [world.github.open_issue(world.repo, "ada", "A report") for _ in range(20)]
    for n in range(commands):
        world.repo.labels.append(f"l{n}")
        world.github.comment(issues[n % 20], people[n % len(people)], f"/label l{n}")
    return issues


async def test_one_persons_flood_waits_and_holds_up_nobody_else(world):
    await world.start(COMMANDS, FOLLOWUP_PACING="on")
    issues = flood(world, ["eve"], 130)
    await world.wait(3 * MINUTE, step=15)
    assert 90 <= len(world.writes()) < 105
    assert world.replies(await world.open("cache"))
    calls = len(world.github.calls)
    await world.wait(15 * MINUTE, step=20)
    assert sum(len(issue.labels) for issue in issues) == 130
    assert len(world.github.calls) - calls < 40 * 10


async def test_repositories_take_turns_once_the_hours_writes_run_out(world, database_url):
    await world.start(COMMANDS, FOLLOWUP_PACING="on", DATABASE_URL=database_url)
    issues = flood(world, [f"person{n}" for n in range(50)], 190)
    await world.wait(3 * MINUTE, step=15)
    other = await world.open("cache", repo=world.github.create_repo("acme/other"))
    await world.wait(30, step=10)
    assert world.replies(other)
    assert sum(len(issue.labels) for issue in issues) < 160


async def test_a_clock_that_jumps_ahead_and_back_parks_nothing(world, database_url):
    await world.start(HINT, FOLLOWUP_PACING="on", DATABASE_URL=database_url)
    await world.wait(6 * HOUR)
    waiting = [world.github.open_issue(world.repo, "ada", "cache") for _ in range(12)]
    await world.settle()
    world.clock.now -= 6 * HOUR
    for issue in waiting:
        issue.known_from = 0
    await world.wait(30, step=10)
    issue = await world.open("cache")
    assert [len(world.replies(each)) for each in [*waiting, issue]] == [1] * 13


async def test_repositories_with_the_same_file_share_its_rules(world, monkeypatch):
    monkeypatch.setattr(compiled_rules, "CAPACITY", 50_000)
    await world.start(HINT)
    in_force = []
    for name, comment in [("a", "same"), ("b", "same"), ("c", "1"), ("d", "2"), ("e", "3")]:
        repo = world.github.create_repo(f"acme/{name}")
        await world.do("push", repo, {RULES_PATH: f"extends: default # {comment}"})
        assert world.replies(await world.open("cache", repo=repo))
        in_force.append(world.service.repository_rules.cached(repo))
    assert in_force[0].rules is in_force[1].rules
    first = world.github.repos["acme/a"]
    assert world.service.repository_rules.cached(first) is None
    assert world.replies(await world.open("cache", repo=first))


async def test_only_a_pull_requests_check_refuses_rules_that_take_much_memory(world, monkeypatch):
    monkeypatch.setattr(check_runs, "MEGABYTES", 1)
    await world.start(HINT)
    patterns = ["cache", *(f"[a-z].{{20}}{n}" for n in range(100))]
    file = json.dumps({"rules": {"id": "a", "when": {"regex": patterns}, "then": {"reply": "Big"}}})
    await world.open(files={RULES_PATH: file}, by="ben")
    [run] = world.repo.check_runs
    assert (run["conclusion"], "than the 1 MB" in run["output"]["summary"]) == ("failure", True)
    await world.do("push", world.repo, {RULES_PATH: file})
    assert "Big" in world.replies(await world.open("cache"))[0]


async def test_the_clocks_that_one_person_starts_count_toward_their_share(world):
    rule = "{id: later, when: {words: cache}, after: 1h, then: {label: docs}}"
    await world.start(f"rules: {rule}", FOLLOWUP_PACING="on")
    issues = [world.github.open_issue(world.repo, "eve", "cache") for _ in range(115)]
    await world.settle()
    await world.wait(HOUR)
    await world.wait(3 * MINUTE, step=15)
    assert 90 <= sum(len(issue.labels) for issue in issues) < 105
