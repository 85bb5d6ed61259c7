"""The hidden last lines of each reply. They let the App recall a thread without a database."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from msgspec import DecodeError, Struct

from bot.model import Ask, Comment
from bot.model.codec import decode, encode

_MARKER = re.compile(r"<!-- followup:1 key=(\S+) to=(\S*) rules=(\S*) -->")
_DETAILS = re.compile(r"<!-- followup-details (\{.*\}) -->")


class Details(Struct, frozen=True, omit_defaults=True):
    """The line above the marker. Most replies need none, and version 1.0 wrote none."""

    account: int = 0  # who caused the reply, for `once: author`
    post: int | None = None  # the comment that caused it, or 0 for the opening post
    requested: bool = False  # a maintainer asked for it
    closes: Literal["unanswered", "other"] | None = None
    ask: Ask | None = None


NO_DETAILS = Details()


@dataclass(frozen=True, slots=True)
class Marker:
    key: str  # of the event that was answered
    login: str  # of the person who caused it
    rules: tuple[str, ...]
    details: Details = NO_DETAILS

    def __str__(self) -> str:
        marker = f"<!-- followup:1 key={self.key} to={self.login} rules={','.join(self.rules)} -->"
        if self.details == NO_DETAILS:
            return marker
        details = encode(self.details).decode().replace(">", r"\u003e")
        return f"<!-- followup-details {details} -->\n{marker}"


def read_marker(body: str) -> Marker | None:
    *_, above, last = (line.strip() for line in f"\n{body.rstrip()}".rsplit("\n", 2))
    if not (found := _MARKER.fullmatch(last)):
        return None
    details = NO_DETAILS
    if line := _DETAILS.fullmatch(above):
        with suppress(DecodeError):  # a maintainer can edit the App's comment
            details = decode(line[1].encode(), Details)
    return Marker(found[1], found[2], tuple(found[3].split(",")), details)


def marker_of(comment: Comment) -> Marker | None:
    """Anyone can copy a marker, so it counts only at the end of this App's own comment."""
    return read_marker(comment.body) if comment.author.this_app else None


def find_reply(key: str, comments: Iterable[Comment]) -> Comment | None:
    """The App's comment for this event, if it is among these."""
    return next((c for c in comments if (marker := marker_of(c)) and marker.key == key), None)
