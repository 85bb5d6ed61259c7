"""Conditions on what the writer has given in all their posts."""

from typing import ClassVar, get_args

from bot.model.queries import LatestRelease
from bot.reading.contents import Content
from bot.reading.document import Scope
from bot.reading.facts import Finding
from bot.rules import lint
from bot.rules.conditions.base import Leaf, condition, quoted
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, one_or_many
from bot.rules.nodes import Node
from bot.rules.ranges import Range, has_name, read_range_or_name
from bot.rules.verdicts import EventView, Verdict

_CONTENTS = {"code": "a block of code", "link": "a link", "image": "an image"}


@condition("has")
class Has(Leaf):
    """The writer's posts hold a block of code, a link or an image."""

    cost = 2
    schema = one_or_many(enum(get_args(Content)))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._kinds: list[Content] = context.each(
            node, lambda item: item.choice("content", get_args(Content))
        )

    def check(self, view: EventView) -> Verdict:
        for kind in self._kinds:
            if view.writer_has(kind):
                return self.verdict(True, f"the writer has posted {_CONTENTS[kind]}")
        wanted = " or ".join(_CONTENTS[kind] for kind in self._kinds)
        return self.verdict(False, f"the writer has not posted {wanted}")


@condition("missing")
class Missing(Leaf):
    """The writer has not given this fact."""

    cost = 2

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._facts = context.fact_ids(node)
        context.tested_facts.update(self._facts)

    def check(self, view: EventView) -> Verdict:
        if missing := [fact for fact in self._facts if not view.fact(fact)]:
            return self.verdict(True, f"the writer has not given {quoted(missing)}")
        return self.verdict(False, f"the writer has given {quoted(self._facts, 'and')}")


@condition("fact")
class FactFits(Leaf):
    """A fact that was given fits a version range ("<1.6"), a version (1.6) or a name (windows)."""

    cost = 2
    schema: ClassVar[Schema] = {"type": "object", "additionalProperties": TEXTS}

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        mapping = node.mapping()
        if not mapping.values:
            raise node.invalid('name a fact and what it must fit, as in {python: "<3.9"}')
        self._wanted: dict[str, list[Range | str]] = {}
        for name, value in mapping.values.items():
            with context.faults.collecting():
                fact = context.fact(name, mapping.keys[name])
                self._wanted[fact] = context.each(value, read_range_or_name)
                for item in value.each() if fact == "os" else ():
                    if isinstance(read_range_or_name(item), str):
                        context.faults.warnings += lint.of_system_name(item)

    def check(self, view: EventView) -> Verdict:
        for fact, choices in self._wanted.items():
            if not (given := view.fact(fact)):
                return self.verdict(False, f"the writer has not given “{fact}”")
            if not given.sure:
                return self.verdict(
                    False, f"“{fact}” seems to be answered, but with no clear value"
                )
            if not any(self._fits(given, choice, view) for choice in choices):
                if given.versions and _needs_latest(choices) and not view.get(LatestRelease()):
                    return self.verdict(False, f"no release is known to compare “{fact}” with")
                wanted = quoted(list(map(str, choices)))
                return self.verdict(False, f"the writer’s “{fact}” does not fit {wanted}")
        return self.verdict(True, f"the writer’s {quoted(list(self._wanted), 'and')} fits")

    @staticmethod
    def _fits(given: Finding, wanted: Range | str, view: EventView) -> bool:
        if isinstance(wanted, str):
            return has_name(given, wanted)
        if not wanted.needs_latest:
            return wanted.holds(given, "")
        latest = view.get(LatestRelease()) if given.versions else None
        return latest is not None and wanted.holds(given, latest)


def _needs_latest(choices: list[Range | str]) -> bool:
    return any(isinstance(choice, Range) and choice.needs_latest for choice in choices)
