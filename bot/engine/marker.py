"""The hidden last lines of each reply. They let the App recall a thread without a database."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from msgspec import DecodeError, Struct

from bot.model import Ask, Comment
from bot.model.codec import decode, encode
from bot.reading.regions import Region, classify

FOOTER = re.compile(r"^<sub>[^\n]*</sub>(?=\s*<!-- followup)", re.MULTILINE)
"""It is known by its place, as a project can reword it."""

_MARKER = re.compile(r"^ {0,3}<!-- followup:1 key=(\S+) to=(\S*) rules=(\S*) -->", re.MULTILINE)
_DETAILS = re.compile(r"^ {0,3}<!-- followup-details (\{.*\}) -->(?:\r?\n)?", re.MULTILINE)


class Details(Struct, frozen=True, omit_defaults=True):
    """The line above the marker. Most replies need none, and version 1.0 wrote none."""

    account: int = 0  # who caused the reply, for `once: author`
    post: int | None = None  # the comment that caused it, or 0 for the opening post
    requested: bool = False  # a maintainer asked for it
    closes: Literal["unanswered", "other"] | None = None
    ask: Ask | None = None
    opening: str = ""  # for an idle rule, a digest of the opening post, by which to recall an edit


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


def _locate(body: str) -> re.Match[str] | None:
    """The first marker after the footer, outside code. A maintainer may have written below it."""
    found = list(_MARKER.finditer(body))
    last_line = [marker for marker in found if not body[marker.end() :].strip()]
    if found != last_line:
        regions = classify(body, may_be_mail=False)
        footers = (f.end() for f in FOOTER.finditer(body) if regions[f.start()] != Region.CODE)
        start = next(footers, 0)
        found = [m for m in found if m.start() >= start and regions[m.end() - 1] != Region.CODE]
    return next(iter(found or last_line), None)  # a reply may leave its code block open


def read_marker(body: str) -> Marker | None:
    if not (found := _locate(body)):
        return None
    details = NO_DETAILS
    if line := _DETAILS.search(body, 0, found.start()):
        with suppress(DecodeError):  # a maintainer can edit the App's comment
            details = decode(line[1].encode(), Details)
    return Marker(found[1], found[2], tuple(found[3].split(",")), details)


def with_marker(body: str, marker: Marker | None) -> str:
    """The comment with this marker in place of its own, or with none."""
    if not (found := _locate(body)):
        return body
    return _DETAILS.sub("", body[: found.start()]) + str(marker or "") + body[found.end() :]


def without_markers(text: str) -> str:
    """A rule's reply may have been copied from an earlier comment, marker and all."""
    return _MARKER.sub("", _DETAILS.sub("", text))


def marker_of(comment: Comment) -> Marker | None:
    """Anyone can copy a marker, so it counts only in this App's own comment.

    Workflows share one account, and another may repeat what someone wrote. But ours has a footer.
    """
    body, is_edited = comment.body, comment.updated > comment.created
    may_be_ours = is_edited or body.rstrip().endswith("-->") or FOOTER.search(body)
    return read_marker(body) if comment.author.this_app and may_be_ours else None


def find_reply(key: str, comments: Iterable[Comment]) -> Comment | None:
    """The App's comment for this event, if it is among these."""
    return next((c for c in comments if (marker := marker_of(c)) and marker.key == key), None)
