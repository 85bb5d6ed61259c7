"""What to type instead, for the mistakes that people most often make in YAML."""

import re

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
_COLON_IN_TEXT = re.compile(r"""^[\s-]*\w+: +(?P<text>[^\s"'\[{|>&*].*: .*)""")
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
    if found := _COLON_IN_TEXT.match(line):
        return f"a text that holds ': ' needs quotes; type {in_quotes(found['text'].strip())}"
    return for_missing_space(line)
