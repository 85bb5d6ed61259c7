"""Read a choice from a model's reply. Some fence their JSON, or think aloud before it."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bot.model.questions import NONE, Choice

_THOUGHTS = re.compile(r"</?(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_END = 5_000  # characters of a reply, in which its answer must lie


def choice_in(reply: str, names: Sequence[str]) -> Choice | None:
    """Only the last answer counts, and only if it names an option or none."""
    tags = list(_THOUGHTS.finditer(reply))
    if tags and not tags[-1][0].startswith("</"):
        return None  # it never finished thinking
    conclusion = reply[tags[-1].end() :] if tags else reply
    if not (answers := [each for each in _objects_in(conclusion[-_END:]) if "choice" in each]):
        return None
    chosen, is_sure = answers[-1]["choice"], answers[-1].get("sure") in (True, "true")
    if not isinstance(chosen, str | int):
        return None
    by_spelling = {_plain(name): name for name in [*names, NONE]}
    name = chosen if chosen in names else by_spelling.get(_plain(str(chosen)))
    return Choice(str(name), is_sure) if name else None


def _plain(name: str) -> str:
    return name.strip().removeprefix("#").lower()


def _objects_in(text: str) -> Iterator[dict[str, Any]]:
    start = text.find("{")
    while start >= 0:
        try:
            found, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield found
        start = text.find("{", end)
