"""What stands around a version: the name before it, and further versions after it."""

import re
from collections.abc import Iterator

from bot.reading.facts.candidates import (
    Candidate,
    Extractor,
    Role,
)
from bot.reading.facts.packages import OTHER_PRODUCT
from bot.reading.facts.roles import emphasis_at, role_at
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.version_syntax import (
    Listed,
    numbers_of,
    precision_of,
    version_list,
)
from bot.reading.regions import Range
from bot.reading.vocabulary import VOCABULARY

REACH = 300  # how far a list of versions is followed

OF_SOMETHING = re.compile(r"(?: branch| build| version| release)? of (?:the )?[a-z]")
_WORD_BEFORE = re.compile(r"([a-zà-ÿ][a-zà-ÿ0-9+#.-]*+)[ \t*`'\"(\[:=@|_,^~]{0,40}+v?\.?$")
_JOINING_WORDS = ("is", "was", "to")  # "scipy is 1.2", "updated scipy to 1.2"
_SKIPPED_WORDS = (
    VOCABULARY.version_words | VOCABULARY.neutral_words | VOCABULARY.function_words | {"v"}
) - set(VOCABULARY.package_parts)


def word_before(text: str, at: int, floor: int = 0) -> str:
    """The name that stands before a version on its line: "scipy" in "scipy version 1.2"."""
    end = at
    for _ in range(4):
        found = _WORD_BEFORE.search(text, max(floor, end - 80), end)
        if not found or found[1].endswith("."):
            return ""
        word = found[1].rstrip("-").removesuffix("-v")
        is_noun = word in VOCABULARY.nouns_like_verbs or OTHER_PRODUCT.fullmatch(word)
        is_verb = word.endswith(("ed", "ing")) and not is_noun
        joins = word in _JOINING_WORDS or text.endswith("version from", floor, found.end(1))
        if not joins and (word in VOCABULARY.function_words or is_verb):
            return ""
        if word not in _SKIPPED_WORDS or OTHER_PRODUCT.fullmatch(word):
            return word
        end = found.start()
    return ""


def listed_candidates(
    sheet: Sheet, start: int, value: Range, limit: int, *, alone: bool = False
) -> Iterator[Candidate]:
    """A candidate for this version, and unless `alone` for each one that is listed after it.

    `start` is where the mention begins, which may be at the package's name.
    """
    versions = list(version_list(sheet.lower, *value, value[1] if alone else limit))
    said, emphasis = role_at(sheet, start, versions[-1].end), emphasis_at(sheet, start)
    was_replaced = any(version.replaces for version in versions)
    for version, following in zip(versions, [*versions[1:], None], strict=True):
        role = said
        if was_replaced and said not in (Role.HINT, Role.MENTIONED):
            role = _role_in_change(version, following, versions[0], said)
        span, precision = (start, version.end), precision_of(version.value)
        yield Candidate(
            Extractor.PROSE, version.value, span, role, precision=precision, emphasis=emphasis
        )


def _role_in_change(version: Listed, following: Listed | None, first: Listed, said: Role) -> Role:
    """In "from 1.5 to 1.6", the problem is in the newer one, whichever way the writer went."""
    successor = following if following and following.replaces else None
    if said is Role.OFFERED:
        return Role.IN_USE if successor else Role.OFFERED
    own, other = numbers_of(version.value), numbers_of((successor or first).value)
    is_older = own < other if own and other else successor is not None
    return Role.LAST_GOOD if is_older else Role.IN_USE
