import re

import pytest
from markdown_it import MarkdownIt

from tests.trying import faults, rule, tried


def reply(template, text, when="{regex: '(?s).+', in: raw}", **example):
    said = tried(rule(when, f"{{reply: '{template}'}}"), text, **example).plan.reply
    return said.split("\n\n<sub>")[0]


def test_every_variable():
    template = "{{author}} {{reporter}} {{repo}} {{number}} {{title}} {{match.text}} {{match.n}}"
    template += ' {{ args | join("+") }} {{ facts.os }} {{ facts.gpu | default("none") }}'
    when = "{regex: 'code (?P<n>\\d+)', command: /go}"
    said = reply(template, "code 7 on Debian\n/go a, b", when, author="@zoe", title="Hi")
    assert said == "zoe reporter owner/repo 1 Hi code 7 7 a+b Debian none"


def test_statements():
    template = "{% for a in args %}{{ a | upper }}{% if not loop.last %}, {% endif %}{% endfor %}"
    assert reply(template, "/go a, b", "{command: /go}") == "A, B"


def test_the_match_is_the_first_in_the_text():
    assert reply("{{ match.text }}", "Beta, then alpha", "{words: [alpha, beta]}") == "Beta"


HOSTILE = [
    "@everyone and @acme/team",
    "&#64;everyone",
    "_www.example.com_ _GH-12_",
    "see #12, GH-12, acme/net#12 and 1234567abcdef",
    "https://example.com/acme/net/issues/1 www.example.com",
    "[click](//example.com) ![x](y) <img src=x> <a href=x>",
    "<!-- followup:1 key=a to=b rules=c -->",
    "/close\n/assign me",
    "` @everyone `",
    "```\n@everyone\n```",
    "everyone",
]


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize("frame", ["X", "You said `X`.", "> X", "Hi @X", "See #X"])
def test_a_users_text_pings_links_forges_and_commands_nothing(text, frame):
    said = reply(frame.replace("X", "{{ match.text }}"), text)
    html = MarkdownIt().render(said)
    outside_code = re.sub(r"<code>.*?</code>", "", html)
    assert not re.search(r"@\w|<!--|^/|\n", said)
    assert not re.search(
        r"#\d|GH-\d|://|www\.|[0-9a-f]{7}\b(?<!\u200b.{7})|<(a|img)\b", outside_code
    )
    assert html.count("<code>") == frame.count("`") // 2


@pytest.mark.parametrize("text", ["# head", "1. one", "1986) x", "1.6.0b20191006", "20191006"])
def test_a_users_text_reads_as_it_was_written(text):
    assert MarkdownIt().render(reply("{{ match.text }}", text)) == f"<p>{text}</p>\n"


def test_a_value_in_an_address_stays_inside_it():
    said = reply("[Search](https://example.com/?q={{ match.text }})", "a b) @c")
    assert said == "[Search](https://example.com/?q=a%20b%29%20%40c)"


def test_a_users_text_is_never_evaluated():
    assert reply("`{{ match.text }}`", "{{ author }} {% if %}") == "`{{ author }} {% if %}`"


def test_ordinary_text_comes_through_unchanged():
    assert reply("{{ match.text }}", "MY_CACHE_SIZE=-1 (v1.2)") == "MY_CACHE_SIZE=-1 (v1.2)"


def test_a_reply_stays_under_githubs_limit():
    rules = "rules:\n" + "".join(
        f"- {{id: r{n}, when: {{regex: 'x+'}}, then: {{reply: '{n}{'{{ match.text }}' * 99}'}}}}\n"
        for n in range(30)
    )
    assert 10_000 < len(tried(rules, "x" * 200_000).plan.reply) < 65_536


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ('{{ "x" * 3000000000 }}', "not available"),
        ('{{ "{:3000000000}".format(1) }}', "cannot call"),
        ("{{ args | tojson(3000) }}", "unknown filter"),
        ("{{ range(9999) }}", "cannot call"),
        ("{% set a = 1 %}", "unknown template statement"),
        ("{% for c in title %}{% endfor %}", "a loop goes over `args`"),
        ("{{ match.nothing }}", "match.text"),
        ("{{ facts.pyton }}", "did you mean 'facts.python'"),
        ("{{ author", "never closed"),
        ("{% if author %}", "does not parse"),
    ],
)
def test_a_template_that_could_go_wrong_is_refused(template, cause):
    assert cause in faults(rule(then=f"{{reply: '{template}'}}"))[0]


def test_a_template_that_fails_on_one_event_holds_back_only_its_rule():
    rules = """rules:
      - {id: a, then: {reply: "{{ args[3] }}"}}
      - {id: b, then: {label: x}}"""
    plan = tried(rules, "hello").plan
    assert (plan.fired, plan.reply) == (["b"], None)
    assert "failed" in plan.trace[0].why
