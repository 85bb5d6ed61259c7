"""init, check, explain and demo, run as a user runs them."""

import json

import pytest

from tests.world import HINT


@pytest.fixture(autouse=True)
def _rules(world):
    world.rules_file.write_text(
        HINT + "  - {id: ask, when: {words: crash}, then: {ask: [os, python]}}"
    )


async def test_init_writes_rules_that_pass_and_never_overwrites(world):
    assert (await world.run("init", "new.yaml")).status == 0
    assert "no faults" in (await world.run("check", "new.yaml")).out
    assert (await world.run("init")).status == 1
    assert "id: hint" in world.rules_file.read_text()


async def test_check_names_each_fault_for_people_and_for_workflows(world):
    world.rules_file.write_text(HINT.replace("words", "wrods").replace("label", "lable"))
    text = await world.run("check", "rules.yaml")
    assert text.status == 1
    assert [line.split(": ")[0] for line in text.out.splitlines()] == [
        *("rules.yaml:4:12", "rules.yaml:5:50", "rules.yaml")
    ]
    github = await world.run("check", "rules.yaml", "--format", "github")
    assert github.out.startswith("::error file=rules.yaml,line=4,col=12::unknown condition")


async def test_check_uses_a_parent_if_there_is_one_and_says_so_if_not(world):
    (world.folder / "child.yaml").write_text("extends: acme/base\nrules: {id: hint, once: author}")
    alone = await world.run("check", "child.yaml")
    assert (alone.status, "--parent" in alone.err) == (0, True)
    assert "2 rules" in (await world.run("check", "child.yaml", "--parent", "rules.yaml")).out


async def test_explain_prints_a_json_line_for_each_kind_of_input(world):
    (world.folder / "note.txt").write_bytes("A crash\r\non win10".encode("utf-16"))
    world.github.hooks.held = True
    issue = world.github.open_issue(world.repo, "ada", "On Debian", "cache")
    comment = world.github.comment(issue, "ada", "crash")
    (world.folder / "payload.json").write_bytes(world.github.hooks.take()[0].body)
    url = f"{world.github.site}/acme/net/issues/1#issuecomment-{comment.id}"
    run = await world.run("explain", "--json", "note.txt", "-", "payload.json", url, stdin=b"Hello")
    note, stdin, payload, remote = map(json.loads, run.out.splitlines())
    assert (note["fired"], note["missing"]) == (["ask"], ["python"])
    assert note["facts"] == {"os": "Windows 10"}
    assert (stdin["fired"], stdin["reply"]) == ([], None)
    assert (payload["labels"], payload["reply"][:4]) == (["docs"], "@ada")
    assert (remote["fired"], remote["facts"]) == (["ask"], {"os": "Debian"})
    assert world.writes() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-be", "utf-32", "cp1252"])
async def test_explain_reads_a_text_however_it_was_saved(world, encoding):
    world.rules_file.write_text("rules: {id: r, when: {words: café’s}, then: {label: x}}")
    run = await world.run("explain", "--json", "-", stdin="The café’s menu".encode(encoding))
    assert json.loads(run.out)["fired"] == ["r"]


@pytest.mark.parametrize(("source", "cause"), [("/dev/zero", "1.5 MB"), ("-", "262,144")])
async def test_explain_refuses_what_is_too_long_for_a_post(world, source, cause):
    world.rules_file.write_text("rules: []")
    run = await world.run("explain", source, stdin=b"x" * 300_000 if source == "-" else b"")
    assert (run.status, cause in run.err) == (1, True)


async def test_explain_shows_matches_evidence_and_why_not(world):
    run = await world.run("explain", "-", stdin=b"[red]The Cache on py3.8\x1b[2J\n> crash")
    for part in ("[red]The »Cache«", "python: 3.8  from “py3.8”", "ask  “crash” is not", "docs"):
        assert part in run.out
    assert "\x1b" not in run.out


async def test_explain_takes_the_setting_from_options(world):
    world.rules_file.write_text(
        "rules: {id: r, on: {label: bug}, then: {lock: yes},"
        " when: {author: maintainer, label: old, words: hang, in: title}}"
    )
    options = ["--on", "label:bug", "--author", "maintainer", "--title", "hang", "--label", "old"]
    assert json.loads((await world.run("explain", "--json", *options, "-")).out)["fired"] == ["r"]


@pytest.mark.parametrize(
    "arguments",
    [("check", "absent"), ("explain", "absent"), ("explain", "."), ("backtest", "absent.jsonl")],
)
async def test_a_file_that_cannot_be_read_is_named(world, arguments):
    run = await world.run(*arguments)
    assert (run.status, (run.out + run.err).startswith(arguments[1] + ":")) == (1, True)


