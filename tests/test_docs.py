"""The manual says what the product does."""

import re

import pytest

from bot.cli import COMMANDS
from bot.model.hits import Hit, StatedHits
from bot.reading.document import Scope
from bot.reading.facts import BUILT_IN
from bot.replay.advisers import Advisers, StatedChoice
from bot.replay.explain import explain_example
from bot.replay.review import review
from bot.rules import Example, RulesFile, Trigger, load_rules
from bot.rules.condition_reader import NESTING_KEYS
from bot.rules.conditions import CONDITIONS
from bot.rules.effects import ASK_KEYS, EFFECTS
from bot.rules.example_reader import EXAMPLE_KEYS
from bot.rules.fact_reader import FACT_KEYS
from bot.rules.loader import FILE_KEYS
from bot.rules.rule_reader import RULE_KEYS
from bot.rules.templates import VARIABLES
from tests.trying import tried
from tests.world import ROOT, SHIPPED

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
BLOCKS = {
    f"{path.name}-{number}": block
    for path, text in sorted(PAGES.items())
    for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("name", BLOCKS)
def test_every_yaml_block_loads_and_passes_its_examples(name):
    file = RulesFile(BLOCKS[name], name)
    assert review([file, RulesFile(SHIPPED, "default")] if file.extends else [file]).faults == []


def test_the_readmes_rules_give_the_replies_that_it_shows():
    rules, title = BLOCKS["README.md-0"], "Exporting hangs on win10"
    hit = Hit("#2", "Export never ends on large files", "https://example.com/2", 2)
    advisers = Advisers(StatedHits((hit,)), StatedChoice(("2",), is_sure=True))
    pointer = explain_example(
        load_rules(rules), Example("", Trigger("open"), title=title), advisers
    )
    ask = tried(rules, "/ask", title=title, author="maintainer")
    replies = (pointer.plan.reply + ask.plan.reply).replace(
        f"[{hit.title}]({hit.url})", f"**{hit.title}**"
    )
    shown = re.findall(r"^> (.+)", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert [line for line in shown if line.replace("@ada", "@reporter") not in replies] == []
    assert (len(shown), replies.count("- [ ]")) == (3, 1)


def documented(page, column):
    """The names in the first cells of the table whose first column has this heading."""
    tables = re.findall(rf"(?m)^\| {column} \|.*\n((?:\|.*\n)+)", PAGES[ROOT / f"docs/{page}.md"])
    cells = re.findall(r"(?m)^\| (.*?) \|", "".join(tables))
    return {name for cell in cells for name in re.findall(r"`\{?(\w[\w-]*)", cell)}


@pytest.mark.parametrize(
    ("page", "column", "names"),
    [
        ("rules", "Top-level key", [*FILE_KEYS, "x-"]),
        ("rules", "Key of a rule", RULE_KEYS),
        ("rules/conditions", "Condition", [*CONDITIONS, *NESTING_KEYS]),
        ("rules/conditions", "`in`", [*Scope.PARTS, "section"]),
        ("rules/actions", "Action", EFFECTS),
        ("rules/asks", "Key of `ask`", ASK_KEYS),
        ("rules/actions", "Variable", VARIABLES),
        ("rules/facts", "Built-in fact", BUILT_IN),
        ("rules/facts", "Key of a fact", FACT_KEYS),
        ("rules/checking", "Key of an example", EXAMPLE_KEYS),
        ("commands", "Command", COMMANDS),
    ],
)
def test_the_reference_is_complete(page, column, names):
    assert documented(page, column) == set(names)


def test_every_link_leads_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists()
            if anchor:
                heading = rf"(?im)^#+ {anchor.replace('-', ' ')}$"
                assert re.search(heading, PAGES[target]), anchor
