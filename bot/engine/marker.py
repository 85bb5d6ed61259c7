"""The hidden last line of each reply. It lets the App find its replies without a database."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.model import Comment

_MARKER = re.compile(r"<!-- followup:1 key=(\S+) to=(\S*) rules=(\S*) -->")


@dataclass(frozen=True, slots=True)
class Marker:
    key: str  # of the event that was answered
    login: str  # of the person who caused it
    rules: tuple[str, ...]

    def __str__(self) -> str:
        return f"<!-- followup:1 key={self.key} to={self.login} rules={','.join(self.rules)} -->"


def marker_of(comment: Comment) -> Marker | None:
    """Anyone can copy a marker, so it counts only on the last line of this App's own comment."""
    if not comment.author.this_app:
        return None
    found = _MARKER.fullmatch(comment.body.rstrip().rpartition("\n")[2].strip())
    return Marker(found[1], found[2], tuple(found[3].split(","))) if found else None


def find_reply(key: str, comments: Iterable[Comment]) -> Comment | None:
    """The App's comment for this event, if it is among these."""
    return next((c for c in comments if (marker := marker_of(c)) and marker.key == key), None)
