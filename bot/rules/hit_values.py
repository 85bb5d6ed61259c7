"""A search's hits, as templates see them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from bot.model.hits import Hit
from bot.rules.quoting import as_prose

FIELDS = {
    "similar": ("title", "url", "link", "number", "state"),
    "similar_docs": ("title", "url", "link"),
}
"""By the template variable that holds such hits."""

SAMPLES = (Hit("#1", "x", "https://example.com", 1),) * 10
"""To try a template with, before anything is searched."""


ANSWER_FIELDS = FIELDS["similar"]


def values_of(name: str, hits: Iterable[Hit]) -> list[dict[str, Any]]:
    return [{field: _value(hit, field) for field in FIELDS[name]} for hit in hits]


def value_of_answer(picks: Iterable[Hit | str]) -> dict[str, Any]:
    """The hit among what the language model chose. Without one it is a sample, as in recall."""
    hit = next((pick for pick in picks if isinstance(pick, Hit)), None)
    return _answer(hit) if hit else _sample_answer()


@cache
def _sample_answer() -> dict[str, Any]:
    return _answer(SAMPLES[0])


def _answer(hit: Hit) -> dict[str, Any]:
    return {field: _value(hit, field) for field in ANSWER_FIELDS}


def _value(hit: Hit, field: str) -> Any:
    if field in ("number", "state") and not hit.number:
        return ""  # a section of the docs has neither
    return _link(hit) if field == "link" else getattr(hit, field)


def _link(hit: Hit) -> str:
    """A link by way of GitHub's redirecting host leaves no backlink in the thread."""
    title = as_prose(hit.title) or "Untitled"
    if not hit.url:
        return f"{title} ({as_prose(hit.name)})"
    url = hit.url.replace("//github.com/", "//redirect.github.com/", 1) if hit.number else hit.url
    return f"[{title}]({url})"
