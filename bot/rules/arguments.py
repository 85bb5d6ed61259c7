"""Split what follows a command into its arguments."""

import re

MAX_ARGS = 50

_LONGEST = 5_000
_COMMA = re.compile("[,，]")
_QUOTED = re.compile(
    r"""(?<![^\s,，\[]) (?: "[^"]*" | “[^”]*” | '[^']*' | `[^`]*` ) (?![^\s,，\]])""", re.VERBOSE
)
_DECORATION = " \t[]`\"'"


def split_arguments(text: str) -> list[str]:
    """Commas separate arguments, so that a label may have spaces: `needs info, bug`.

    Spaces separate them too in a line without commas that has quotes, and between @logins.
    """
    text = text[:_LONGEST].strip(" \t:")
    if text.startswith("[") and "]" in text:  # what follows the list is not an argument
        text = text[1 : text.rindex("]")]
    unquoted = _QUOTED.sub(" ", text)
    splits_on_spaces = unquoted != text and not _COMMA.search(unquoted)
    arguments, position = [], 0
    for quoted in _QUOTED.finditer(text):
        arguments += _split(text[position : quoted.start()], splits_on_spaces)
        arguments.append(quoted[0][1:-1].strip())
        position = quoted.end()
    arguments += _split(text[position:], splits_on_spaces)
    return [argument for argument in arguments if argument][:MAX_ARGS]


def _split(text: str, on_spaces: bool) -> list[str]:
    arguments: list[str] = []
    for part in _COMMA.split(text):
        words = part.split()
        is_logins = all(word.startswith("@") for word in words)
        arguments += words if on_spaces or is_logins else [part]
    return [argument.strip(_DECORATION) for argument in arguments]
