"""Read a choice from a model's reply. Some fence their JSON, or think aloud before it."""

import re
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from bot.model.questions import NONE, Choice

_THOUGHTS = re.compile(r"</?(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_OBJECT = re.compile(r"\{[^{}]*\}")


class _Answer(msgspec.Struct):
    choice: str
    sure: bool = False


def choice_in(reply: str, names: Sequence[str]) -> Choice | None:
    """Only the last answer counts, and only if it names an option or none."""
    tags = list(_THOUGHTS.finditer(reply))
    if tags and not tags[-1][0].startswith("</"):
        return None  # it never finished thinking
    conclusion = reply[tags[-1].end() :] if tags else reply
    for text in [text for text in _OBJECT.findall(conclusion) if '"choice"' in text][-1:]:
        with suppress(msgspec.DecodeError):
            answer = msgspec.json.decode(text, type=_Answer, strict=False)
            name = answer.choice.strip()
            if name in names or name.lower() == NONE:
                return Choice(name if name in names else NONE, answer.sure)
    return None
