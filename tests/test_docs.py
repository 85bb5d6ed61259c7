"""The manual says what the product does."""

import re

import pytest

from bot.cli import COMMANDS
from bot.reading.facts import BUILT_IN
from bot.replay.review import review
from bot.rules import RulesFile
from bot.rules.conditions import CONDITIONS
from bot.rules.effects import EFFECTS
from bot.rules.templates import VARIABLES
from tests.trying import tried
from tests.world import ROOT, SHIPPED

PAGES = {path: path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}
BLOCKS = {
    f"{path.name}-{number}": block
    for path, text in sorted(PAGES.items())
    for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", text, re.DOTALL))
}


@pytest.mark.parametrize("name", BLOCKS)
def test_every_yaml_block_loads_and_passes_its_examples(name):
    file = RulesFile(BLOCKS[name], name)
    assert review([file, RulesFile(SHIPPED, "default")] if file.extends else [file]).faults == []


def test_the_readmes_rule_gives_the_reply_that_it_shows():
    plan = tried(BLOCKS["README.md-0"], "Segmentation fault on win10").plan
    shown = re.findall(r"^> (.+)", PAGES[ROOT / "README.md"], re.MULTILINE)
    assert "\n\n".join(shown).replace("@ada", "@reporter") in plan.reply


@pytest.mark.parametrize(
    ("page", "names"),
    [("rules", [*CONDITIONS, *EFFECTS, *BUILT_IN, *VARIABLES]), ("commands", COMMANDS)],
)
def test_the_reference_is_complete(page, names):
    text = PAGES[ROOT / f"docs/{page}.md"]
    assert [name for name in names if not re.search(rf"`{name}\b", text)] == []


def test_every_link_leads_to_a_file_and_a_heading():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists()
            if anchor:
                heading = rf"(?im)^#+ {anchor.replace('-', ' ')}$"
                assert re.search(heading, PAGES[target]), anchor
