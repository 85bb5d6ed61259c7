import pytest

from bot.model import DAY, RULES_PATH
from bot.sandbox import Fault
from bot.service import check_runs
from tests.world import HINT


def saying(word, top=""):
    return f"{top}\nrules:\n  - {{id: {word}, when: {{words: cache}}, then: {{reply: {word}}}}}\n"


@pytest.fixture(autouse=True)
async def _started(world):
    await world.start(saying("server"))


async def push(world, content, repo=None):
    await world.do("push", repo or world.repo, {RULES_PATH: content})


async def heard(world):
    replies = world.replies(await world.open("cache"))
    return replies[0].partition("<sub>")[0].split() if replies else []


async def test_the_nearest_file_applies_and_a_push_refreshes_it(world):
    assert await heard(world) == ["server"]
    await push(world, saying("owner"), world.github.create_repo("acme/.github"))
    assert await heard(world) == ["owner"]
    await push(world, saying("own").encode("utf-16"))
    assert await heard(world) == ["own"]
    await push(world, None)
    assert await heard(world) == ["owner"]


async def test_rules_and_their_absence_are_cached_across_restarts_and_other_pushes(world):
    await world.open()
    await world.start()
    world.github.calls.clear()
    await world.do("push", world.repo, {"README.md": "Hello"})
    await world.open()
    assert [call for call in world.github.calls if call.path.startswith("/repos")] == []


async def test_a_comment_right_behind_a_push_meets_the_new_rules(world):
    await world.open()
    world.github.push(world.repo, {RULES_PATH: "rules: {id: r, then: {label: fresh}}"})
    assert (await world.open("Nothing that the old rules knew")).labels == ["fresh"]


async def test_a_chain_inherits_overrides_and_follows_its_parents(world):
    base = world.github.create_repo("acme/base")
    await push(world, saying("base", "extends: default"), base)
    await push(world, saying("own", "extends: acme/base"))
    assert await heard(world) == ["server", "base", "own"]
    await push(world, saying("base", "extends: default") + "  - {id: server, mode: off}", base)
    assert await heard(world) == ["base", "own"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("rules: [", "followup.yaml:1:"),
        (saying("x", "extends: other/secrets"), "only repositories of acme"),
        (saying("x", "extends: acme/net"), "cycle"),
        (saying("x", "extends: acme/nothing"), "has no"),
        ("#" * 2_000_000, "limit"),
    ],
    ids=lambda value: value[:24],
)
async def test_a_broken_file_leaves_the_last_good_rules_and_is_reported(world, content, cause):
    await push(world, saying("secret"), world.github.create_repo("other/secrets"))
    await push(world, saying("good"))
    await push(world, content)
    await world.start()
    await world.wait(DAY)
    assert await heard(world) == ["good"]
    [run] = world.repo.check_runs
    assert run["conclusion"] == "failure"
    assert cause in run["output"]["summary"]


async def test_a_file_that_was_never_good_means_silence(world):
    await push(world, "rules: [")
    assert await heard(world) == []


@pytest.mark.parametrize("status", [403, 502])
async def test_a_passing_failure_is_not_read_as_no_file(world, status):
    world.github.faults.add(Fault("html", "GET .*/net/contents", status=status, times=2))
    await push(world, saying("own"))
    issue = await world.open("cache")
    await world.wait(20, step=5)
    assert [reply[:3] for reply in world.replies(issue)] == ["own"]


async def test_without_the_contents_permission_the_servers_file_applies(world):
    del world.github.app.permissions["contents"]
    await push(world, saying("own"))
    assert await heard(world) == ["server"]


async def test_the_servers_file_reloads_and_a_broken_one_is_passed_over(world):
    await push(world, saying("own", "extends: default"))
    for content in (saying("newer"), "rules: ["):
        world.rules_file.write_text(content)
        await world.service.reload_rules()
        assert await heard(world) == ["newer", "own"]


async def propose(world, content):
    pull = await world.open(title="New rules", files={RULES_PATH: content})
    [run] = world.repo.check_runs
    assert run["head_sha"] == pull.head
    return run


async def test_a_pull_request_gets_its_faults_on_their_lines(world):
    run = await propose(world, HINT.replace("words", "wrods"))
    [note] = run["output"]["annotations"]
    assert (run["conclusion"], note["path"], note["start_line"]) == ("failure", RULES_PATH, 4)


async def test_a_pull_request_gets_a_backtest_and_its_rules_are_only_simulated(world):
    await world.open("cache")
    await world.say(await world.open(title="Ping @everyone"), "ben", "slow")
    world.github.calls.clear()
    run = await propose(
        world,
        "rules:\n- id: r\n  when: {words: slow}\n  then: {reply: Hm, label: perf}\n"
        "  examples: {fires: slow}",
    )
    summary = run["output"]["summary"]
    assert "newly replies in 1 of 3 threads, no longer in 1" in summary
    assert "1 of 1 examples pass" in summary
    assert "@everyone" not in summary
    [note] = run["output"]["annotations"]
    assert (run["conclusion"], note["annotation_level"]) == ("success", "warning")
    await world.open("slow")
    assert [call.path for call in world.writes()] == ["/repos/acme/net/check-runs"]


async def test_a_pull_request_cannot_have_a_private_repository_quoted(world):
    private = world.github.create_repo("acme/private")
    private.private = True
    await push(world, saying("confidential"), private)
    run = await propose(world, "extends: acme/private")
    assert run["conclusion"] == "failure"
    assert "confidential" not in str(run)


@pytest.mark.parametrize("from_fork", [False, True])
async def test_the_check_can_be_run_again(world, from_fork):
    pull = await world.open(files={RULES_PATH: HINT})
    await world.do("rerun_check", pull, "mae", from_fork=from_fork)
    assert [run["head_sha"] for run in world.repo.check_runs] == [pull.head, pull.head]


async def test_other_pull_requests_get_no_check(world):
    await world.open(files={"README.md": "Hello"})
    assert world.repo.check_runs == []


async def test_a_check_that_runs_out_of_time_says_what_was_not_run(world, monkeypatch):
    monkeypatch.setattr(check_runs, "SECONDS", -1)
    run = await propose(world, HINT + "    examples: {fires: [cache, a cache], quiet: x}")
    assert "0 of 3 examples pass. Time ran out, and 3 were not run." in run["output"]["summary"]
    assert run["conclusion"] == "failure"
