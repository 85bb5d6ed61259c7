"""Cut a text into the words that are indexed and searched for. SQLite then stems them."""

import re
import unicodedata

MAX_CHARACTERS = 12_000  # of a text; the rest is mostly logs

# Scripts that are written without spaces, or with endings joined on, are indexed by pairs.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
_MARKS = "\u0900-\u0dff"  # of Indic scripts: part of a word, though not `\w`
_WORD = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_WORD = 30  # a longer one is a hash or encoded data
_COMMAND_OR_QUOTE = re.compile(r"^ *+(?:/\w|>)[^\n]*+", re.MULTILINE)
_TEMPLATE = re.compile(
    r"""
      <!-- .*? (?: --> | \Z )                       # a hint that the writer left standing
    | ^ \#{2,4} \  [^\n]*+                          # ### What did you expect?
    | ^ [ ]*+ [-*] \  \[ [ xX] \] [^\n]*+           # - [x] I have searched the issues
    | _No\ response_
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def terms(text: str) -> list[str]:
    """In lower case and without accents."""
    text = text[:MAX_CHARACTERS].casefold()
    if text.isascii():
        words = _ASCII_WORD.findall(text)
    else:
        plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
        words = [term for run, word in _WORD.findall(plain) for term in _pairs(run) or [word]]
    return [word for word in words if len(word) <= _LONGEST_WORD]


def without_template(body: str) -> str:
    """Without what an issue template or form has put there."""
    return _TEMPLATE.sub(" ", body)


def own_words(comment: str) -> str:
    """Without commands, and without what it quotes, which may be a reply of the App's."""
    return _COMMAND_OR_QUOTE.sub(" ", comment)


def terms_of_post(body: str) -> list[str]:
    return terms(without_template(body))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))] if run else []
