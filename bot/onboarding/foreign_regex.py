"""Turn a JavaScript or .NET pattern into an RE2 one that finds a match in the same texts."""

import re
from typing import Literal

from bot.onboarding.foreign_yaml import Unusable
from bot.reading.document import normalise

Dialect = Literal["javascript", "dotnet"]

NEVER = r"[^\s\S]"

_TOKEN = re.compile(
    r"""
    \\u[0-9a-fA-F]{4} | \\r\\n | \\.              # an escape
    | \[\^?\] | \[ (?:\\.|[^\]\\])+ \]            # a class
    | \(\?<[A-Za-z_]\w*>                          # a named group
    | \(\?[a-z-]+[:)]                             # flags
    | \(\?<?[=!]                                  # a lookaround
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_KNOWN_ESCAPES = {"javascript": "bBdDsSwWfnrtvxkcp", "dotnet": "AzZbBdDsSwWfnrtvxkcpPGea"}


def to_re2(
    pattern: str, dialect: Dialect, flags: str = "", *, start: str = r"\A", end: str = r"\z"
) -> str:
    """`start` and `end` stand for `^` and `$`, unless the flags make those match at each line."""
    tokens = _TOKEN.findall(pattern)
    if dialect == "dotnet" and tokens and (leading := re.fullmatch(r"\(\?([a-z]+)\)", tokens[0])):
        flags, tokens = leading[1], tokens[1:]
    if "x" in flags or "y" in flags:
        raise Unusable(f"the flags {flags!r} are not supported")
    if dialect == "dotnet":
        end = r"(?:\n?\z)"
    anchors = {} if "m" in flags else {"^": start, "$": end}
    body = "".join(
        anchors.get(t) or _converted(t, dialect) for t in _without_outer_lookaround(tokens)
    )
    return ("" if "i" in flags else "(?-i)") + ("(?s)" if "s" in flags else "") + (body or "(?:)")


def _without_outer_lookaround(tokens: list[str]) -> list[str]:
    """At a pattern's very end, "followed by x" finds a match exactly where "x" does."""
    opened: list[int] = []
    result = list(tokens)
    for position, token in enumerate(tokens):
        if token.startswith("(") and not token.endswith(")"):
            opened.append(position)
        elif token == ")" and opened:
            first = opened.pop()
            is_last = tokens[first] == "(?=" and position == len(tokens) - 1
            if is_last or (first == 0 and tokens[0] == "(?<="):
                result[first] = "(?:"
    return result


def _converted(token: str, dialect: Dialect) -> str:
    if token in ("(?=", "(?!", "(?<=", "(?<!"):
        raise Unusable("its pattern has a lookahead or a lookbehind, which RE2 does not support")
    if token.startswith("(?<"):
        return "(?:"
    if token.startswith("(?") and dialect == "javascript" and token != "(?:":
        raise Unusable(f"{token} is an error in JavaScript")
    if token.startswith("(?"):
        return token.replace("n", "")  # it only turns capturing off
    if token.startswith("[") and len(token) > 1:
        return {"[]": NEVER, "[^]": r"[\s\S]"}.get(token) or _class(token, dialect)
    if token.startswith("\\"):
        return _escape(token, dialect)
    return {"\n": r"\n"}.get(token) or normalise(token)


def _class(token: str, dialect: Dialect) -> str:
    def inside(part: re.Match[str]) -> str:
        return {"[": r"\[", r"\b": r"\x08"}.get(part[0]) or _escape(part[0], dialect)

    return "[" + re.sub(r"\\u[0-9a-fA-F]{4}|\\.|\[", inside, token[1:])


def _escape(token: str, dialect: Dialect) -> str:
    if token == r"\r\n":  # rules see every line end as \n
        return r"\n"
    if len(token) == len(r"\u0000"):
        return rf"\x{{{token[2:]}}}"
    character = token[1:]
    is_plain = character.isalpha() and character not in _KNOWN_ESCAPES[dialect]
    return character if is_plain or not character.isascii() else token
