"""`/similar`, from the command to the reply."""

import pytest

from bot.cli.configuration import DATA
from bot.model import DAY
from bot.sandbox import Fault

STARTER = (DATA / "starter.yaml").read_text()
GUIDE = "# Network\n\n## Proxies\n\nSet the proxy variable.\n"
PARTIAL = "I searched only a part"


def earlier(form, title, body="", **kwargs):
    return form.miss("open_issue", form.repo, "ben", title, body, **kwargs)


async def similar(form, text="The proxy is ignored", command="/similar"):
    issue = form.miss("open_issue", form.repo, "ada", "A report", text)
    await form.say(issue, "mae", command)
    [reply] = form.replies(issue)
    return reply


def listings(form):
    paths = ("/issues", "/issues/comments")
    return [c for c in form.github.calls if c.path.endswith(paths) or "/git/" in c.path]


@pytest.fixture
async def form(form):
    await form.start(STARTER)
    return form


async def test_it_lists_earlier_issues_and_sections_of_the_docs(form):
    form.miss("push", form.repo, {"docs/net.md": GUIDE, "src/proxy.md": GUIDE})
    form.miss("close", earlier(form, "Proxy is not used"), "mae")
    earlier(form, "Fix the proxy", files={"a": "b"})
    earlier(form, "Typo")
    home = f"{form.github.site}/acme/net"
    assert (await similar(form)).split("\n\n")[0].splitlines() == [
        "These look similar:",
        f"- [Proxy is not used]({home}/issues/1) (`1`, closed)",
        f"- [Proxies]({home}/blob/HEAD/docs/net.md#proxies) (docs)",
    ]


async def test_words_after_it_replace_the_opening_post(form):
    earlier(form, "Proxy is not used")
    earlier(form, "Cache grows")
    reply = await similar(form, command="/similar cache size")
    assert ("Cache grows" in reply, "Proxy" in reply) == (True, False)


async def test_it_says_so_if_nothing_is_alike_and_sees_no_other_repository(form):
    other = form.github.create_repo("acme/secret", roles={"mae": "admin"})
    form.miss("open_issue", other, "ben", "The proxy is ignored")
    assert (await similar(form)).startswith("I found nothing similar.\n\n<sub>")


async def test_nothing_is_read_for_a_rule_that_does_not_fire(form):
    await form.start(
        "rules: {id: r, when: {words: proxy}, then: {reply: '{{ similar | length }}'}}"
    )
    issue = await form.open()
    await form.say(issue, "ada", "/followup mute")
    await form.say(issue, "ben", "The proxy")
    assert listings(form) == []


@pytest.mark.parametrize(("by", "teaches"), [("mae", True), ("ben", False), ("own", False)])
async def test_it_learns_from_a_maintainers_link_alone(form, by, teaches):
    earlier(form, "Support system certificates")
    author = form.github.app.login if by == "own" else by
    form.miss("comment", earlier(form, "Proxy fails"), author, "See #1")
    assert ("system certificates" in await similar(form)) == teaches


async def test_a_later_search_catches_up_and_reads_only_what_has_changed(form):
    form.miss("push", form.repo, {"docs/a.md": GUIDE, "docs/b.md": GUIDE, "README.md": "# Hi"})
    first = earlier(form, "Nothing yet")
    await similar(form)
    form.world.clock.now += DAY
    form.miss("edit", first, "The proxy, too")
    form.miss("push", form.repo, {"docs/a.md": None, "docs/b.md": "## Proxy chains"})
    form.github.calls.clear()
    reply = await similar(form)
    assert ("Nothing yet" in reply, "Proxy chains" in reply, "Proxies" in reply) == (1, 1, 0)
    assert all("since" in call.query for call in listings(form) if "/issues" in call.path)
    assert sum("/blobs/" in call.path for call in listings(form)) == 1


