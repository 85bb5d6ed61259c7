"""Stream the objects of a JSON file: JSON Lines, an array, or several arrays in a row."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

import ijson

from bot.github import wire

_CHUNK = 1 << 16
_BETWEEN_OBJECTS = " \t\n,[]\ufeff"
_OBJECT_END = re.compile(r'\}(?=[ \t,\[\]\ufeff]*+(?:\n|\{ ?"))')
# Python writes these, and ijson refuses them. No field that is read can hold one.
_ODD_NUMBER = r"NaN|-?Infinity|(?<![\d.])-?\d{19,100}(?![\d.eE])"
_STRING_OR_ODD_NUMBER = re.compile(rf'("(?:[^"\\]++|\\.)*+")|{_ODD_NUMBER}')
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class ExportError(Exception):
    """The message names the line."""


def records(text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Each outermost object, with the line on which it starts."""
    # `ijson.items` is not used: its memory grows with the square of the nesting depth.
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
    builder, depth, open_arrays, line, first_line = ijson.ObjectBuilder(), 0, 0, 1, 1
    for piece in _pieces(text):
        content = piece
        if not depth:
            content = piece.lstrip(_BETWEEN_OBJECTS)
            skipped = piece.removesuffix(content)
            open_arrays += skipped.count("[") - skipped.count("]")
            line = first_line = line + skipped.count("\n")
        line += content.count("\n")
        try:
            if content:
                parser.send(_parsable(content))
        except ijson.JSONError as error:
            raise ExportError(f"line {first_line}: not valid JSON ({_cause(error)})") from None
        for event, value in events:
            builder.event(event, value)
            depth += _NESTING.get(event, 0)
            if not depth:
                yield first_line, builder.value
                builder = ijson.ObjectBuilder()
        events.clear()
    if depth:
        raise ExportError(f"line {first_line}: not valid JSON (the file ends inside an object)")
    if open_arrays:
        raise ExportError(f"line {line}: the file ends inside an array")


def _pieces(text: IO[str]) -> Iterator[str]:
    """The text in pieces, so that each outermost object ends where a piece does."""
    rest = ""
    for chunk in chain(iter(partial(text.read, _CHUNK), ""), ["\n"]):
        *pieces, rest = _OBJECT_END.split(rest + chunk)
        yield from (piece + "}" for piece in pieces)
    yield rest


def _parsable(piece: str) -> bytes:
    # A regular expression would take longer to find 19 digits than ijson takes to parse the piece.
    has_long_number = b"0" * 19 in piece.encode().translate(_DIGITS_AS_ZEROS)
    if has_long_number or "NaN" in piece or "Infinity" in piece:
        piece = _STRING_OR_ODD_NUMBER.sub(lambda found: found[1] or "null", piece)
    return wire.sanitise(piece.encode())


def _cause(error: Exception) -> str:
    cause = str(error).partition("\n")[0].partition(": ")[2]
    return "a number is too long" if "overflow" in cause else cause
