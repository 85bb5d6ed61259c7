"""What to type instead, for the mistakes that people most often make in YAML."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

_NO_SPACE = re.compile(
    r"""
    (?: ^[\s-]* | [{,]\ * ) (?P<key> [a-z_]+ ) : (?! // | [\s,}] | $ )
    (?P<word> [\w.-]+ (?= \ *(?: } | $ | ,\ \w+: ) ) )?      # words:crash
    """,
    re.VERBOSE,
)
_IN_SINGLE_QUOTES = re.compile(r"[:\[,-] *(?P<quoted>'.*?')(?= *(?:[,\]}#]|$))")
_HASH_IN_BRACKETS = re.compile(
    r"""
    (?: [{,]\ *\w+:\ + (?P<value> [^\s"'\[{] [^:}]*? \ \# [^,\]}]* )   # {reply: Yes, see #12}
      | [\[,]\ * (?P<item> [^\s:,\[{"'] [^:,\[{]*? \ \# [^,\]}]* )     # [one, see #12]
    ) [,\]}]
    """,
    re.VERBOSE,
)
_BARE_VALUE = re.compile(r"""\b(?P<key>\w+): +(?=[^\s"'|>])(?!\{ *\w+:)""")
_VALUE_END = re.compile(r" *(?:}|, *\w+: |,$| # |$)")
_NEXT_KEY = re.compile(r"[,\] ][a-z_]+: ")
_INNERMOST_PAIR = re.compile(r"\[[^][{}]*\]|\{[^][{}]*\}")

_KEYS_WITH_PROSE = ("reply", "help", "title", "about", "text")
_KEYS_WITH_NAMES = ("words", "label", "unlabel")
_KEYS_WITH_MAPPINGS = ("rules", "on", "when", "unless", "then", "any", "all", "not", "ask")
_LONGEST_LINE = 2000
_MOST_TRIES = 8  # of one line; each has the file parsed again


class Hint(NamedTuple):
    advice: str
    mended: str  # the line, once the advice is followed


def in_quotes(text: str) -> str:
    """As YAML reads it back unchanged."""
    if "\\" in text or '"' in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def for_missing_space(line: str) -> str | None:
    return next((hint.advice for hint in _missing_space(line)), None)


def for_comma(key: str, pieces: list[str], known_keys: Collection[str]) -> str:
    text, is_prose = ", ".join(pieces), key in _KEYS_WITH_PROSE
    for first, _, rest in (piece.partition(" ") for piece in pieces[1:]):
        if first in known_keys and rest and not is_prose:
            return f"a colon is missing; type `{first}: {rest}`"
    as_list = "" if is_prose else f"for a list, type [{text}]; "
    return f"inside {{ }} a comma ends the text; {as_list}to keep it, type {in_quotes(text)}"


def for_list_without_brackets(key: str, text: str) -> str | None:
    """For a value without quotes. It loads, but as one item."""
    if key not in _KEYS_WITH_NAMES or ", " not in text or "{" in text:
        return None
    return f"this is one item; for a list, type [{text}]; to keep it, type {in_quotes(text)}"


def for_hash(text: str) -> str:
    return f"YAML drops all from ' #' on; to keep it, type {in_quotes(text)} with its quotes"


def for_line(line: str) -> Iterator[Hint]:
    """Guesses for a line near a syntax error, the likeliest first. The caller tries them."""
    if len(line) > _LONGEST_LINE:
        return iter(())
    guesses = (_apostrophe, _hash, _missing_space, _symbol)
    return islice((hint for guess in guesses for hint in guess(line)), _MOST_TRIES)


def _retyped(line: str, span: tuple[int, int], text: str) -> str:
    start, end = span
    return line[:start] + in_quotes(text) + line[end:]


def _apostrophe(line: str) -> Iterator[Hint]:
    for found in _IN_SINGLE_QUOTES.finditer(line):
        inner = found["quoted"][1:-1]
        if "'" in inner.replace("''", ""):
            text = inner.replace("''", "'")
            advice = f"an apostrophe ends a text in single quotes; type {in_quotes(text)}"
            yield Hint(advice, _retyped(line, found.span("quoted"), text))


def _hash(line: str) -> Iterator[Hint]:
    if found := _HASH_IN_BRACKETS.search(line):
        part = "value" if found["value"] else "item"
        text = found[part].strip()
        yield Hint(for_hash(text), _retyped(line, found.span(part), text))


def _missing_space(line: str) -> Iterator[Hint]:
    if found := _NO_SPACE.search(line):
        advice = f"a colon needs a space after it; type `{found['key']}: {found['word'] or '…'}`"
        after_colon = found.end("key") + 1
        yield Hint(advice, f"{line[:after_colon]} {line[after_colon:]}")


def _symbol(line: str) -> Iterator[Hint]:
    """Each value without quotes that may be meant as text, such as `Note: gone` or `[a-z]+`."""
    for value in islice(_BARE_VALUE.finditer(line), _MOST_TRIES):
        start, key = value.end(), value["key"]
        may_hold_keys = key in _KEYS_WITH_PROSE and "{" not in line[: value.start()]
        for end in islice(_VALUE_END.finditer(line, start + 1), _MOST_TRIES):
            text = line[start : end.start()]
            if _may_be_text(key, text) and (may_hold_keys or not _NEXT_KEY.search(text)):
                advice = f"this text holds a symbol that needs quotes; type {in_quotes(text)}"
                yield Hint(advice, _retyped(line, (start, end.start()), text))


def _may_be_text(key: str, text: str) -> bool:
    """Quotes would also hide a mistake in a list or a mapping, and change the meaning."""
    if key in _KEYS_WITH_MAPPINGS or text.endswith(","):
        return False
    is_free_text = key in _KEYS_WITH_PROSE or key == "regex"
    if text.startswith("[") and (text.endswith("]") or not is_free_text):
        return False
    return _has_paired_brackets(text)


def _has_paired_brackets(text: str) -> bool:
    while _INNERMOST_PAIR.search(text):
        text = _INNERMOST_PAIR.sub("", text)
    return not any(bracket in text for bracket in "[]{}")
