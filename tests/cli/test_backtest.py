import io
import json

import pytest

from bot.replay.backtest import Backtest
from bot.replay.exports import read_export
from bot.replay.json_records import ExportError
from bot.rules import load_rules
from bot.sandbox import Fault
from tests.world import HINT

RULES = (
    HINT
    + """
  - {id: ask, when: {words: crash, author: reporter}, then: {ask: {for: os, label: waiting}}}
  - {id: remind, on: {label: waiting}, after: 7d, then: {reply: Any news}}
  - {id: future, when: [{label: later}, {state: closed}], then: {label: x}}
"""
)


def post(login, body, day):
    author = login and {"login": login}
    return {"author": author, "body": body, "createdAt": f"2026-01-{day:02}T00:00:00Z"}


def thread(number, opening, *comments):
    ending = {"state": "CLOSED", "labels": [{"name": "later"}], "comments": comments}
    return {"number": number, "title": f"Thread {number}", **opening, **ending}


THREADS = [
    thread(1, post("ada", "A crash", 1), post("ada", "On Debian", 20), post(None, "Fedora", 2)),
    thread(2, post(None, None, 1), post(None, "crash é", 2), post("ben", "<b>cache</b>", 3)),
    thread(3, post("ada", "cache", 1), post("ben", "cache", 2), post("x[bot]", "cache", 3)),
]
LINES = "\n".join(json.dumps(t, ensure_ascii=False) for t in THREADS)
REST = LINES.replace('"author"', '"user"').replace("createdAt", "created_at")


def replay(content):
    test = Backtest(load_rules(RULES), now=2e9)
    for history in read_export(io.BufferedReader(io.BytesIO(content))):
        test.add(history)
    return test


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(THREADS, indent=2).encode(),
        (json.dumps(THREADS[:1]) + json.dumps(THREADS[1:])).encode(),
        json.dumps([t | {"padding": "x" * 300_000} for t in THREADS]).encode(),
        REST.encode(),
        LINES.encode("utf-16-be"),
        LINES.encode("cp1252"),
        LINES.replace("\n", "\n\ufeff").encode(),
        ("[" + LINES.replace("\n", ",\n") + ",\n]").encode(),
        (json.dumps(THREADS[:2]) + json.dumps(THREADS[2])).encode(),
        json.dumps(
            [t | {"x": [float("nan"), 2**64], "note": "}]\udc00"} for t in THREADS]
        ).encode(),
    ],
    ids=[
        "lines",
        "windows",
        "utf-16",
        "array",
        "pages",
        "long",
        "rest",
        "utf-16 without a mark",
        "cp1252",
        "joined files",
        "trailing comma",
        "array and line",
        "from pandas",
    ],
)
def test_each_event_sees_only_its_past_in_any_form_of_export(content):
    test = replay(content)
    assert (test.threads, test.events, test.replies, test.asks, test.answered) == (3, 9, 4, 1, 1)
    fired = {rule: score.fired for rule, score in test.scores.items()}
    assert fired == {"hint": 2, "ask": 1, "remind": 1, "future": 0}


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"number": 4, "title": "cut', "not valid JSON"),
        ('{"number": 4,', "not valid JSON"),
        pytest.param('{"number": ' + "9" * 5000 + "}", "too long", id="long number"),
        pytest.param('{"number": ' + "[" * 100_000, "not valid JSON", id="deep nesting"),
        ("42", "expected a JSON object"),
        ('{"body": "a lone comment"}', "needs `number`"),
        ('{"number": 4, "title": [], "body": ""}', "title"),
    ],
)
def test_a_broken_line_is_named_by_its_number(broken, cause):
    with pytest.raises(ExportError, match=f"line 5: .*{cause}"):
        replay(f"{LINES}\n\n{broken}\n{LINES}".encode())


def test_the_caveat_counts_what_this_export_lacks():
    undated = thread(4, {"body": "A crash", "author": {"login": "ada"}}, post(None, "Debian", 9))
    counted = {"number": 5, "title": "From the REST API", "comments": 3}
    test = replay(json.dumps([undated, counted]).encode())
    assert test.scores["remind"].fired == 0
    for gap in (
        "Comments without an author: 1.",
        "Threads without an author: 1.",
        "without a date: 2.",
        "does not hold: 3.",
    ):
        assert gap in test.caveat


