"""Words, substrings and regular expressions, and an index that rules most of them out at once."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import re2

from bot.model import Span
from bot.reading.document import View, normalise, unescape

MAX_LENGTH = 2_000
MAX_PROGRAM = 10_000

# Scripts written without spaces, or with endings joined on: a word may touch them.
_UNSPACED = (
    "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0002ffff"
)
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"  # part of a word, though not `\w`
_WORD_CHARACTER = re.compile(rf"[^\W{_UNSPACED}]|[{_MARKS}]")
_INSIDE_NUMBER = re.compile(r"\d\.\d")
_LONGER_NAME = re.compile(r"(?<=[A-Za-z])(?:\+\+|#(?![\w#]))")  # C is not C++ or C#
_END_OF_HOST = re.compile(r"(?<=[a-z0-9])(?<!asp)(?<!\bvb)(?<!\bado)\.(?:net|com|org|io)")
_CHECKBOX = re.compile(r"\s*(?:[-*] )?\[[ xX]\]\s")
_MARKUP = r"(?:[*_`~\[\]]|\]\([^)\s]*\))*"  # emphasis, code, and the brackets of a link
_LOOKAROUND = re.compile(r"\(\?<?[=!]")
_BACKREFERENCE = re.compile(r"(?<!\\)\\[1-9]|\(\?P=")
_MAX_NEAR_MISSES = 5_000

_OPTIONS = re2.Options()
_OPTIONS.case_sensitive = False
_OPTIONS.log_errors = False
_OPTIONS.max_mem = 1 << 20


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    span: Span
    groups: dict[str, str] = field(default_factory=dict)
    first_group: str = ""


def continues_word(text: str, at: int) -> bool:
    """Whether the characters on both sides of this offset belong to one word."""
    return at > 0 and all(_WORD_CHARACTER.match(text, side) for side in (at - 1, at))


def _stands_alone(view: View, start: int, end: int) -> bool:
    """1.18 is a word of "1.18.2", which is in that series, but not of "43.1.18"."""
    text = view.text
    ends_a_number = start > 1 and _INSIDE_NUMBER.match(text, start - 2)
    # The v of "v1.18" is no part of the number.
    has_v = text[start - 1 : start] in ("v", "V") and text[start].isdigit()
    is_part = (
        continues_word(text, start - 1 if has_v else start)
        or continues_word(text, end)
        or ends_a_number
        or _LONGER_NAME.match(text, end)
        or _END_OF_HOST.fullmatch(text, start, end)
    )
    return not is_part and not view.is_link_target(start)


class Pattern:
    """An RE2 pattern. It does not hold on to its compiled form.

    Searching grows that by up to `max_mem`. re2 keeps the 128 that were used last, which bounds
    the memory of all searches in the process, however many patterns there are.
    """

    def __init__(self, written: str, expression: str) -> None:
        if len(written) > MAX_LENGTH:
            raise ValueError(f"longer than the limit of {MAX_LENGTH:,} characters")
        self.written = written
        self.expression = expression
        self.groups: tuple[str, ...] = ()
        self.size = 1  # the most work that one character of text can cost

    def _compiled(self) -> Any:
        return re2.compile(self.expression.encode(), _OPTIONS)

    def search(self, view: View) -> Hit | None:
        if not (found := self._compiled().search(view.utf8)):
            return None
        text = found.group().decode(errors="replace")
        start = len(view.utf8[: found.start()].decode(errors="ignore"))
        groups = {
            _name(name): (value or b"").decode(errors="replace")
            for name, value in found.groupdict().items()
        }
        first = next(filter(None, found.groups()), b"").decode(errors="replace")
        return Hit(text, view.span(start, start + len(text)), groups, first)


def _name(group: str | bytes) -> str:
    return group if isinstance(group, str) else group.decode()


def _spaced(phrase: str) -> str:
    """The phrase in any spacing, even where a part of it is bold or code.

    The text of a checkbox may have any markup, because the issue form chose it.
    """
    words = map(re2.escape, normalise(phrase).split())
    if _CHECKBOX.match(phrase):
        return rf"{_MARKUP}\s+{_MARKUP}".join(words) + "_*"
    return r"[*`]{0,2}\s+[*`]{0,2}".join(words)


def remover(phrases: Iterable[str]) -> Callable[[str], str] | None:
    """A function that takes these phrases out of a text, in any case and spacing."""
    expression = "|".join(filter(None, map(_spaced, sorted(phrases, key=len, reverse=True))))
    if not expression:
        return None
    encoded = expression.encode()
    re2.compile(encoded, _OPTIONS)  # so that it fails now, if it does
    return lambda text: b"".join(re2.split(encoded, text.encode(), options=_OPTIONS)).decode()


class Substring(Pattern):
    def __init__(self, written: str) -> None:
        literal = re2.escape(normalise(written).strip("\n"))
        super().__init__(written, _spaced(written) if _CHECKBOX.match(written) else literal)


class Word(Pattern):
    """RE2's `\\b` knows only ASCII, so a word's neighbours are checked here."""

    def __init__(self, written: str) -> None:
        super().__init__(written, _spaced(written))
        self.size = 20

    def search(self, view: View) -> Hit | None:
        compiled, utf8 = self._compiled(), view.utf8
        position = byte = start = 0
        for _ in range(_MAX_NEAR_MISSES):
            if not (found := compiled.search(utf8, position)):
                break
            start += len(utf8[byte : found.start()].decode())
            byte, word = found.start(), found.group().decode()
            if not word:
                break
            if _stands_alone(view, start, start + len(word)):
                return Hit(word, view.span(start, start + len(word)))
            position = byte + len(word[0].encode())
        return None


class Regex(Pattern):
    """`^` and `$` match at each line."""

    def __init__(self, written: str) -> None:
        super().__init__(written, "(?m)" + written.strip("\n"))
        if "\b" in written:
            raise ValueError("in double quotes \\b is a backspace; use 'single quotes'")
        try:
            compiled = self._compiled()
        except re2.error as error:
            raise ValueError(_explain(written, error)) from None
        if compiled.programsize > MAX_PROGRAM:
            raise ValueError("this pattern is too large; lower its repeat counts or split it")
        self.groups = tuple(map(_name, compiled.groupindex))
        self.size = compiled.programsize


def _explain(pattern: str, error: Exception) -> str:
    if _LOOKAROUND.search(pattern):
        return "lookahead and lookbehind are not supported; put what must be absent under `unless`"
    if _BACKREFERENCE.search(pattern):
        return "backreferences are not supported; spell out the alternatives"
    reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
    return f"not an RE2 pattern ({reason}); use `contains` for plain text"


class PatternIndex:
    """Tells in one pass over a raw text which patterns could match any view of it."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        alike: dict[str, list[Pattern]] = {}
        for pattern in patterns:
            alike.setdefault(pattern.expression, []).append(pattern)
        self._patterns = list(alike.values())
        self._filter = re2.Filter()
        try:
            for expression in alike:
                self._filter.Add(expression, _OPTIONS)
            if alike:
                self._filter.Compile()
        except re2.error:
            raise ValueError("the patterns are too many or too large to index together") from None

    def candidates(self, title: str, body: str) -> set[Pattern]:
        if not self._patterns:
            return set()
        text = normalise(f"{title}\n{body}")
        plain = unescape(text)
        found = self._filter.Match(text if plain == text else f"{text}\n{plain}", potential=True)
        return {pattern for index in found or () for pattern in self._patterns[index]}