async def test_the_demo_shows_the_cache_answer_and_an_ask_answered_in_two_steps(world):
    run = await world.run("demo")
    assert (run.status, run.out.count("edits its comment")) == (0, 2)
    assert "MXNET_MKLDNN_CACHE_NUM" in run.out
    assert "removes the label Pending Requester Info" in run.out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--version"], "followup 1."),
        (["serve", "--rules", "other.yaml"], "other.yaml"),
        (["backtest", "https://example.com/acme/net"], "OWNER/REPO"),
        (["explain", "It crashes"], "pipe it in"),
    ],
)
async def test_a_newcomers_first_guess_gets_a_useful_answer(world, arguments, said):
    world.rules_file.write_text("rules: []")
    run = await world.run(*arguments)
    assert said in run.out + run.err


async def test_explain_shows_why_other_values_lost(world):
    run = await world.run("explain", "-", stdin=b"Works with Python 3.8.\n\nPython version: 3.12")
    assert "python: 3.12  from “Python version: 3.12” (key: value line)" in run.out
    assert "not 3.8, from “Python 3.8”: it is the last good one" in run.out


async def test_a_warning_fails_check_only_with_strict(world):
    await world.run("init", "new.yaml")
    lenient, strict = [await world.run("check", "new.yaml", *flags) for flags in ([], ["--strict"])]
    assert (lenient.status, strict.status) == (0, 1)
    assert "warning: replace `my-package`" in lenient.out
    assert (await world.run("check", "new.yaml", "--format", "github")).out.startswith("::warning ")
    assert (await world.run("check", "--strict")).status == 0


async def test_explain_can_state_a_regular_and_who_has_replied(world):
    world.rules_file.write_text(
        "rules: {id: r, when: {author: regular, replied: maintainer}, then: {lock: yes}}"
    )
    for options, fired in [(["--author", "regular", "--replied", "maintainer"], ["r"]), ([], [])]:
        assert (
            json.loads((await world.run("explain", "--json", *options, "-")).out)["fired"] == fired
        )


async def test_explain_folds_a_table_and_names_the_flag_for_a_new_issue(world):
    world.rules_file.write_text("rules: {id: area, each: [a, b, c, d], on: open, then: {label: x}}")
    run = await world.run("explain", "-", stdin=b"It crashes.")
    assert "quiet 4 entries of area  it waits for a new thread (on, line" in run.out
    assert "--on open" in run.out


async def test_explain_takes_a_discussion_as_a_text_a_payload_or_an_address(world):
    world.rules_file.write_text("""rules:
      - {id: forum, on: comment, when: {kind: discussion, category: Q&A}, then: {hide: spam}}
      - {id: typed, when: {type: Bug}, then: {label: x}}""")
    world.github.hooks.held = True
    discussion = world.github.open_issue(world.repo, "ada", "How?", category="Q&A")
    comment = world.github.comment(discussion, "ben", "Buy this")
    (world.folder / "event.json").write_bytes(world.github.hooks.take()[-1].body)
    url = f"{world.github.site}/acme/net/discussions/1#discussioncomment-{comment.id}"
    for arguments, fired in [
        (["event.json"], ["forum"]),
        ([url], ["forum"]),
        (["-", "--category", "q&a"], ["forum"]),
        (["-", "--kind", "discussion"], []),
        (["-", "--type", "bug"], ["typed"]),
    ]:
        token = world.github.personal_token
        run = await world.run("explain", "--json", *arguments, stdin=b"x", GITHUB_TOKEN=token)
        assert json.loads(run.out)["fired"] == fired


async def test_explain_gives_each_rule_a_reason_for_an_idle_thread(world):
    world.rules_file.write_text("""rules:
      - {id: warn, on: {idle: 5d}, then: {label: stale}}
      - {id: next, on: {idle: 6d}, then: {close: yes}}
      - {id: late, on: {idle: 60d}, then: {lock: yes}}
      - {id: wait, on: {label: x}, after: 3d, then: {close: yes}}
      - {id: hint, on: comment, then: {label: x}}""")
    run = await world.run("explain", "--json", "-", "--on", "idle:9d", stdin=b"x")
    why = {step["rule"]: step["why"] for step in json.loads(run.out)["trace"]}
    assert list(why) == ["warn", "next", "late", "wait", "hint"]
    assert "shorter wait" in why["next"]
    assert why["late"].startswith("it waits for")
    assert why["wait"].startswith("its clock starts only with")


async def test_check_names_the_checkouts_file_if_it_read_that(world):
    world.rules_file.unlink()
    await world.run("init", ".github/followup.yaml", "--name", "widget")
    assert "\n.github/followup.yaml: " in (await world.run("check", FOLLOWUP_RULES="")).out
