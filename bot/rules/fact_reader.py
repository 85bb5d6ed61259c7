"""Read the facts that a rules file defines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reading.document import View
from bot.reading.facts import BUILT_IN, Fact, Sheet
from bot.reading.facts.candidates import Candidate, Extractor
from bot.reading.facts.catalogue import Extract, in_section, version_of
from bot.reading.facts.fields import Field, Fields, answer
from bot.reading.facts.packages import Package
from bot.rules import lint
from bot.rules.faults import Faults, Invalid
from bot.rules.grammar import TEXT, TEXTS, Key, LoadContext, PatternBudget, read_keys
from bot.rules.nodes import Mapping, Node
from bot.rules.patterns import Pattern, Regex

MAX_FACTS = 50
MAX_NAMES = 20

_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_FINDERS = ("version_of", "regex", "section")
_INSTRUCTIONS = 5_000  # for all their patterns, which run on everything that a person wrote


def _read_words(node: Node, context: LoadContext) -> str:
    return " ".join(node.text().split())


def _read_names(node: Node, context: LoadContext) -> list[str]:
    return context.each(_limited(node), _read_name)


def _read_package_names(node: Node, context: LoadContext) -> list[str]:
    names = _read_names(node, context)
    for item in node.each():
        context.faults.warnings += lint.of_package_name(item)
    return names


def _read_headings(node: Node, context: LoadContext) -> list[str]:
    return context.each(_limited(node), lambda item: item.text().strip())


def _read_name(node: Node) -> str:
    name = node.text().strip()
    if len(name) > 100 or name.count("*") > 1 or name.startswith("*"):
        raise node.invalid("a name has up to 100 characters and one `*`, which cannot come first")
    return name


def _read_patterns(node: Node, context: LoadContext) -> list[Pattern]:
    return context.each(_limited(node), lambda item: context.pattern(Regex, item))


def _limited(node: Node) -> Node:
    if len(node.each()) > MAX_NAMES:
        raise node.invalid(f"more than the limit of {MAX_NAMES} items")
    return node


FACT_KEYS = {
    "title": Key(TEXT, _read_words),
    "help": Key(TEXT, _read_words),
    "version_of": Key(TEXTS, _read_package_names),
    "regex": Key(TEXTS, _read_patterns),
    "section": Key(TEXTS, _read_names),
    "field": Key(TEXTS, _read_headings),
}


def first_package(definitions: Mapping) -> str | None:
    """The id of the first fact that is not built in and has `version_of`."""
    for name, node in definitions.values.items():
        if name not in BUILT_IN and isinstance(node, Mapping) and "version_of" in node.values:
            return name
    return None


def read_facts(definitions: Mapping, project: str | None, faults: Faults) -> dict[str, Fact]:
    """The built-in facts and these. `project` is the id of the project's own version."""
    facts = dict(BUILT_IN)
    if len(definitions.values) > MAX_FACTS:
        faults.add(definitions.at, f"more than the limit of {MAX_FACTS} facts")
        return facts
    context = LoadContext(facts, faults, PatternBudget(instructions=_INSTRUCTIONS))
    for name, node in definitions.values.items():
        # Even a faulty fact is defined, so that the rules that use it are not reported too.
        facts.setdefault(name, Fact(name, name))
        with faults.collecting():
            if not _ID.fullmatch(name):
                raise Invalid(definitions.keys[name], "a fact's id is letters, digits, '-' and '_'")
            facts[name] = _read_fact(facts[name], node.mapping(), context, name == project)
    return facts


def _read_fact(base: Fact, node: Mapping, context: LoadContext, is_project: bool) -> Fact:
    values = read_keys(node, "key of a fact", FACT_KEYS, context)
    finders = [key for key in _FINDERS if key in node.values]
    has_misspelt_key = not node.values.keys() <= FACT_KEYS.keys()
    is_defined = finders or base.id in BUILT_IN or "field" in node.values
    if len(finders) > 1 or not (is_defined or has_misspelt_key):
        raise node.invalid("a fact needs exactly one of `version_of`, `regex` and `section`")
    fact = replace(base, headings=tuple(values.get("field", ())))
    if patterns := values.get("regex"):
        fact = replace(fact, extractors=(_matching(patterns),))
    elif headings := values.get("section"):
        fact = replace(fact, extractors=(in_section(headings),), is_free_text=True)
    elif names := values.get("version_of"):
        package = Package(names, is_project=is_project)
        title = base.title if base.id in BUILT_IN or "version" in base.id else f"{base.id} version"
        fact = replace(fact, title=title, extractors=(version_of(package),), package=package)
    elif base.id not in BUILT_IN:  # it has only a `field`
        fact = replace(fact, is_free_text=True)
    title, how = values.get("title", fact.title), values.get("help", fact.help)
    return replace(fact, title=title[:100], help=how[:500])


def _matching(patterns: list[Pattern]) -> Extract:
    """The value is the group `value`, else the first group that matched, else the whole match."""

    def extract(sheet: Sheet, fields: Fields, declared: Sequence[Field]) -> Iterator[Candidate]:
        text = sheet.without_hints(0, len(sheet.text))
        addresses = (address for _, address in sheet.document.html_addresses())
        view = View([(0, "\n".join([text, *addresses]))])
        for hit in filter(None, (pattern.search(view) for pattern in patterns)):
            if value := answer(hit.groups.get("value") or hit.first_group or hit.text):
                yield Candidate(Extractor.TOOL_OUTPUT, value, (hit.span.start, hit.span.end))
                return

    return extract
