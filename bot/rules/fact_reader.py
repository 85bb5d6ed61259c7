"""Read the facts that a rules file defines."""

import re
from collections.abc import Callable

from bot.reading.document import View
from bot.reading.facts import BUILT_IN, Fact, Finding, Sheet, VersionOf, in_section
from bot.reading.facts.sheet import answer
from bot.rules.faults import Faults, Invalid
from bot.rules.grammar import Allowance, LoadContext
from bot.rules.nodes import Mapping, Node
from bot.rules.patterns import Pattern, Regex

FINDERS = ("version_of", "regex", "section")
MAX_FACTS = 50
MAX_NAMES = 20
_INSTRUCTIONS = 5_000  # for all their patterns, which run on everything that a person wrote


def read_facts(definitions: Mapping, faults: Faults) -> dict[str, Fact]:
    """The built-in facts and these. The first `version_of` is taken to be the project itself."""
    facts = dict(BUILT_IN)
    if len(definitions.values) > MAX_FACTS:
        faults.add(definitions.at, f"more than the limit of {MAX_FACTS} facts")
        return facts
    the_project, context = True, LoadContext(facts, faults, Allowance(instructions=_INSTRUCTIONS))
    for name, node in definitions.values.items():
        # Even a faulty fact is known, so that the rules that use it are not blamed too.
        facts.setdefault(name, Fact(name, name, "", lambda sheet: None))
        with faults.collecting():
            if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name, re.ASCII):
                raise Invalid(definitions.keys[name], "a fact's id is letters, digits, '-' and '_'")
            entries = node.entries("key of a fact", ["title", "help", *FINDERS], faults)
            own = the_project and name not in BUILT_IN and "version_of" in entries
            the_project &= not own
            facts[name] = _read_fact(facts[name], node, entries, context, own)
    return facts


def _read_fact(
    base: Fact, node: Node, entries: dict[str, Node], context: LoadContext, the_project: bool
) -> Fact:
    ways = [way for way in FINDERS if way in entries]
    misspelt = len(entries) < len(node.mapping().values)
    if len(ways) > 1 or not (ways or base.id in BUILT_IN or misspelt):
        raise node.invalid("a fact needs exactly one of `version_of`, `regex` and `section`")
    find, title = base.find, base.title
    if ways:
        value = entries[ways[0]]
        if len(value.each()) > MAX_NAMES:
            raise value.invalid(f"more than the limit of {MAX_NAMES} items")
        if ways == ["regex"]:
            find = _matching(context.each(value, lambda item: context.pattern(Regex, item)))
        elif ways == ["section"]:
            find = in_section(context.each(value, _read_name))
        else:
            find = VersionOf(context.each(value, _read_name), the_project=the_project)
            title = title if base.id in BUILT_IN or "version" in title else f"{title} version"
    words = {key: " ".join(entries[key].text().split()) for key in entries.keys() - set(FINDERS)}
    title, how = words.get("title", title)[:100], words.get("help", base.help)[:500]
    return Fact(base.id, title, how, find, base.is_version or ways == ["version_of"])


def _read_name(node: Node) -> str:
    name = node.text().strip()
    if len(name) > 100 or name.count("*") > 1 or name.startswith("*"):
        raise node.invalid("a name has up to 100 characters and one `*`, which cannot come first")
    return name


def _matching(patterns: list[Pattern]) -> Callable[[Sheet], Finding | None]:
    """The value is the first group that matched, or else the whole match."""

    def find(sheet: Sheet) -> Finding | None:
        view = View([(0, sheet.text)])
        for hit in filter(None, (pattern.search(view) for pattern in patterns)):
            if value := answer(hit.groups.get("value") or hit.first_group or hit.text):
                return Finding(value, " ".join(hit.text.split())[:200])
        return None

    return find
