"""A workflow's index: built by the schedule, and only caught up by an event."""

import pytest

from bot.model import DAY, HOUR
from tests.forms import WorkflowForm

RULES = """
rules:
  - id: similar
    when: {command: /similar}
    then: {reply: "Hits:{% for hit in similar %} {{ hit.title }};{% endfor %}"}
"""


@pytest.fixture
async def form(world):
    await (form := WorkflowForm(world)).start(RULES)
    form.miss("open_issue", form.repo, "ben", "Proxy password hunter2")
    return form


async def reply(form, words):
    issue = form.miss("open_issue", form.repo, "ada", "A report")
    form.github.calls.clear()
    await form.say(issue, "mae", f"/similar {words}")
    return form.replies(issue)[0]


async def test_with_no_cache_an_event_reads_the_newest_within_60_requests(form):
    form.miss("push", form.repo, {f"docs/{number}.md": f"# {number}" for number in range(80)})
    for number in range(1500):
        form.miss("open_issue", form.repo, "ben", f"Filler w{number}")
    text = await reply(form, "proxy " + " ".join(f"w{n}" for n in range(1480, 1500)))
    assert len(form.github.calls) <= 60
    assert (text.count("Filler"), "only a part" in text) == (10, True)
    await form.wait(HOUR)
    assert (await reply(form, "proxy")).startswith("Hits: Proxy password hunter2;\n\n<sub>")
    assert len(form.github.calls) < 15


async def test_the_cache_is_saved_when_it_is_built_and_then_daily(form):
    saved = []
    for seconds in (HOUR, HOUR, DAY, HOUR):
        await form.wait(seconds)
        saved.append(form.results.should_save_cache)
    assert saved == [True, False, True, False]


async def test_a_schedule_builds_nothing_for_rules_that_do_not_search(form):
    await form.start("rules: []")
    await form.wait(HOUR)
    assert not (form.world.folder / "cache").exists()


async def test_the_monthly_rebuild_forgets_what_was_deleted(form):
    await form.wait(HOUR)
    form.miss("delete", form.repo.issues[1], "mae")
    kept = []
    for days in (20, 11):
        await form.wait(days * DAY)
        [file] = (form.world.folder / "cache").iterdir()
        kept.append(b"hunter2" in file.read_bytes())
    assert kept == [True, False]
