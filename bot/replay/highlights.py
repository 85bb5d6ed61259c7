"""A post in runs, so that a page or a terminal can mark what rules matched."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from bot.model import Step
from bot.reading.document import Document
from bot.reading.regions import Region

_UNREAD = (Region.QUOTE, Region.QUOTED_CODE, Region.HIDDEN)

Piece = tuple[str, str]
"""A style, and the text that has it: "match", "blocked" by an `unless`, "unread", or plain ("")."""


def pieces(document: Document, steps: Iterable[Step], *, title: bool = False) -> Iterator[Piece]:
    text = document.title if title else document.body
    unread = (Region.HIDDEN,) if document.is_opening else _UNREAD
    regions = bytes(len(text)) if title else document.regions
    styles = ["unread" if region in unread else "" for region in regions]
    for step in sorted(steps, key=lambda step: step.fired):
        for span in (span for span in step.spans if span.in_title == title):
            length = len(styles[span.start : span.end])
            styles[span.start : span.end] = ["match" if step.fired else "blocked"] * length
    for style, run in groupby(zip(styles, text, strict=True), itemgetter(0)):
        yield style, "".join(character for _, character in run)


def matched_words(document: Document, step: Step) -> list[str]:
    texts = ((document.title if s.in_title else document.body)[s.start : s.end] for s in step.spans)
    return list(dict.fromkeys(text[:100] for text in texts if text))
