"""Choose the words of a post that are worth searching for."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import log

from bot.model.hits import Search
from bot.search.index import Index
from bot.search.terms import terms, terms_of_post

_MOST_WORDS = 30
_STEM = 5  # letters
_SMALL_INDEX = 100  # threads; in fewer, how many have a word says little about it
_COMMON = 0.3  # a word that this share of the threads has is left out

# A search takes as long as its words have threads, so the commonest are left out beyond this.
_THREADS_TO_VISIT = 10_000
_SHARE_TO_VISIT = 0.25

_FILLERS = frozenset(
    """a about after all also am an and any are as at be because been but by can could did do does
    for from had has have hello hi how i if in into is it its just like m me my of on or our out
    please s should so some t than thank thanks that the their them then there these they this to
    up us ve was we were what when where which while who why will with would you your
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Keywords:
    """Each with its weight, the weightiest first."""

    title: dict[str, float]
    body: dict[str, float]  # those that the title lacks

    def share_of_title_in(self, text: str) -> float:
        """Words that start alike count as the same."""
        starts = {word[:_STEM] for word in terms(text)}
        shared = (weight for word, weight in self.title.items() if word[:_STEM] in starts)
        return sum(shared) / (sum(self.title.values()) or 1)


def keywords_of(search: Search, index: Index) -> Keywords:
    in_title, in_body = Counter(terms(search.title)), Counter(terms_of_post(search.body))
    total = max(index.count("threads"), _SMALL_INDEX)
    threads_with = _threads_with(index, in_title + in_body)
    threads_with.subtract(index.words_of(search.number))

    def chosen(counts: Counter[str]) -> dict[str, float]:
        def weight(word: str) -> float:
            """A word that no other thread has comes last. It may still be in the docs."""
            others = threads_with[word]
            return log(total / others) * (1 + log(counts[word])) if others > 0 else 0

        words, left = [], max(_THREADS_TO_VISIT, _SHARE_TO_VISIT * total)
        for word in sorted(counts, key=weight, reverse=True):
            if word not in _FILLERS and threads_with[word] <= min(left, _COMMON * total):
                words.append(word)
                left -= threads_with[word]
        return {word: weight(word) for word in words[:_MOST_WORDS]}

    title = chosen(in_title)
    body = chosen(Counter({word: n for word, n in in_body.items() if word not in in_title}))
    if not (title or body):  # common words are better than none
        title = dict.fromkeys([word for word in in_title if word not in _FILLERS][:2], 1)
    return Keywords(title, body)


def any_of(words: Iterable[str]) -> str:
    """A query for SQLite's full-text search. A word holds no quote."""
    return " OR ".join(f'"{word}"' for word in words) or '""'


def _threads_with(index: Index, words: Iterable[str]) -> Counter[str]:
    query = "SELECT word, threads FROM words WHERE word IN (SELECT value FROM json_each(?))"
    return Counter(dict(index.rows(query, json.dumps(list(words)))))