def test_graphql_lists_bots_and_odd_logins_are_read():
    posts = [post("app/helper", "cache", 2), None, post("b\ud800n", "Thanks", 3)]
    wrapped = thread(1, post("ada", "", 1)) | {
        "comments": {"nodes": posts},
        "labels": {"nodes": []},
    }
    test = replay(json.dumps(wrapped).encode())
    assert (test.events, test.replies) == (3, 0)


def test_an_array_that_was_cut_short_is_no_success():
    with pytest.raises(ExportError, match="ends inside an array"):
        replay(json.dumps(THREADS)[:-1].encode())


async def test_the_table_the_difference_the_hits_and_the_page(world):
    world.rules_file.write_text(RULES)
    (world.folder / "old.yaml").write_text(HINT)
    (world.folder / "export.jsonl").write_text(LINES)
    run = await world.run(
        "backtest", "export.jsonl", "--against", "old.yaml", "--html", "page.html"
    )
    for part in (
        "66.7%",
        "Never fired: future",
        "1 of 1 asks were later answered",
        "newly replies in 1 of 3 threads, no longer in 0",
        "History does not tell",
    ):
        assert part in run.out
    page = (world.folder / "page.html").read_text()
    assert (page.count("<article"), page.count("<svg"), "<b>cache" in page) == (5, 3, False)
    hits = await world.run("backtest", "export.jsonl", "--rule", "hint")
    assert hits.out.startswith("#2 comment: <b>cache</b>\n#3 open: cache\n")
    assert "hint fired 2 times, in 2 threads." in hits.out
    assert "All rules together: 3 threads" in hits.out


async def test_an_excerpt_starts_with_a_whole_word(world):
    world.rules_file.write_text(HINT)
    threads = [thread(1, post("ada", "Unfortunately everything fills the cache", 1))]
    (world.folder / "export.json").write_text(json.dumps(threads))
    run = await world.run("backtest", "export.json", "--rule", "hint", "--json")
    assert [hit["excerpt"] for hit in json.loads(run.out)["hits"]] == ["fills the cache"]


async def test_every_difference_is_listed_with_both_replies_and_blames_the_changed_rule(world):
    tag = "  - {id: tag, when: {words: cache}, then: {label: perf}}\n"
    (world.folder / "old.yaml").write_text(HINT + tag)
    world.rules_file.write_text(HINT.replace("see the docs", "read the guide") + tag)
    threads = [thread(number, post("ada", "cache", 1)) for number in range(1, 31)]
    (world.folder / "export.json").write_text(json.dumps(threads))
    run = await world.run("backtest", "export.json", "--against", "old.yaml", "--json")
    differences = json.loads(run.out)["differences"]
    assert [(each["number"], each["rules"]) for each in differences] == [
        (number, ["hint"]) for number in range(1, 31)
    ]
    assert "see the docs" in differences[0]["old"][0]["text"]
    assert "read the guide" in differences[0]["new"][0]["text"]
    shown = (await world.run("backtest", "export.json", "--against", "old.yaml")).out
    assert (shown.count("see the docs"), shown.count("read the guide")) == (30, 30)


async def test_a_new_shadow_rule_is_a_difference(world):
    trial = "  - {id: trial, mode: shadow, when: {words: crash}, then: {reply: Sorry.}}\n"
    (world.folder / "old.yaml").write_text(HINT)
    world.rules_file.write_text(HINT + trial)
    (world.folder / "export.jsonl").write_text(LINES)
    run = await world.run("backtest", "export.jsonl", "--against", "old.yaml", "--json")
    first = json.loads(run.out)["differences"][0]
    assert (first["number"], first["old"], first["new"][0]["shadow"]) == (1, [], True)
    assert "Sorry." in first["new"][0]["text"]


