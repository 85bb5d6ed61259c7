import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.reading.document import Document, Scope
from bot.reading.facts import BUILT_IN, Fact, Fields, Sheet
from bot.reading.facts.catalogue import version_of
from bot.reading.facts.packages import Package
from bot.replay.highlights import matched_words
from tests.trying import matches, rule, tried

GMAIL = "On Tue, Mar 3, 2026 at 9:14 AM Ada Byron <\nnotifications@example.com> wrote:"


def places(text, **example):
    everywhere = ("prose", "code", "quote", "raw")
    found = [p for p in everywhere if matches(f"{{words: needle, in: {p}}}", text, **example)]
    return found[0] if found else None


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("a needle here", "prose"),
        ("## A needle", "prose"),
        ("<details>\n<summary>More</summary>\nthe needle\n</details>", "prose"),
        ("<table><tr><td>needle</td><td>x</td></tr></table>", "prose"),
        ("> what they said\nmy needle", "prose"),
        ("* one\n\n    needle in the same item", "prose"),
        ("日本語の説明 `x` とneedleです", "prose"),
        ("```\nneedle\n```", "code"),
        ("~~~text\nneedle", "code"),
        ("text\n\n    needle", "code"),
        ("é `a needle` é", "code"),
        ("<pre>\nlog\n\nneedle\n</pre>", "code"),
        ("a <code>needle</code>", "code"),
        (">>> needle()", "code"),
        (">>> f()\nneedle", "code"),
        (">>> f()\n\nneedle", "prose"),
        ("```\n> needle\n```", "code"),
        ("```\n<!-- needle -->\n```", "code"),
        ("> needle", "quote"),
        ("> a\n>> b\n>>> needle", "quote"),
        ("> ```\n> needle\n> ```", "quote"),
        ("- > needle", "quote"),
        ("<blockquote>needle</blockquote>", "quote"),
        ("a <!-- needle --> b", "raw"),
        ("<!--\n\nneedle\n\n-->", "raw"),
        ("<!-- never closed\n\nneedle", "raw"),
        ("<!-- a --> needle", "prose"),
        ('<img alt="needle" src="x.png">', "raw"),
        (f"Thanks.\n\n{GMAIL}\n\n> needle", "raw"),
        (f"Thanks.\n\n{GMAIL}\n\nneedle, unmarked", "raw"),
        (f"{GMAIL}\n\n> a question\n\nMy needle is below.", "prose"),
        (f"A needle.\n\n{GMAIL}\n> x", "prose"),
        ("Thanks. On Tue, Mar 3, 2026 at 9:14 AM Ada <a@example.com> wrote: > needle", "raw"),
        ("Ja.\n\nAm 03.03.2026 um 09:14 schrieb Ada <a@example.com>:\nneedle", "raw"),
        ("Oui.\n\nLe mar. 3 mars 2026 à 09:14, Ada <a@example.com> a écrit :\nneedle", "raw"),
        ("Sí.\n\nEl mar, 3 mar 2026 a las 9:14, Ada (<a@example.com>) escribió:\nneedle", "raw"),
        ("好。\n\nAda <a@example.com> 于2026年3月3日周二 上午9:14写道：\nneedle", "raw"),
        ("はい\n\n2026年3月3日(火) 9:14 Ada <a@example.com>:\nneedle", "raw"),
        ("Да.\n\nвт, 3 мар. 2026 г. в 09:14, Ada <a@example.com>:\nneedle", "raw"),
        ("Ok\n________\nFrom: Ada <a@example.com>\nSent: Tuesday\nSubject: x\n\nneedle", "raw"),
        ("好\n\n------------------ 原始邮件 ------------------\nneedle", "raw"),
        ("Ok\n\n—\nReply to this email directly, view it on GitHub: needle", "raw"),
        ("Ok\n\nFrom: Ada\nTo: Ben\nCc: Mae\nDate: Tuesday\n\nneedle", "raw"),
        ("Ok\n\n---- On Tue, 03 Mar 2026 09:14 Ada wrote ----\nneedle", "raw"),
        ("はい\n\n2026年3月3日(火) 9:14 Ada ***@***.***>:\nneedle", "raw"),
        ("Ok\n\nSent from Mail<https://example.com/a> for needle 10", "raw"),
        ("On epoch 3 at 10:42 the logger wrote:\nneedle", "prose"),
        ("Built From: source\nDate: 2026-03-01\nneedle", "prose"),
        ("Sent from my worker, the needle is empty", "prose"),
        ("On line 12 of the guide somebody wrote: needle", "prose"),
        ("```\nFrom: Ada\nDate: today\n```\nneedle", "prose"),
    ],
)
def test_a_word_lies_in_one_region(text, place, line_break):
    assert places(text.replace("\n", line_break)) == place


