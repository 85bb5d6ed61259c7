"""What to type instead, for the mistakes that people most often make in YAML."""

import re

_NO_SPACE = re.compile(r"(?:^[\s-]*|[{,] *)(?P<key>[a-z_]+):(?!//)(?P<value>[^\s,}][^,}]{0,40})")
_APOSTROPHE = re.compile(r"[:\[,-] *'(?P<text>(?:[^']|'')*\w'\w.*)'")
_HASH_IN_BRACKETS = re.compile(r"[{\[].*?[:,\[] *(?P<text>[^\s:,\[{\"'][^:,\[{]*? #[^,\]}]*)[,\]}]")


def in_quotes(text: str) -> str:
    """As YAML reads it back unchanged."""
    if "\\" in text or '"' in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def for_missing_space(line: str) -> str | None:
    found = _NO_SPACE.search(line)
    return found and f"a colon needs a space after it; type `{found['key']}: {found['value']}`"


def for_comma(pieces: list[str]) -> str:
    text = in_quotes(", ".join(pieces))
    return f"inside {{ }} a comma ends the text; to keep it, type {text} with its quotes"


def for_hash(text: str) -> str:
    return f"YAML drops all from ' #' on; to keep it, type {in_quotes(text)} with its quotes"


def for_line(line: str) -> str | None:
    """For a line at or just before a syntax error."""
    if found := _APOSTROPHE.search(line):
        text = in_quotes(found["text"].replace("''", "'"))
        return f"an apostrophe ends a text in single quotes; type {text}"
    if found := _HASH_IN_BRACKETS.search(line):
        return for_hash(found["text"].strip())
    return for_missing_space(line)
