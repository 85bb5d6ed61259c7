"""`doctor --try`."""

import pytest

from bot.sandbox import Fault


@pytest.fixture(params=["app", "token"])
def credentials(request, world):
    world.github.hooks.held = True
    token = world.github.workflow_environment(world.repo) | {"GITHUB_APP_ID": ""}
    return token if request.param == "token" else {}


async def test_it_tries_each_step_and_leaves_only_a_closed_issue(world, credentials):
    run = await world.run("doctor", "--try", "acme/net", stdin=b"y\n", **credentials)
    [issue] = world.repo.issues.values()
    assert (run.status, run.out.count("GitHub answered"), "FAULT" in run.out) == (0, 12, False)
    assert (issue.state, issue.labels, world.repo.labels) == ("closed", [], ["Bug", "docs"])
    assert "is known as Followup" in run.out


@pytest.mark.parametrize("answer", [b"n\n", b""])
async def test_it_says_what_it_will_do_and_asks_first(world, credentials, answer):
    run = await world.run("doctor", "--try", "acme/net", stdin=answer, **credentials)
    assert (run.status, "This opens one issue" in run.out, world.github.calls) == (1, True, [])


async def test_a_failed_step_is_shown_with_githubs_words_and_the_issue_is_closed(
    world, credentials
):
    world.github.faults.add(Fault("inaccessible", "POST .*/reactions", status=403))
    run = await world.run("doctor", "--try", "acme/net", "--yes", **credentials)
    assert (run.status, run.out.count("FAULT"), world.repo.issues[1].state) == (1, 1, "closed")
    assert "403 Resource not accessible" in run.out


async def test_it_notices_a_marker_that_does_not_survive(world, credentials, monkeypatch):
    comment = world.github.comment
    monkeypatch.setattr(
        world.github, "comment", lambda issue, by, body: comment(issue, by, body.split("<!--")[0])
    )
    run = await world.run("doctor", "--try", "acme/net", "--yes", **credentials)
    assert (run.status, "the marker did not come back" in run.out) == (1, True)


async def test_a_wrong_name_ends_it_at_the_first_step(world, credentials):
    run = await world.run("doctor", "--try", "acme/other", "--yes", **credentials)
    assert (run.status, run.out.count("FAULT"), "404" in run.out) == (1, 1, True)
