"""A package whose version is wanted, and how to recognise its name."""

import re
from collections.abc import Sequence

from bot.reading.facts.candidates import Naming
from bot.reading.vocabulary import VOCABULARY, any_of

_PREFIX = rf"(?:{any_of(VOCABULARY.package_prefixes)}[-_]?)?"
_VARIANTS = rf"(?:[-_]{any_of(VOCABULARY.package_variants)}(?![a-z])){{0,3}}"
_STEP = r"[a-z](?:[a-z]|\d(?!\d*+\.\d)){0,30}"  # it stops at a version, as in "gpu2.5"
_WILDCARD = rf"{_STEP}(?:[-_]{_STEP}){{0,3}}"
_JOINED_TO_WORD = re.compile(r"[a-z0-9][-_]?$")
_OWNER = re.compile(r"@[\w.-]+/$|[a-z][\w.-]*\.$")
_PREFIXED = re.compile(rf"(?<![a-z0-9_-]){_PREFIX}$")
_OTHER_NAMES = [*map(re.escape, VOCABULARY.other_products), *(s for *_, s in VOCABULARY.systems)]

OTHER_PRODUCT = re.compile(rf"(?<![a-z0-9а-я]){any_of(_OTHER_NAMES)}(?![a-zа-я])")
"""Matches the name of a well-known product or system."""


def _pattern(name: str) -> str:
    """Any of "-", "_" and a space, or none, may stand between its words."""
    words = map(re.escape, re.split(r"[-_ ]", name))
    pattern = "[-_ ]?".join(words).replace(r"[-_ ]?\*", f"(?:[-_ ]{_WILDCARD})?")
    return pattern.replace(r"\*", f"(?:{_WILDCARD})?")


class Package:
    """`is_project`: it is the project itself, so a version that names nothing is its version.

    `shape`: a pattern for how its versions start, where that is known.
    """

    def __init__(self, names: Sequence[str], *, is_project: bool = False, shape: str = "") -> None:
        names = [name.lower() for name in names]
        names += [alias for name in names for alias in VOCABULARY.aliases.get(name, ())]
        self.is_project = is_project
        self.shape = re.compile(shape) if shape else None
        self._names = names
        self._main_name = names[0]
        longest_first = sorted(names, key=len, reverse=True)
        self._name = re.compile(any_of(map(_pattern, longest_first)) + _VARIANTS)
        exact = [_pattern(name) for name in longest_first if "*" not in name]
        self._exact = re.compile(any_of(exact) + _VARIANTS)

    def find_all(self, text: str, most: int) -> list[re.Match[str]]:
        """Where the text names this package, and not one such as `keras-NAME`."""
        mentions = []
        for count, found in enumerate(self._name.finditer(text)):
            if count == most:
                break
            before = text[max(0, found.start() - 12) : found.start()]
            is_joined = _JOINED_TO_WORD.search(before) and not _PREFIXED.search(before)
            if not (is_joined or self._extends_another(text, found)):
                mentions.append(found)
        return mentions

    def _extends_another(self, text: str, found: re.Match[str]) -> bool:
        """As in `@types/NAME` and `plugin.NAME`; but not in `@NAMEjs/NAME` or `org.NAME:`."""
        owner = _OWNER.search(text, max(0, found.start() - 40), found.start())
        if not owner or self._name.search(owner[0]):
            return False
        return owner[0].startswith("@") or not owner[0].startswith(("org.", "com.", "io."))

    def find_whole(self, text: str) -> re.Match[str] | None:
        """The first mention in a short text that is not the start of a longer name."""
        for found in self.find_all(text, 10):
            if not re.match(r"[a-z]|[-_](?!version|ver\b|commit)[a-z]", text[found.end() :]):
                return found
        return None

    def naming(self, name: str) -> Naming:
        is_part = re.split("[-_]", name)[-1] in VOCABULARY.package_parts and name not in self._names
        return Naming.EXACT if self._exact.fullmatch(name) and not is_part else Naming.WILDCARD

    def is_abbreviated_as(self, word: str) -> bool:
        """Python modules are often imported under two letters of their name."""
        taken = any(word in aliases for aliases in VOCABULARY.aliases.values())
        name = self._main_name
        return len(word) == 2 and word[0] == name[0] and word[1] in name[1:] and not taken

    def is_part_of(self, word: str) -> bool:
        return len(self._main_name) > 3 and self._name.search(word) is not None

    def could_have(self, version: str) -> bool:
        """There is no Python 18.04."""
        return self.shape is None or self.shape.match(version) is not None
