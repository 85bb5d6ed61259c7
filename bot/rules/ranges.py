"""What a fact's value may be compared with: a version range, or a name."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from bot.reading.facts import Finding
from bot.rules.nodes import Node

_RELEASE = re.compile(r"(?<![\w.])v?(\d{1,4}(?:\.\d{1,8})+|(?<!\d-)\d{1,4}(?!\w|-\d))")
_MEANT_AS_RANGE = re.compile(r"[<>=!~^]|\d[\d.]* ?(?:\+$|[-–] ?\d+\.|to |or )")
_LATEST = re.compile(r"latest(?:\.(major|minor))?")
_PARTS_KEPT = {"major": 1, "minor": 2}


@dataclass(frozen=True, slots=True)
class Range:
    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def needs_latest(self) -> bool:
        return "latest" in self.text

    def specifiers(self, latest: str) -> SpecifierSet:
        def version(found: re.Match[str]) -> str:
            parts = latest.split(".")
            return ".".join([*parts[: _PARTS_KEPT[found[1]]], "0"]) if found[1] else latest

        return SpecifierSet(_LATEST.sub(version, self.text))

    def holds(self, given: Finding, latest: str) -> bool:
        wanted = self.specifiers(latest)
        return bool(given.versions) and all(_is_in_range(v, wanted) for v in given.versions)


def read_range_or_name(node: Node) -> Range | str:
    text = node.text().strip()
    if re.fullmatch(r"\d+(\.\d+)*(\.[x*])?", text):
        text = f"=={text.rstrip('.x*')}.*"
    elif _LATEST.fullmatch(text):
        text = f">={text}"
    if not _MEANT_AS_RANGE.match(text):
        return text
    try:
        Range(text).specifiers("1.0.0")
    except InvalidSpecifier:
        examples = '"<1.6", ">=2,<3" or "<latest.minor"'
        raise node.invalid(f"not a version range; write it like {examples}") from None
    return Range(text)


def has_name(given: Finding, name: str) -> bool:
    """The name may be a part of a value, but not a part of a number: an A100 is no A10."""
    before = "[!0-9]" if name[0].isdigit() else ""
    after = "[!0-9]" if name[-1].isdigit() else ""
    glob = f"*{before}{name.casefold().replace('[', '[[]')}{after}*"
    return any(fnmatchcase(f" {value.casefold()} ", glob) for value in given.names)


def _is_in_range(value: str, wanted: SpecifierSet) -> bool:
    """A branch, a commit or a build's date is no release, and is in no range."""
    if not (release := _RELEASE.search(value)):
        return False
    is_series = "." not in release[1] or value.endswith(".x")  # then all of it must be in range
    return wanted.contains(release[1]) and (not is_series or wanted.contains(f"{release[1]}.999"))
