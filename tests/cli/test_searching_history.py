"""`backtest` and `explain` search an export and a checkout."""

import json

import pytest

RULES = """
rules:
  - id: r
    on: open
    then:
      reply: |
        {% for hit in similar %}
        {{ hit.number }} {{ hit.state }} {{ hit.link }}
        {% endfor %}
        {% for hit in similar_docs %}
        {{ hit.link }}
        {% endfor %}
"""


def issue(number, day, title, *comments, home="acme/net", **more):
    url = {"url": f"https://github.com/{home}/issues/{number}"} if home else {}
    mae = {"author": {"login": "mae"}, "authorAssociation": "MEMBER"}
    listed = [mae | {"body": body, "createdAt": stamp(at)} for at, body in comments]
    fields = {"number": number, "title": title, "createdAt": stamp(day), "comments": listed}
    return fields | url | more


def stamp(day):
    return f"2020-01-{day:02}T00:00:00Z"


@pytest.fixture
def backtest(world):
    world.rules_file.write_text(RULES)

    async def run(issues, *options):
        (world.folder / "export.json").write_text(json.dumps(issues))
        run = await world.run("backtest", "export.json", "--json", "--replies", *options)
        comments = json.loads(run.out)["comments"]
        return {c["number"]: c["text"].partition("\n\n<sub>")[0].splitlines() for c in comments}

    return run


def hits(lines):
    return sorted(" ".join(line.split()[:2]) for line in lines)


async def test_a_thread_sees_only_what_was_written_linked_and_closed_before_it(backtest):
    replies = await backtest(
        [
            issue(3, 9, "Proxy again"),
            issue(4, 4, "Proxy, moved here"),
            issue(2, 2, "Proxy", (5, "See #1"), state="CLOSED", closedAt=stamp(6)),
            issue(1, 1, "Certificates"),
            issue(9, 1, "Proxy", home="acme/other"),
        ]
    )
    assert {number: hits(lines) for number, lines in replies.items()} == {
        4: ["2 open"],
        3: ["1 open", "2 closed", "4 open"],
    }
    assert replies[4] == ["2 open [Proxy](https://redirect.github.com/acme/net/issues/2)"]


async def test_last_replays_the_newest_and_searches_the_rest(backtest):
    issues = [issue(number, number, "Proxy") for number in (3, 1, 2)]
    replies = await backtest(issues, "--last", "1")
    assert {number: hits(lines) for number, lines in replies.items()} == {3: ["1 open", "2 open"]}


async def test_an_export_without_addresses_or_dates_goes_by_number(backtest):
    replies = await backtest([{"number": number, "title": "Proxy"} for number in (2, 1)])
    assert replies == {2: ["1 open Proxy (\\#\u200b1)"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_the_docs_come_from_a_checkout(world, backtest, encoding):
    (docs := world.folder / "checkout/docs").mkdir(parents=True)
    (docs / "net.md").write_text("## Proxy\r\n\r\nSet it.\r\n", encoding)
    replies = await backtest([issue(1, 1, "Proxy")], "--docs", "checkout")
    assert replies == {1: ["[Proxy](https://github.com/acme/net/blob/HEAD/docs/net.md#proxy)"]}


async def test_explain_searches_the_whole_history_for_a_text(world, backtest):
    await backtest([issue(1, 1, "Proxy", state="CLOSED", closedAt=stamp(6))])
    command = "explain", "-", "--on", "open", "--json"
    searched = await world.run(*command, "--history", "export.json", stdin=b"A proxy")
    assert json.loads(searched.out)["reply"].startswith("1 closed [Proxy](")
    assert "--history" in (await world.run(*command, stdin=b"A proxy")).err