async def test_a_close_at_another_time_is_a_difference(world):
    closing = "rules: {id: close, on: open, after: 7d, then: {close: yes}}"
    (world.folder / "old.yaml").write_text(closing)
    world.rules_file.write_text(closing.replace("7d", "1d"))
    (world.folder / "export.json").write_text(json.dumps(THREADS[0] | {"state": "OPEN"}))
    shown = (await world.run("backtest", "export.json", "--against", "old.yaml")).out
    assert ("2026-01-08" in shown, "2026-01-02" in shown) == (True, True)


async def test_with_labels_a_label_rule_fires_and_history_scores_it(world):
    nudge = "{id: nudge, on: {label: later}, after: 3d, then: {reply: Any news}}"
    world.rules_file.write_text("""
        rules:
          - {id: right, when: {words: crash}, then: {label: later}}
          - {id: wrong, when: {words: crash}, then: {label: other}}
    """)
    answer = post("mae", "On it", 2) | {"authorAssociation": "MEMBER"}
    threads = [thread(1, post("ada", "crash", 1), answer), thread(2, post("ada", "crash", 1))]
    (world.folder / "export.json").write_text(json.dumps([t | {"state": "OPEN"} for t in threads]))
    for flags in ([], ["--labels"]):
        scores = json.loads((await world.run("backtest", "export.json", "--json", *flags)).out)
        ended = {rule: score["ended_with_label"] for rule, score in scores["scores"].items()}
        assert ended == {"right": 2, "wrong": 0}
    world.rules_file.write_text(f"rules: [{nudge}]")
    assert json.loads((await world.run("backtest", "export.json", "--json")).out)["replies"] == 0
    labelled = json.loads((await world.run("backtest", "export.json", "--json", "--labels")).out)
    score = labelled["scores"]["nudge"]
    assert (score["chased"], score["after_maintainer"]) == (2, 1)


async def test_the_empty_file_that_a_failed_export_leaves_is_no_success(world):
    world.rules_file.write_text(HINT)
    (world.folder / "export.json").touch()
    run = await world.run("backtest", "export.json")
    assert (run.status, "nothing in it" in run.err) == (1, True)


async def test_a_repository_is_read_once_through_pages_and_limits(world):
    world.rules_file.write_text(HINT)
    github = world.github
    issues = [github.open_issue(world.repo, "ada", "x", None) for _ in range(130)]
    for number in range(110):
        github.comment(issues[0], "ben", "cache" if number == 109 else "Filler")
    github.faults.add(Fault("secondary", "GET .*/comments", status=403, seconds=1), Fault("drop"))
    assert "set GITHUB_TOKEN" in (await world.run("backtest", "acme/net")).err
    for calls_expected in (True, False):
        github.calls.clear()
        run = await world.run("backtest", "--json", "acme/net", GITHUB_TOKEN=github.personal_token)
        result = json.loads(run.out)
        assert (result["threads"], result["events"], result["rules"]) == (130, 240, {"hint": 1})
        assert {call.method for call in github.calls} == ({"GET"} if calls_expected else set())


async def test_replies_lists_each_live_comment(world):
    world.rules_file.write_text(RULES)
    (world.folder / "export.jsonl").write_text(LINES)
    comments = json.loads((await world.run("backtest", "export.jsonl", "--json", "--replies")).out)[
        "comments"
    ]
    assert [(c["number"], c["on"], c["rules"]) for c in comments] == [
        (1, "open", ["ask"]),
        (1, "clock", ["remind"]),
        (2, "comment", ["hint"]),
        (3, "open", ["hint"]),
    ]
    assert comments[1]["text"].startswith("Any news")
    assert (
        "#2 comment: hint\n@ben see"
        in (await world.run("backtest", "export.jsonl", "--replies")).out
    )


@pytest.mark.parametrize("source", ["export.jsonl", "/dev/stdin"])
async def test_a_regular_is_one_from_their_third_thread_on_in_any_order(world, source):
    world.rules_file.write_text("rules: {id: r, unless: {author: regular}, then: {reply: Welcome}}")
    export = "\n".join(json.dumps(thread(n, post("ada", "Hi", 1))) for n in (9, 2, 7, 5))
    (world.folder / "export.jsonl").write_text(export)
    run = await world.run("backtest", source, "--json", "--replies", stdin=export.encode())
    assert [comment["number"] for comment in json.loads(run.out)["comments"]] == [2, 5]


