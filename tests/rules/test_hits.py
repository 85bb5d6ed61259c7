"""`docs`, and a search's hits in templates and examples."""

import pytest

from bot.model.hits import DocsRoot, StatedHits
from bot.replay.advisers import Advisers
from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.rules import RulesError, RulesFile, load_rules
from bot.rules.loader import compile_rules

LONG = "https://net.example/" + "a" * 250


def reply(
    template, hits="[First, {title: 'A *b*', number: 7, url: 'https://github.com/a/b/issues/7'}]"
):
    example = f"{{similar: {hits}, similar_docs: [{{title: Limits, url: '{LONG}'}}]}}"
    rules = load_rules(
        f"rules: {{id: r, then: {{reply: {template!r}}}, examples: {{fires: {example}}}}}"
    )
    [stated] = rules.rules["r"].examples
    advisers = Advisers(StatedHits(stated.similar, stated.similar_docs))
    text = explain_example(rules, stated, advisers).plan.reply
    return text and text.partition("\n\n<sub>")[0]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{% for hit in similar[:1] %}{{ hit.title }}{% endfor %}", "First"),
        ("{% for h in similar[1:] %}#{{ h.number }} {{ h.state }}{% endfor %}", "#7 open"),
        ("{{ similar[1].link }}", r"[A \*b\*](https://redirect.github.com/a/b/issues/7)"),
        ("{{ similar[1].url }}", "https://github.com/a/b/issues/7"),
        ("{{ similar_docs[0].link }}", f"[Limits]({LONG})"),
        ("{{ similar | length }}", "2"),
        ("{{ similar[5].link }}", None),
    ],
)
def test_a_template_shows_the_hits(template, expected):
    assert reply(template) == expected


def test_inside_html_a_link_is_only_text():
    text = reply("<div>{{ similar[0].link }}</div>", "[{title: '<img src=x>', url: 'https://a.b'}]")
    assert "<img" not in text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("then: {reply: '{% for h in similar %}{{ h.lnk }}{% endfor %}'}", "did you mean 'link'"),
        ("then: {reply: '{{ similar_docs[0].state }}'}", "unknown field of a hit 'state'"),
        ("then: {reply: '{{ similar.link }}'}", "unknown template variable"),
        ("then: {reply: Hi}, examples: {fires: {similar: {number: x}}}", "a thread's number"),
    ],
)
def test_a_wrong_use_of_hits_is_a_fault(text, message):
    with pytest.raises(RulesError, match=message):
        load_rules(f"rules: {{id: r, {text}}}")


@pytest.mark.parametrize(
    ("docs", "paths"),
    [
        ("docs", ["docs"]),
        ("[./docs/, {path: /FAQ.md}, .]", ["docs", "FAQ.md", ""]),
        (r"a\b", ["a/b"]),
    ],
)
def test_paths_of_docs_are_read_as_people_write_them(docs, paths):
    assert load_rules(f"docs: {docs}\nrules: []").docs == tuple(map(DocsRoot, paths))


@pytest.mark.parametrize(
    ("docs", "message"),
    [
        ("{url: 'https://a.b/{{ page }}'}", "needs `path`"),
        ("../other", "of this repository"),
        ("docs/*.md", "without wildcards"),
        ("{path: docs, url: 'a.b/{{ page }}'}", "write an address"),
        ("{path: docs, url: 'https://a.b/{{ pages }}'}", "did you mean 'page'"),
        ("{path: docs, url: 'https://a.b/'}", "needs {{ page }}"),
    ],
)
def test_wrong_docs_are_a_fault(docs, message):
    [fault] = review([RulesFile(f"docs: {docs}\nrules: []", "f")]).faults
    assert message in fault.message


def test_docs_are_not_inherited():
    files = [RulesFile("extends: default", "own"), RulesFile("docs: manual\nrules: []", "default")]
    assert compile_rules(files).docs == ()