@pytest.mark.parametrize("how", ["delete", "transfer"])
async def test_a_thread_that_is_gone_is_not_offered_and_is_erased(form, how):
    gone, _ = earlier(form, "Proxy password hunter2"), earlier(form, "Proxy is slow")
    assert "hunter2" in await similar(form)
    place = [form.github.create_repo("acme/secret")] if how == "transfer" else []
    form.miss(how, gone, *place, "mae")
    reply = await similar(form)
    assert ("hunter2" in reply, "Proxy is slow" in reply) == (False, True)
    [file] = form.world.folder.glob("cache/**/*.db")
    assert b"hunter2" not in file.read_bytes()


async def test_a_title_stays_text(form):
    earlier(form, "Proxy](https://evil.example) @everyone #7 <img src=x>")
    [line] = [line for line in (await similar(form)).splitlines() if line.startswith("- ")]
    assert line.startswith(
        "- [Proxy\\](https:\u200b//evil.example) @\u200beveryone #\u200b7 \\<img"
    )


@pytest.mark.parametrize(
    "content", [None, b"", b"garbage" * 999], ids=["missing", "empty", "corrupt"]
)
async def test_an_index_that_is_lost_is_built_again(form, content):
    earlier(form, "Proxy is not used")
    await similar(form)
    [file] = form.world.folder.glob("cache/**/*.db")
    file.unlink() if content is None else file.write_bytes(content)
    reply = await similar(form)
    assert ("Proxy is not used" in reply, PARTIAL in reply) == (True, False)


@pytest.mark.parametrize("damage", [(b"Proxies", b"Prox\xffes"), (b'{"build"', b'{xbuild"')])
async def test_so_is_one_with_a_value_that_cannot_be_read(form, damage):
    form.miss("push", form.repo, {"docs/net.md": GUIDE})
    await similar(form)
    [file] = form.world.folder.glob("cache/**/*.db")
    file.write_bytes(file.read_bytes().replace(*damage))
    assert "[Proxies]" in await similar(form)


async def test_where_the_listing_fails_it_says_that_it_searched_a_part(form):
    form.github.faults.add(Fault("status", "GET .*/issues/comments$", times=99))
    earlier(form, "Proxy is not used")
    reply = await similar(form)
    assert ("Proxy is not used" in reply, PARTIAL in reply) == (True, True)


async def test_without_a_usable_folder_only_the_rules_that_search_are_left_out(form):
    (form.world.folder / "cache").write_text("a file")
    await form.start("""
        rules:
          - {id: searches, on: open, then: {reply: "{{ similar | length }} alike"}}
          - {id: other, on: open, then: {label: seen}}
    """)
    issue = await form.open()
    assert (form.replies(issue), issue.labels) == ([], ["seen"])


async def test_discussions_and_their_accepted_answers_are_searched(form):
    await form.start((DATA / "starter.yaml").read_text())
    earlier = await form.do("open_issue", form.repo, "ben", "A question", category="Q&A")
    await form.do("accept_answer", await form.say(earlier, "kim", "Raise the ulimit"), "ben")
    for number in range(45):
        form.miss("open_issue", form.repo, "ben", f"Idea {number}", category="Ideas")

    async def similar(**kind):
        thread = await form.do("open_issue", form.repo, "ada", "The ulimit", **kind)
        await form.say(thread, "mae", "/similar")
        await form.do("delete", thread, "mae")
        return form.replies(thread)[0]

    assert "/acme/net/discussions/1)" in await similar()
    later = await form.do("open_issue", form.repo, "ben", "Which ulimit?", category="Q&A")
    await form.do("delete", earlier, "mae")
    reply = await similar(category="Q&A")
    assert (f"/discussions/{later.number})" in reply, "/discussions/1)" in reply) == (True, False)


async def test_without_the_permission_issues_are_searched_whole(form):
    await form.start((DATA / "starter.yaml").read_text())
    for kind in ({"category": "Q&A"}, {}):
        await form.do("open_issue", form.repo, "ben", "The ulimit", **kind)
    del form.github.app.permissions["discussions"]
    issue = await form.do("open_issue", form.repo, "ada", "The ulimit")
    await form.say(issue, "mae", "/similar")
    [reply] = form.replies(issue)
    assert ("/issues/2)" in reply, "discussions" in reply, "only a part" in reply) == (
        True,
        False,
        False,
    )
