"""Conditions on the event's text."""

import re
from typing import ClassVar

from bot.model import Span
from bot.reading.document import Scope, unescape
from bot.rules.arguments import MAX_ARGS, split_arguments
from bot.rules.conditions.base import Leaf, condition, listed
from bot.rules.grammar import LoadContext
from bot.rules.nodes import Node
from bot.rules.patterns import Hit, Regex, Substring, Word, continues_word
from bot.rules.verdicts import EventView, Verdict

_JOINED = re.compile(r"(?<=[^\W_])(?:[-./][^\W_]|\?\w+=)")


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
            where = " or ".join([*sorted(self._scope.parts), *self._scope.headings])
            wanted = listed([f"“{pattern.written}”" for pattern in self._patterns])
            why = f"{self.key}: no {wanted} in {where or 'the writer’s words'}"
            return Verdict(False, why, not_found=tuple(self._patterns))
        found.sort(key=lambda pair: (not pair[0].span.in_title, pair[0].span.start))
        hits = tuple(hit for hit, _ in found)
        verb = "found a match for" if self.key == "regex" else "found"
        return Verdict(True, f"{self.key}: {verb} “{found[0][1].written}”", hits)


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
        names = listed([f"“{command.written}”" for command in self._commands])
        why = f"command: {'a' if hits else 'no'} line starts with {names}"
        return Verdict(
            bool(hits),
            why,
            tuple(hits[:MAX_ARGS]),
            tuple(args[:MAX_ARGS]),
            bool(hits),
            not_found=tuple(self._commands),
        )
