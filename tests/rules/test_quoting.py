"""Wherever a template puts a user's text, the rendered reply has the template's own elements."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings, strategies
from markdown_it import MarkdownIt
from yarl import URL

from tests.trying import rule, tried

FRAMES = [
    "Say X now",
    "`X`",
    "<details><summary>X</summary>\n\nMore\n\n</details>",
    "<pre>X</pre>",
    "<div>\nX\n</div>",
    "Inline <code>X</code> here",
    'A <a title="X" href="https://example.com/">link</a>',
    "| a | b |\n|---|---|\n| X | end |",
    "| a | b |\n|---|---|\n| `X` | end |",
    "~~~\nX\n~~~\n\nAfter",
    "```\nX\n```\n\nAfter",
    "> X",
    "[Docs](https://example.com?q=X)",
    "[Docs](https://exampleX.com)",
]
PIECES = [
    *"\\`*_|~<>[]()!\"'&#@/. a\n",
    *("~~~", "```", "@ada", "&commat;ada", "&#64;ada", "#12", "</pre>", "</code>", "-->"),
    *("[a](//evil.test)", "![a](//evil.test)", "<img src=x>", "https://evil.test", ".evil.test/"),
]
TEXTS = strategies.lists(strategies.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(frame, title):
    template = frame.replace("X", "{{ title }}").replace("\n", "\\n").replace('"', '\\"')
    said = tried(rule("{state: open}", f'{{reply: "{template}"}}'), "Hi", title=title).plan.reply
    return BeautifulSoup(RENDERER.render(said.split("\n\n<sub>")[0]), "html.parser")


def outline(page):
    return [(element.name, sorted(element.attrs)) for element in page.find_all()]


@pytest.mark.parametrize("frame", FRAMES)
@settings(deadline=None, derandomize=True, max_examples=60)
@given(text=TEXTS.filter(str.strip))
def test_a_users_text_is_only_text(frame, text):
    page, plain = rendered(frame, text), rendered(frame, "plain")
    assert outline(page) == outline(plain)
    assert page.get_text().split()[-1] == "end" or "end" not in frame
    assert not re.search(r"@ada|#12|://", page.get_text())
    for link in page.find_all("a"):
        assert re.fullmatch(r"example[\w-]*\.com", URL(link["href"]).host)


def test_it_reads_the_same_inside_html():
    assert rendered("<pre>X</pre>", "a < b && *c*").get_text().strip() == "a < b && *c*"


def test_it_is_percent_encoded_between_quotes_in_a_query():
    link = rendered('[Search](https://example.com/?q=is:open+"X")', "a (b) c").a
    assert URL(link["href"]).query["q"] == 'is:open "a (b) c"'
