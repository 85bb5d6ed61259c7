"""Find what a comment points to: threads of the same repository, and pages of its docs."""

import re
from dataclasses import dataclass

from bot.reading.regions import Region, classify

_MOST = 10  # of each kind; a longer list is an overview, and no pointer
_REFERENCE = re.compile(
    r"""
      (?P<address> https?:// [^\s<>()\[\]"'`|]+ )
    | (?<! [\w&/\#-] ) (?: (?P<repository> [\w.-]+/[\w.-]+ )? \# | GH- ) (?P<number> \d{1,9} ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_THREAD = re.compile(r"/(?:issues|pull|discussions)/(\d{1,9})\b")


@dataclass(frozen=True, slots=True)
class References:
    threads: list[int]
    addresses: list[str]  # all others


def references_in(text: str, repository_url: str) -> References:
    """Those in quotes, in code and in hidden text are not the writer's own."""
    found = list(_REFERENCE.finditer(text))
    regions = classify(text) if found else b""
    home, threads, addresses = plain_address(repository_url), [], []
    for each in found:
        if regions[each.start()] not in (Region.PROSE, Region.MARKUP):
            continue
        if each["address"]:
            address = plain_address(each["address"])
            if home and address.startswith(home) and (own := _THREAD.match(address, len(home))):
                threads.append(int(own[1]))
            else:
                addresses.append(address)
        elif not each["repository"] or home.endswith(f"/{each['repository'].lower()}"):
            threads.append(int(each["number"]))
    threads, addresses = list(dict.fromkeys(threads)), list(dict.fromkeys(addresses))
    return References(threads if len(threads) <= _MOST else [], addresses[:_MOST])


def plain_address(url: str) -> str:
    """Without its scheme and what does not tell pages apart, in lower case."""
    without_query = re.sub(r"\?[^#]*", "", url.lower().rstrip(".,;:!?*_"))
    return re.sub(r"^https?://(?:www\.|redirect\.)?", "", without_query).rstrip("/")