def test_quotes_in_an_opening_post_are_the_writers_own():
    assert matches("{words: needle}", "> needle", on="open")
    assert not matches("{words: needle}", "> needle", on="comment")


def test_the_title_is_read_by_default_only_when_the_thread_opens():
    assert matches("{words: needle}", "", title="needle", on="open")
    assert not matches("{words: needle}", "", title="needle")
    assert matches("{words: needle, in: title}", "", title="needle")


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("cli", "The CLI hangs", True),
        ("c", "cli and abc", False),
        ("cache", "cache_size", False),
        ("cache", "cached, then a cache", True),
        ("out of memory", "out\u00a0of\n  memory", True),
        ("out of memory", "out&nbsp;of memory", True),
        ("out of memory", "out of\n> x\n\nmemory", False),
        ("out of memory", "out of **memory**", True),
        ("CACHE_SIZE", r"set CACHE\_SIZE", True),
        ("__version__", "print __version__ now", True),
        ("mxnet", "我用mxnet训练", True),
        ("mxnet", "mxnet을 설치", True),
        ("内存", "出现内存泄漏", True),
        ("caf", "un café", False),
        ("ошибка", "ОШИБКА при запуске", True),
        ("ошибка", "ошибками", False),
        ("λόγος", "ΛΌΓΟΣ", True),
        ("C++", "in c++17", True),
        (".net", "asp.net core", True),
    ],
)
def test_words_are_whole_in_any_case_spacing_and_script(word, text, found):
    assert matches(f'{{words: "{word}"}}', text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("### Logs\n\nneedle\n\n### Other\n\nx", True),
        ("### Logs\n\nx\n\n### Other\n\nneedle", False),
        ("## logs (required):\n### Server\nneedle", True),
        ("**Logs**\nneedle", True),
        ("Logs\n----\nneedle", True),
        ("<h3>Logs</h3>\nneedle", True),
        ("```\n# Logs\nneedle\n```", False),
        ("### Logs of others\nneedle", False),
        ("## Intro text ## Logs needle ## Other x", True),
        ("## Intro text ## Logs x ## Other needle", False),
        ("<details>\n<summary><b>Logs</b></summary>\n\n## A\nx\n</details>\n\nneedle", False),
        ("<details open>\n<summary><b>Logs</b></summary>\n\nneedle\n</details>", True),
        ("## Logs\n<details>\n\n## Inside\n</details>\n\nneedle", True),
    ],
)
def test_a_section_ends_at_the_next_heading_of_its_level(text, found):
    assert matches("{words: needle, in: {section: Logs}}", text) == found


def test_ignored_template_text_is_gone_before_anything_is_read():
    rules = rule("{regex: 'Version: 1', in: raw}", top='ignore: ["Version: 1.0 or  later?"]')
    assert not tried(rules, "version: 1.0 or\nlater? Version: 2.4").plan.fired
    assert tried(rules, "Version: 1.0 or later? Version: 1.4").plan.fired


def test_a_match_is_marked_where_it_stands_in_the_source():
    explained = tried(rule("{words: A_B}"), "> A_B\r\n\r\né &amp; A\\_B!")
    assert matched_words(explained.document, explained.plan.trace[0]) == ["A\\_B"]


PIECES = [
    *("\n", "\n\n", "> ", ">>> ", "```", "`", "    ", "- ", "1. ", "## ", "**", "\\", "|", ":"),
    *("<!--", "-->", "<pre>", "</pre>", "<details>", "<blockquote>", "&amp;", "&#0;", "&#xD800;"),
    *(GMAIL, "From: a\nSent: b", "python", " 3.8", "OS: ", "pkg", "version ", "ubuntu", "---"),
    *("é", "漢", "İ", "😀", "\0", "\u00a0", "\ud800", "\t"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)
SCOPES = [Scope(), Scope(headings=("pkg",)), *(Scope(frozenset([p])) for p in Scope.PARTS)]
PACKAGE = Fact("pkg", "pkg", extractors=(version_of(Package(["pkg"], is_project=True)),))
FACTS = [*BUILT_IN.values(), PACKAGE]


def reading(text, opening):
    document = Document(text, opening=opening)
    views = [view for scope in SCOPES for view in document.views(scope)]
    assert len(document.regions) == len(document.body)
    for view in filter(lambda view: view.text, views):
        span = view.span(0, len(view.text))
        assert 0 <= span.start <= span.end <= len(document.body)
    sheet = Sheet(document)
    return [view.utf8 for view in views], [fact.read(sheet, Fields(sheet)) for fact in FACTS]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(TEXTS, st.booleans())
def test_any_text_is_read_within_its_bounds_and_alike_with_crlf(text, opening):
    text = text.replace("\r", "")
    assert reading(text, opening) == reading(text.replace("\n", "\r\n"), opening)
