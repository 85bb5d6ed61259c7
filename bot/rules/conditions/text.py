"""Conditions on the event's text."""

import re
from collections.abc import Sequence
from typing import ClassVar

from bot.model import Span
from bot.reading.document import Scope, unescape
from bot.rules.arguments import MAX_ARGS, split_arguments
from bot.rules.conditions.base import Leaf, condition, quoted
from bot.rules.grammar import LoadContext
from bot.rules.nodes import Node
from bot.rules.patterns import Hit, Pattern, Regex, Substring, Word, continues_word
from bot.rules.verdicts import EventView, Verdict

_JOINED = re.compile(r"(?<=[^\W_])(?:[-./][^\W_]|\?\w+=)")
_PARTS = {
    "prose": "the prose",
    "code": "the code",
    "title": "the title",
    "quote": "a quote",
    "raw": "the source",
}


class _Text(Leaf):
    cost = 1
    kind: ClassVar[type[Word | Substring | Regex]]

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._patterns = context.each(node, lambda item: context.pattern(self.kind, item))
        self._scope = scope
        self.gate = frozenset(self._patterns)

    def check(self, view: EventView) -> Verdict:
        found = [(hit, p) for p in self._patterns if (hit := view.search(p, self._scope))]
        if not found:
            wanted = self._named(self._patterns)
            why = f"{wanted} is not found in {_where(self._scope)}"
            return self.verdict(False, why, not_found=tuple(self._patterns))
        found.sort(key=lambda pair: (not pair[0].span.in_title, pair[0].span.start))
        why = f"{self._named([found[0][1]])} is found in {_where(self._scope)}"
        return self.verdict(True, why, hits=tuple(hit for hit, _ in found))

    def _named(self, patterns: Sequence[Pattern]) -> str:
        return quoted([pattern.written for pattern in patterns])


def _where(scope: Scope) -> str:
    places = [_PARTS[part] for part in sorted(scope.parts)]
    places += [f"the section {heading}" for heading in scope.headings[:3]]
    return " or ".join(places) or "the writer’s words"


@condition("words")
class Words(_Text):
    """A whole word or phrase is there, in any case and spacing."""

    kind = Word


@condition("contains")
class Contains(_Text):
    """A substring is there, in any case."""

    kind = Substring


@condition("regex")
class Matches(_Text):
    """An RE2 pattern matches, in any case unless it starts with (?-i)."""

    kind = Regex

    def _named(self, patterns: Sequence[Pattern]) -> str:
        return "the pattern"  # which few people could read


def _goes_on(line: str, end: int) -> bool:
    """`/label-remove`, `/close.html` and `/take/photo` are not `/label`, `/close` and `/take`."""
    return continues_word(line, end) or _JOINED.match(line, end) is not None


@condition("command")
class Command(Leaf):
    """A line of prose starts with this. The rest is split into `args`."""

    cost = 1
    has_command = True

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._commands = context.each(node, lambda item: context.pattern(Word, item))
        self.gate = frozenset(self._commands)
        context.commands.append(self.check)

    def check(self, view: EventView) -> Verdict:
        hits: list[Hit] = []
        args: list[str] = []
        for command in self._commands:
            start = re.compile(r"\s+".join(map(re.escape, command.written.split())), re.IGNORECASE)
            for offset, written in view.command_lines(command):
                line = unescape(written)
                if (found := start.match(line)) and not _goes_on(line, found.end()):
                    hits.append(Hit(line.strip(), Span(offset, offset + len(written))))
                    args += split_arguments(line[found.end() :])
        names = quoted([command.written for command in self._commands])
        return self.verdict(
            bool(hits),
            f"{'a' if hits else 'no'} line starts with {names}",
            hits=tuple(hits[:MAX_ARGS]),
            args=tuple(args[:MAX_ARGS]),
            is_command=bool(hits),
            not_found=tuple(self._commands),
        )
