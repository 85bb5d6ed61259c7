import pytest

from tests.trying import matches, rule, tried

FACTS = """
facts:
  steps: {section: How to reproduce}
  demo: {regex: 'https://play\\.example\\.com/\\w+'}
"""


def gives(text, fact="steps"):
    return fact in tried(rule(top=FACTS), text, "open").as_json()["facts"]


@pytest.mark.parametrize(
    "text",
    [
        "### 3) How to reproduce\nClick twice.",
        "## 🐞 How to reproduce\nClick twice.",
        "## :bug: 1. How to reproduce\nClick twice.",
        "##How to reproduce\nClick twice.",
        "### How to reproduce\n\n### Preparation\n\nClick twice.\n\n### Logs\n\nNone",
        "### How to reproduce\n\n# First\nClick twice.",
        '### How to reproduce\n\n<img alt="" src="https://example.com/1.png">\n',
        '### How to reproduce\n\n<video src="https://example.com/1.mp4"></video>\n',
        "### How to reproduce\n\nhttps://example.com/steps",
    ],
)
def test_a_section_is_answered(text):
    assert gives(text)


@pytest.mark.parametrize(
    "text",
    [
        "### How to reproduce\n\n### Expected result\n\nNo crash",
        "### 1. How to reproduce\n\n### 2. Anything more\n\nNo crash",
        "### How to reproduce\n\n```python\n\n```\n",
        "### How to reproduce\n\n```console\nTODO\n```\n",
        "### How to reproduce\n\n[Put the steps here]\n",
        '### How to reproduce\n\n<!-- <img src="a.png"> -->\n',
    ],
)
def test_a_section_is_not_answered(text):
    assert not gives(text)


@pytest.mark.parametrize(
    "text",
    [
        "https://play.example.com/a1",
        "See [this](https://play.example.com/a1).",
        "See [this][x].\n\n[x]: https://play.example.com/a1",
        '<a href="https://play.example.com/a1">this</a>',
    ],
)
def test_a_regex_fact_sees_addresses_but_not_quoted_ones(text):
    assert gives(text, "demo")
    assert not tried(rule(top=FACTS), "> " + text.replace("\n", "\n> ")).facts


@pytest.mark.parametrize("option", ["**Web UI**", "[Web UI](https://example.com/ui)", "`Web` _UI_"])
@pytest.mark.parametrize("condition", ["contains", "words"])
def test_a_checkbox_matches_whatever_markup_its_text_has(condition, option):
    when = f"{{{condition}: '[x] Web UI'}}"
    assert matches(when, f"- [X] {option}")
    assert not matches(when, f"- [ ] {option}\n- [x] Other")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("[the guide](https://example.com/tizen/setup)", False),
        ("![shot](tizen.png)", False),
        ("[guide][1]\n\n[1]: https://example.com/tizen", False),
        ("[Tizen](https://example.com/a)", True),
        ("https://example.com/tizen", True),
        ("`handlers[0](tizen)`", True),
    ],
)
def test_words_skips_a_links_hidden_target_and_the_other_conditions_do_not(text, found):
    assert matches("{words: tizen}", text) == found
    assert matches("{contains: tizen, regex: tizen}", text)


@pytest.mark.parametrize(
    ("text", "found"), [("7.2.14", False), ("2.14.1", True), ("v2.14.", True), ("dev2.14", False)]
)
def test_a_number_is_no_word_at_the_end_of_a_longer_one(text, found):
    assert matches("{words: '2.14'}", text) == found
