"""A post in runs, so that a page or a terminal can mark what rules matched."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from bot.model import Comment, Step, Thread
from bot.reading.document import Document
from bot.reading.regions import Region
from bot.rules import RuleSet

_UNREAD = (Region.QUOTE, Region.QUOTED_CODE, Region.HIDDEN)


class Piece(NamedTuple):
    style: str  # "match", "blocked" by an `unless`, "unread", or "" for plain
    text: str
    rules: str  # those that matched it, each after a space


def document_of(comment: Comment | None, thread: Thread, rules: RuleSet) -> Document:
    """The comment, or else the opening post, as the rules have read it."""
    return Document(
        (comment or thread).body, thread.title, opening=not comment, ignore=rules.ignore
    )


def pieces(document: Document, steps: Iterable[Step], *, title: bool = False) -> Iterator[Piece]:
    text = document.title if title else document.body
    unread = (Region.HIDDEN,) if document.is_opening else _UNREAD
    regions = bytes(len(text)) if title else document.regions
    styles = ["unread" if region in unread else "" for region in regions]
    rules = [""] * len(text)
    for step in sorted(steps, key=lambda step: step.fired):
        for span in (span for span in step.spans if span.in_title == title):
            length = len(styles[span.start : span.end])
            styles[span.start : span.end] = ["match" if step.fired else "blocked"] * length
            for at in range(span.start, span.start + length):
                if not rules[at].endswith(f" {step.rule}"):
                    rules[at] += f" {step.rule}"
    for (style, names), run in groupby(zip(styles, rules, text, strict=True), itemgetter(0, 1)):
        yield Piece(style, "".join(character for _, _, character in run), names)


def matched_words(document: Document, step: Step) -> list[str]:
    runs = (*pieces(document, [step], title=True), *pieces(document, [step]))
    return list(dict.fromkeys(piece.text[:100] for piece in runs if piece.rules))
