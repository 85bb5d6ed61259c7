"""Rank the docs' sections: by their words, and by what maintainers linked in alike threads."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log1p
from typing import NamedTuple
from urllib.parse import unquote

from msgspec.structs import replace

from bot.model.hits import Hit, Search
from bot.search.docs_site import Site
from bot.search.index import Index
from bot.search.keywords import any_of, keywords_of
from bot.search.thread_search import alike_threads, weighed

SHOWN = 5
_BY_WORDS = 100


class Place(NamedTuple):
    path: str
    anchor: str


class SectionEvidence(NamedTuple):
    """A match is BM25, relative to the best."""

    title_match: float
    body_match: float
    links: float  # to it in alike threads, the more alike the weightier
    threads_linking: float  # how many of the alike threads have one
    links_to_page: float


WEIGHTS = SectionEvidence(2.39, 1.4, 1.36, 1.29, 1.89)
"""From `python -m benchmarks.search_quality`."""

_MATCHING = """
    SELECT path, anchor, -bm25(section_text, 1, 4, 1) AS score
    FROM section_text(?) CROSS JOIN sections ON id = section_text.rowid
    ORDER BY score DESC, id LIMIT ?
"""
_LINKED = """
    SELECT DISTINCT source, address FROM addresses WHERE source IN (SELECT value FROM json_each(?))
"""


def similar_sections(index: Index, search: Search) -> list[Hit]:
    places = ranked_sections(section_evidence(index, search))[:SHOWN]
    return [replace(section_hit(index, search, place), start="") for place in places]


def section_hit(index: Index, search: Search, place: Place) -> Hit:
    query = "SELECT heading, start FROM sections WHERE path = ? AND anchor = ?"
    heading, start = index.rows(query, *place)[0]
    url = Site(search.docs, index.repository_url).url(*place)
    return Hit("#".join(filter(None, place)), heading, url, start=start)


def section_evidence(index: Index, search: Search) -> dict[Place, SectionEvidence]:
    index.flush()
    words, site = keywords_of(search, index), Site(search.docs, index.repository_url)
    by_title, by_body = _matches(index, words.title), _matches(index, words.body)
    alike = alike_threads(index, search, words)
    links = index.rows(_LINKED, json.dumps(list(alike)))
    places = places_named(index, site, {address for _, address in links})
    votes: dict[Place, list[float]] = defaultdict(list)
    page_votes: dict[str, float] = defaultdict(float)
    for source, place in dict.fromkeys((s, places[a]) for s, a in links if a in places):
        votes[place].append(alike[source].vote)
        page_votes[place.path] += alike[source].vote
    return {
        place: SectionEvidence(
            by_title.get(place, 0),
            by_body.get(place, 0),
            links=log1p(sum(votes[place])),
            threads_linking=log1p(len(votes[place])),
            links_to_page=log1p(page_votes[place.path]),
        )
        for place in [*by_title, *by_body, *votes]
        if site.includes(place.path)
    }


def ranked_sections(
    evidence: Mapping[Place, SectionEvidence], weights: SectionEvidence = WEIGHTS
) -> list[Place]:
    return sorted(evidence, key=lambda place: -weighed(evidence[place], weights))


def places_named(index: Index, site: Site, addresses: Iterable[str]) -> dict[str, Place]:
    """The section that each address leads to, if any. Without an anchor it is the page's first."""
    places = {}
    for address, path in site.pages_named(addresses, index.file_versions()).items():
        anchor = unquote(address.partition("#")[2])
        if path:
            query = "SELECT path, anchor FROM sections WHERE path = ? ORDER BY id"
            on_page = index.rows(query, path)
            found = [row for row in on_page if row[1].lower() == anchor][:1] or on_page[:1]
        else:  # the page has moved, but its heading may be one of a kind
            query = "SELECT path, anchor FROM sections WHERE anchor = ? AND anchor != ''"
            found = index.rows(query, anchor)
        if len(found) == 1:
            places[address] = Place(*found[0])
    return places


def _matches(index: Index, words: Iterable[str]) -> dict[Place, float]:
    rows = index.rows(_MATCHING, any_of(words), _BY_WORDS)
    return {Place(path, anchor): score / rows[0][2] for path, anchor, score in reversed(rows)}
