"""Turn a file's bytes into nodes, within limits.

PyYAML only supplies the events. Its own values would lose positions and repeated keys, and would
turn `on`, `no`, `+1` and `1.10` into something other than what was written.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from bot.rules import yaml_hints
from bot.rules.faults import Fault, Faults, Invalid, Position, RulesError
from bot.rules.nodes import Mapping, Node, Scalar, Sequence

MAX_BYTES = 1_000_000
MAX_DEPTH = 40
MAX_EXPANDED = 4_000_000
"""Characters once every alias is written out. A value counts `_NODE_WEIGHT` more than its text."""

_NODE_WEIGHT = 20
_MAX_REPAIRS = 20
_AT_SIGN = "\ue040"  # stands in for an unquoted "@", so that the faults after it are found too
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CUT_OFF = re.compile(r" #(?:(?P<digit>\d)|\w)")
_GENERAL_HINT = (
    "check the indentation, commas and brackets; quote text that holds ': ' or starts with a "
    "symbol, and put one of several lines under `|`"
)
_ODD_INDENT = "this indentation holds a non-breaking or wide space; use plain spaces"
_ODD_SPACE = re.compile("(?:^ *|:)([\t\u00a0\u3000])")
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def parse(source: bytes | str, file: str, faults: Faults) -> Node:
    """The file's one document. A fault is added to `faults`, or raised if reading must stop."""
    try:
        lines = _decode(source, file).split("\n")
        for _ in range(_MAX_REPAIRS):
            builder = _Builder(file, lines)
            try:
                root = builder.document(yaml.parse("\n".join(lines), Loader=_LOADER))
            except yaml.MarkedYAMLError as error:
                if _repair(lines, error, file, faults):
                    continue
                break
            faults.extend(builder.faults)
            faults.warnings += builder.warnings
            return root
    except Invalid as invalid:
        faults.append(invalid.fault)
    raise RulesError(faults)


def _decode(source: bytes | str, file: str) -> str:
    if len(source) > MAX_BYTES:
        raise Invalid(Position(file), f"the file is over the limit of {MAX_BYTES:,} bytes")
    if isinstance(source, bytes):
        encoding = json.detect_encoding(source)  # YAML allows the same encodings as JSON
        try:
            source = source.decode(encoding)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(encoding, "replace")
            raise Invalid(
                _after(before, file), "this is not UTF-8; save the file as UTF-8"
            ) from None
    text = source.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        message = f"YAML does not allow the character U+{ord(control[0]):04X}; remove it"
        raise Invalid(_after(text[: control.start()], file), message)
    return text


def _after(text: str, file: str) -> Position:
    return Position(file, text.count("\n") + 1, len(text) - text.rfind("\n"))


def _repair(lines: list[str], error: yaml.MarkedYAMLError, file: str, faults: Faults) -> bool:
    """Note a syntax error. If it is a common mistake, correct it so that reading can go on."""
    mark = error.problem_mark
    row = min(mark.line if mark else 0, len(lines) - 1)
    column = mark.column if mark else 0
    at, line = Position(file, row + 1, column + 1), lines[row]
    indent = line[: len(line) - len(line.lstrip())]
    if line[column : column + 1] == "@":
        login = re.match(r"@[\w-]{1,39}", line[column:])
        example = login[0] if login else "@{{ author }} hello"
        faults.add(at, f'a value that starts with @ needs quotes, as in "{example}"')
        lines[row] = line[:column] + _AT_SIGN + line[column + 1 :]
        return True
    if "\t" in indent or line[column : column + 1] == "\t":
        tab = Position(file, row + 1, line.index("\t") + 1)
        faults.add(tab, "YAML does not allow a tab here; indent with spaces")
        lines[row] = line.replace("\t", "  ")
        return True
    if not any(fault.at.line == at.line for fault in faults):
        start = error.context_mark
        since = f" (in what starts on line {start.line + 1})" if start and start.line < row else ""
        hint = _GENERAL_HINT
        if "escape" in str(error.problem):
            hint = "write patterns in 'single quotes', where a backslash is just a backslash"
        elif odd := _odd_space(lines, row):
            hint = odd
        elif typed := _hint_nearby(lines, row, min(start.line, row) if start else row):
            hint = typed
        elif re.search(r"[:-] +\{[{%]", line):
            hint = 'a value that starts with {{ needs "quotes"'
        elif "nesting" in str(error.problem):
            hint = f"the limit is {MAX_DEPTH} levels"
        faults.add(at, f"{error.problem}{since}; {hint}")
    return False


