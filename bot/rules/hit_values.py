"""A search's hits, as templates see them."""

from collections.abc import Iterable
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


def values_of(name: str, hits: Iterable[Hit]) -> list[dict[str, Any]]:
    def value(hit: Hit, field: str) -> Any:
        return _link(hit) if field == "link" else getattr(hit, field)

    return [{field: value(hit, field) for field in FIELDS[name]} for hit in hits]


def _link(hit: Hit) -> str:
    """A link by way of GitHub's redirecting host leaves no backlink in the thread."""
    title = as_prose(hit.title) or "Untitled"
    if not hit.url:
        return f"{title} ({as_prose(hit.name)})"
    url = hit.url.replace("//github.com/", "//redirect.github.com/", 1) if hit.number else hit.url
    return f"[{title}]({url})"
