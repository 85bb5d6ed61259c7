"""The hits among which a language model picks, with what a maintainer would want to see of each."""

from collections.abc import Sequence

from bot.model import DAY, Thread
from bot.model.hits import Hit, Search
from bot.search.docs_search import places_named, ranked_sections, section_evidence, section_hit
from bot.search.docs_site import Site
from bot.search.index import START_KEPT, Index
from bot.search.references import References, all_named_in
from bot.search.terms import own_words, without_template
from bot.search.thread_search import similar_threads

THREADS = 8
SPARE_THREADS = 4  # for those that turn out to be deleted, or the writer's own
SECTIONS = 3

_MOST_ADDRESSES = 50


def candidate_threads(index: Index, search: Search) -> list[Hit]:
    """Best first, without those that the post names. The index does not hold their texts."""
    named = set(_named(index, search).threads)
    hits = similar_threads(index, search, THREADS + SPARE_THREADS + len(named))
    return [hit for hit in hits if hit.number not in named][: THREADS + SPARE_THREADS]


def shortlisted_sections(index: Index, search: Search) -> list[Hit]:
    """Whoever links a whole page is taken to have read all its sections."""
    site, addresses = Site(search.docs, index.repository_url), _named(index, search).addresses
    named = places_named(index, site, addresses[:_MOST_ADDRESSES])
    pages = {place.path for address, place in named.items() if "#" not in address}
    ranked = ranked_sections(section_evidence(index, search))
    new = [place for place in ranked if place not in named.values() and place.path not in pages]
    return [section_hit(index, search, place) for place in new[:SECTIONS]]


def thread_hit(thread: Thread, closed: float | None, answers: Sequence[str], now: float) -> Hit:
    """Of several answers, the first tells what it is, and the last how it ended."""
    shown = [answers[0], answers[-1]] if len(answers) > 1 else answers
    return Hit(
        f"#{thread.number}",
        thread.title,
        thread.url,
        thread.number,
        state="open" if closed is None else "closed",
        start=without_template(thread.body)[:START_KEPT],
        answers=tuple(own_words(answer)[:START_KEPT] for answer in shown),
        days_old=_days(now - thread.created),
        days_closed=_days(now - closed) if closed else 0,
    )


def _days(seconds: float) -> int:
    return max(0, int(seconds // DAY))


def _named(index: Index, search: Search) -> References:
    return all_named_in(
        f"{search.title}\n\n{search.body}\n\n{search.also_written}", index.repository_url
    )