def test_a_named_bot_is_a_bot_and_a_deleted_author_is_not():
    record = thread(1, post("app/", "cache", 1), post("Helper", "cache", 2))
    record["author"]["is_bot"] = True
    content = io.BufferedReader(io.BytesIO(json.dumps(record).encode()))
    [history] = read_export(content, ["helper[bot]"])
    assert (history.thread.reporter.bot, history.comments[0].author.bot) == (False, True)


@pytest.mark.parametrize(("comments", "is_said"), [(99, False), (100, True)])
async def test_it_says_when_gh_may_have_cut_the_comments(world, comments, is_said):
    world.rules_file.write_text(RULES)
    record = thread(1, *[post("ada", "Hello", 1)] * (comments + 1))
    (world.folder / "export.json").write_text(json.dumps(record))
    run = await world.run("backtest", "export.json", "--bot", "helper")
    assert (run.status, "exactly 100" in " ".join(run.out.split())) == (0, is_said)


async def test_an_export_can_come_from_a_pipe(world):
    world.rules_file.write_text(RULES)
    run = await world.run("backtest", "-", "--json", stdin=LINES.encode())
    assert json.loads(run.out)["threads"] == 3


async def backtest(world, rules, threads, *flags):
    world.rules_file.write_text(rules)
    (world.folder / "export.json").write_text(json.dumps(threads))
    return json.loads((await world.run("backtest", "export.json", "--json", *flags)).out)


async def test_a_difference_in_a_later_event_alone_is_found_with_its_post(world):
    asking = "rules: {id: r, on: open, then: {ask: {%s, label: waiting}}}"
    (world.folder / "old.yaml").write_text(asking % "for: os, also: compiler")
    threads = [thread(1, post("ada", "A crash", 1), post("ada", "I use Debian 12", 2))]
    rules = asking % "for: [os, compiler]"
    [found] = (await backtest(world, rules, threads, "--against", "old.yaml"))["differences"]
    assert (found["kind"], found["rules"]) == ("acts_differently", ["r"])
    assert found["post"] == {"author": "ada", "text": "I use Debian 12"}
    assert "unlabel waiting" in found["old"][-1]["actions"]
    assert "unlabel waiting" not in found["new"][-1]["actions"]
    filtered = await backtest(
        world, rules, threads, "--against", "old.yaml", "--only", "newly_replies"
    )
    assert (filtered["differences"], filtered["against"]["acts_differently"]) == ([], 1)


async def test_the_latest_release_can_be_given(world):
    rules = """
        facts: {widget: {version_of: widget}}
        rules: {id: old, when: {fact: {widget: "<latest"}}, then: {label: outdated}}
    """
    threads = [thread(n, post("ada", f"I use widget 2.{n}", 1)) for n in (1, 2, 3)]
    assert (await backtest(world, rules, threads))["rules"] == {"old": 0}
    assert (await backtest(world, rules, threads, "--latest", "v2.3"))["rules"] == {"old": 2}


async def test_the_labels_that_a_rule_missed_are_counted_beside_its_right_ones(world):
    threads = [thread(n, post("ada", text, 1)) for n, text in enumerate(["soon", "no", "no"], 1)]
    rules = "rules: {id: r, when: {words: soon}, then: {label: Later}}"
    score = (await backtest(world, rules, threads))["scores"]["r"]
    assert (score["labelled"], score["ended_with_label"], score["missed"]) == (1, 1, 2)


async def test_it_says_when_no_thread_has_a_label_to_score_by(world):
    bare = thread(1, post("ada", "cache", 1)) | {"labels": []}
    assert "scores say nothing" in (await backtest(world, HINT, [bare]))["caveat"]
    assert "scores say nothing" not in (await backtest(world, HINT, THREADS))["caveat"]
