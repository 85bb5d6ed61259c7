"""The thread that a command's argument names: `12`, `#12` or an address."""

import re
from dataclasses import dataclass, field

_REFERENCE = re.compile(
    r"""
      https?:// (?: www\. | redirect\. )? (?P<address> \S+ )
    | (?<! [\w/.\#-] )
      (?: (?P<repository> [\w.-]+/[\w.-]+ )? \# | GH- )?  # 12, #12, GH-12 or acme/net#12,
      (?P<number> [0-9]{1,9} ) (?! [./-]? \w )            # but not 1.2 or 12b
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PAGE = re.compile(
    r"(?P<host>[^/]+)/(?P<repository>[^/]+/[^/]+)/(?:issues|pull|discussions)/(?P<number>[0-9]{1,9})\b"
)


def first_thread_in(text: str, repository: str, home: str = "") -> int:
    """0 if the text names none of this repository's. `home` is an address there, or blank."""
    bare = 0  # in the middle of a text it may be a count, so a sure reference is preferred
    for reference in _REFERENCE.finditer(text):
        found = _PAGE.match(reference["address"]) if reference["address"] else reference
        if not found or (found["repository"] or repository).lower() != repository.lower():
            continue
        if reference[0].isdigit() and text[: reference.start()].strip():
            bare = bare or int(found["number"])
        elif found is reference or not home or f"//{found['host']}/".lower() in home.lower():
            return int(found["number"])
    return bare


@dataclass(frozen=True, slots=True)
class NamedThreads:
    """Gathers the threads that a rule's templates name, so that they can be looked up."""

    repository: str
    home: str = ""
    numbers: list[int] = field(default_factory=list)

    def add_first_in(self, text: str) -> int:
        self.numbers.append(first_thread_in(text, self.repository, self.home))
        return self.numbers[-1]