def _hint_nearby(lines: list[str], row: int, first: int) -> str:
    """The mistake may be some lines before the error, in what starts on the `first` one.

    A hint is given only if following it mends the error, and causes none on the next line.
    """
    for number in dict.fromkeys([row, max(0, row - 1), first, max(0, row - 2)]):
        for hint in yaml_hints.for_line(lines[number]):
            if _reads_past(row + 1, [*lines[:number], hint.mended, *lines[number + 1 :]]):
                return hint.advice if number == row else f"on line {number + 1}, {hint.advice}"
    return ""


def _reads_past(row: int, lines: list[str]) -> bool:
    """Whether there is no syntax error up to the end of that row."""
    try:
        for event in yaml.parse("\n".join(lines), Loader=_LOADER):
            if event.start_mark and event.start_mark.line > row:
                break
    except yaml.MarkedYAMLError as error:
        return error.problem_mark is not None and error.problem_mark.line > row
    return True


def _odd_space(lines: list[str], row: int) -> str:
    """A tab or a non-breaking space can cause a syntax error a few lines further on."""
    for number in range(row, max(-1, row - 4), -1):
        if odd := _ODD_SPACE.search(lines[number]):
            what = "a tab" if odd[1] == "\t" else "a non-breaking or wide space"
            return f"line {number + 1} has {what}; use plain spaces"
    return ""


class _Builder:
    def __init__(self, file: str, lines: list[str]) -> None:
        self.faults: list[Fault] = []
        self.warnings: list[Fault] = []
        self._file = file
        self._lines = lines
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # with expanded size and height
        self._size = 0
        self._deepest = 0

    def document(self, events: Iterator[Any]) -> Node:
        root: Node | None = None
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                node = self._node(event, events, 1)
                if root is None:
                    root = node
                elif not isinstance(node, Scalar) or node.value:
                    raise node.invalid("a second YAML document starts here; remove the `---`")
        return root or Scalar(Position(self._file), "")

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        at = Position(self._file, event.start_mark.line + 1, event.start_mark.column + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Invalid(at, f"no anchor &{event.anchor} above; quote text that starts with *")
            node, size, height = self._anchors[event.anchor]
            self._count(at, size, depth + height)
            return node
        size_before, deepest_before, self._deepest = self._size, self._deepest, 0
        self._count(at, _NODE_WEIGHT + len(getattr(event, "value", "")), depth)
        if event.tag and not event.tag.endswith(":str"):
            self.faults.append(Fault(at, "YAML tags are not used; quote text that starts with !"))
        if isinstance(event, yaml.ScalarEvent):
            text = event.value.replace(_AT_SIGN, "@")
            node = Scalar(at, text, block=event.style == "|", bare=not event.style)
            if node.bare:
                self._check_for_cut(node, event.end_mark)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Sequence(at, list(self._children(events, depth)))
        else:
            node = self._mapping(at, self._children(events, depth))
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - size_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _check_for_cut(self, node: Scalar, end: Any) -> None:
        """A real comment has a space after its `#`. Only a number there is sure to be a mistake."""
        rest = "".join(self._lines[end.line : end.line + 1])[end.column :]
        if cut := _CUT_OFF.match(rest):
            fault = Fault(node.at, yaml_hints.for_hash(f"{node.value}{rest}".strip()[:200]))
            (self.faults if cut["digit"] else self.warnings).append(fault)

    def _check_for_list(self, key: str, node: Node) -> None:
        text = node.value if isinstance(node, Scalar) and node.bare else ""
        if hint := yaml_hints.for_list_without_brackets(key, text):
            self.warnings.append(Fault(node.at, hint))

    def _children(self, events: Iterator[Any], depth: int) -> Iterator[Node]:
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            yield self._node(event, events, depth + 1)

    def _mapping(self, at: Position, children: Iterator[Node]) -> Mapping:
        own, merged = Mapping(at), Mapping(at)
        for key in children:
            value = next(children)
            if not isinstance(key, Scalar):
                self.faults.append(Fault(at, 'a value that starts with {{ needs "quotes"'))
            elif key.value[:1].isspace() and not key.value[0].isascii():
                raise key.invalid(_ODD_INDENT)
            elif key.value == "<<":
                for parent in value.each():
                    merged = parent.mapping().under(merged)
            elif first := own.keys.get(key.value):
                message = f"the key {key.value!r} is already on line {first.line}; join the two"
                self.faults.append(Fault(key.at, message))
            else:
                own.values[key.value], own.keys[key.value] = value, key.at
                self._check_for_list(key.value, value)
        return merged.under(own)

    def _count(self, at: Position, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise Invalid(at, f"nested deeper than the limit of {MAX_DEPTH} levels")
        if self._size > MAX_EXPANDED:
            limit = f"{MAX_EXPANDED:,} characters"
            raise Invalid(at, f"with its aliases expanded, the file is over the limit of {limit}")
