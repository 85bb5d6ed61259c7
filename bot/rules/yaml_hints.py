"""What to type instead, for the mistakes that people most often make in YAML."""

import re
from itertools import islice

import yaml

_NO_SPACE = re.compile(
    r"""
    (?: ^[\s-]* | [{,]\ * ) (?P<key> [a-z_]+ ) : (?! // | [\s,}] | $ )
    (?P<word> [\w.-]+ (?= \ *(?: } | $ | ,\ \w+: ) ) )?      # words:crash
    """,
    re.VERBOSE,
)
_IN_SINGLE_QUOTES = re.compile(r"[:\[,-] *'(?P<text>.*?)'(?= *(?:[,\]}#]|$))")
_HASH_IN_BRACKETS = re.compile(
    r"""
    (?: [{,]\ *\w+:\ + (?P<value> [^\s"'\[{] [^:}]*? \ \# [^,\]}]* )   # {reply: Yes, see #12}
      | [\[,]\ * (?P<item> [^\s:,\[{"'] [^:,\[{]*? \ \# [^,\]}]* )     # [one, see #12]
    ) [,\]}]
    """,
    re.VERBOSE,
)
_VALUE_START = re.compile(r"\w: +(?!\{ *\w+:)(?=\S)")  # after a key, unless a mapping follows
_VALUE_END = re.compile(r" *(?:}|, *\w+: |$)")
_LONGEST_LINE = 1000
_MOST_TRIES = 50
_KEYS_WITH_PROSE = ("reply", "help", "title", "about", "text")


def in_quotes(text: str) -> str:
    """As YAML reads it back unchanged."""
    if "\\" in text or '"' in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def for_missing_space(line: str) -> str | None:
    found = _NO_SPACE.search(line)
    if not found:
        return None
    return f"a colon needs a space after it; type `{found['key']}: {found['word'] or '…'}`"


def for_comma(key: str, pieces: list[str]) -> str:
    text = ", ".join(pieces)
    as_list = "" if key in _KEYS_WITH_PROSE else f"for a list, type [{text}]; "
    return f"inside {{ }} a comma ends the text; {as_list}to keep it, type {in_quotes(text)}"


def for_hash(text: str) -> str:
    return f"YAML drops all from ' #' on; to keep it, type {in_quotes(text)} with its quotes"


def for_line(line: str) -> str | None:
    """For a line at or just before a syntax error."""
    for quoted in _IN_SINGLE_QUOTES.finditer(line):
        if "'" in quoted["text"].replace("''", ""):
            text = in_quotes(quoted["text"].replace("''", "'"))
            return f"an apostrophe ends a text in single quotes; type {text}"
    if found := _HASH_IN_BRACKETS.search(line):
        return for_hash((found["value"] or found["item"]).strip())
    if hint := for_missing_space(line):
        return hint
    if bare := _text_that_needs_quotes(line):
        return f"this text holds a symbol of YAML's, and needs quotes; type {in_quotes(bare)}"
    return None


def _text_that_needs_quotes(line: str) -> str | None:
    """The shortest value that, put in quotes, makes a broken line good YAML."""
    if len(line) > _LONGEST_LINE or _is_yaml(line):
        return None
    spans = (
        (start.end(), end.start())
        for start in _VALUE_START.finditer(line)
        for end in _VALUE_END.finditer(line, start.end() + 1)
    )
    mending = [
        line[start:end]
        for start, end in islice(spans, _MOST_TRIES)
        if _is_balanced(line[start:end]) and _is_yaml(f'{line[:start]}"text"{line[end:]}')
    ]
    return min(mending, key=len, default=None)


def _is_balanced(text: str) -> bool:
    """If it is not, the mistake is more likely a missing bracket or quote."""
    has_pairs = text.count("[") == text.count("]") and text.count("{") == text.count("}")
    return has_pairs and not (text[0] in "'\"" and text.count(text[0]) % 2)


def _is_yaml(line: str) -> bool:
    try:
        list(yaml.parse(line, Loader=yaml.BaseLoader))
    except yaml.YAMLError:
        return False
    return True
