"""Rank the earlier threads by how likely a maintainer is to point to each.

The candidates are those with the most alike words, and those that maintainers pointed them to.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log1p
from typing import Literal, NamedTuple

from bot.model import DAY
from bot.model.hits import Hit, Search
from bot.search.index import Index
from bot.search.keywords import Keywords, any_of, keywords_of

SHOWN = 10
_ALIKE = 200
_KEPT_BY_WORDS = 2


class Evidence(NamedTuple):
    """What speaks for a thread. A match is BM25, relative to the best; times are in log days."""

    text_match: float
    title_match: float  # of the post's words with the thread's title
    titles_alike: float  # the share of the post's title that the thread's has, by weight
    place_by_words: float  # its logarithm
    best_pointer: float  # how alike the most alike thread is that was pointed to it
    pointers: float  # the same for all such threads together
    times_pointed_to: float
    since_pointed_to: float  # or else since it was opened
    age: float
    is_open: float
    since_closed: float
    comments: float
    by_maintainer: float

    @property
    def by_words(self) -> float:
        return 3 * self.text_match + self.title_match + self.titles_alike


WEIGHTS = Evidence(0.53, 1.69, 1.32, -0.66, 2.16, 0.71, 0.57, -0.28, -0.22, 0.7, -0.24, 0.31, 0.46)
"""From `python -m benchmarks.search_quality`."""


class Alike(NamedTuple):
    """A thread that shares words with the post."""

    text_match: float
    title_match: float
    place: int

    @property
    def vote(self) -> float:
        """How much it counts that a maintainer pointed this thread to something."""
        return 5 / (5 + self.place)


_NOT_ALIKE = Alike(0, 0, _ALIKE)
_MATCHING = """
    SELECT number, -bm25(thread_text, 4, 1, 1) AS score, -bm25(thread_text, 1, 0, 0)
    FROM thread_text(?1) CROSS JOIN threads ON number = thread_text.rowid
    WHERE (created, number) < (?2, ?3) AND number != ?3
    ORDER BY score DESC, number DESC LIMIT ?4
"""
_POINTED_TO = """
    SELECT DISTINCT source, target FROM pointers WHERE source IN (SELECT value FROM json_each(?))
"""
_STANDING = """
    SELECT t.number, t.title, t.created, t.closed, t.comments, t.by_maintainer,
           count(DISTINCT s.number), max(t.created, ifnull(max(s.created), 0))
    FROM threads t LEFT JOIN pointers ON target = t.number LEFT JOIN threads s ON s.number = source
    WHERE t.number IN (SELECT value FROM json_each(?1))
      AND (t.created, t.number) < (?2, ?3) AND t.number != ?3
    GROUP BY t.number
"""


def similar_threads(index: Index, search: Search, most: int = SHOWN) -> list[Hit]:
    """Best first. Any beyond the ten are spares, for those that turn out to be deleted."""
    return [_hit(index, number) for number in ranked(evidence_for(index, search))[:most]]


def alike_threads(index: Index, search: Search, words: Keywords) -> dict[int, Alike]:
    query = any_of([*words.title, *words.title, *words.body])  # the title counts twice
    rows = index.rows(_MATCHING, query, search.created, search.number, _ALIKE)
    best_title = max((title for _, _, title in rows), default=0) or 1
    return {
        number: Alike(text / rows[0][1], title / best_title, place)
        for place, (number, text, title) in enumerate(rows)
    }


def evidence_for(index: Index, search: Search) -> dict[int, Evidence]:
    index.flush()
    words = keywords_of(search, index)
    alike = alike_threads(index, search, words)
    pointed_from: dict[int, list[Alike]] = defaultdict(list)
    for source, target in index.rows(_POINTED_TO, json.dumps(list(alike))):
        pointed_from[target].append(alike[source])

    def days_since(moment: float) -> float:
        return log1p(max(0, search.created - moment) / DAY)

    evidence, candidates = {}, json.dumps([*alike, *pointed_from])
    for row in index.rows(_STANDING, candidates, search.created, search.number):
        number, title, created, closed, comments, by_maintainer, times, last_pointed_to = row
        own, sources = alike.get(number, _NOT_ALIKE), pointed_from[number]
        evidence[number] = Evidence(
            own.text_match,
            own.title_match,
            titles_alike=words.share_of_title_in(title),
            place_by_words=log1p(own.place),
            best_pointer=max((source.text_match for source in sources), default=0),
            pointers=log1p(sum(source.vote for source in sources)),
            times_pointed_to=log1p(times),
            since_pointed_to=days_since(last_pointed_to),
            age=days_since(created),
            is_open=closed is None,
            since_closed=0 if closed is None else days_since(closed),
            comments=log1p(comments),
            by_maintainer=by_maintainer,
        )
    return evidence


def weighed(evidence: Iterable[float], weights: Iterable[float]) -> float:
    return sum(value * weight for value, weight in zip(evidence, weights, strict=True))


def ranked(evidence: Mapping[int, Evidence], weights: Evidence = WEIGHTS) -> list[int]:
    """The two best by words are always shown, and the likelier of them comes first.

    So a thread that maintainers point everyone to cannot top a list that it has no words for.
    """
    order = sorted(evidence, key=lambda number: -weighed(evidence[number], weights))
    with_words = (number for number in order if evidence[number].text_match)
    kept = sorted(with_words, key=lambda number: -evidence[number].by_words)[:_KEPT_BY_WORDS]
    others = [number for number in order if number not in kept]
    room = SHOWN - len(kept)
    shown = sorted(kept + others[:room], key=order.index)
    first = [number for number in shown if number in kept][:1]
    return first + [number for number in shown if number not in first] + others[room:]


def _hit(index: Index, number: int) -> Hit:
    query = "SELECT title, closed, is_discussion FROM threads WHERE number = ?"
    [(title, closed, is_discussion)] = index.rows(query, number)
    page = f"{'discussions' if is_discussion else 'issues'}/{number}"
    url = index.repository_url and f"{index.repository_url}/{page}"
    state: Literal["open", "closed"] = "open" if closed is None else "closed"
    return Hit(f"#{number}", title, url, number, state, is_discussion=bool(is_discussion))
