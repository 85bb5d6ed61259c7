"""Find what a comment points to: threads of the same repository, and pages of its docs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.model.named_threads import first_thread_in
from bot.reading.regions import Region, classify

_MOST = 10  # of each kind; a longer list is an overview, and no pointer
_REFERENCE = re.compile(
    r"""
      (?P<address> https?:// [^\s<>()\[\]"'`|]+ )
    | (?<! [\w&/\#-] ) (?: (?P<repository> [\w.-]+/[\w.-]+ )? \# | GH- ) (?P<number> \d{1,9} ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DUPLICATE_COMMAND = re.compile(
    r"^ {0,3}/dup\w* +(?P<arguments>\S.*)", re.MULTILINE | re.IGNORECASE
)
_THREAD = re.compile(r"/(?:issues|pull|discussions)/(\d{1,9})\b")


@dataclass(frozen=True, slots=True)
class References:
    threads: list[int]
    addresses: list[str]  # all others


def references_in(text: str, repository_url: str) -> References:
    """The writer's own pointers: not those in quotes, in code or in hidden text."""
    found = list(_REFERENCE.finditer(text))
    commands = list(_DUPLICATE_COMMAND.finditer(text))  # `/duplicate 12` needs no `#`
    regions = classify(text) if found or commands else b""
    own = (each for each in found if regions[each.start()] in (Region.PROSE, Region.MARKUP))
    named = _sorted_out(own, repository_url)
    repository = "/".join(repository_url.split("/")[-2:])
    for command in commands:
        number = first_thread_in(command["arguments"], repository, repository_url)
        if (
            number
            and regions[command.start("arguments")] == Region.PROSE
            and number not in named.threads
        ):
            named.threads.append(number)
    return References(named.threads if len(named.threads) <= _MOST else [], named.addresses[:_MOST])


def all_named_in(text: str, repository_url: str) -> References:
    return _sorted_out(_REFERENCE.finditer(text), repository_url)


def _sorted_out(found: Iterable[re.Match[str]], repository_url: str) -> References:
    home, threads, addresses = plain_address(repository_url), [], []
    for each in found:
        if each["address"]:
            address = plain_address(each["address"])
            if home and address.startswith(home) and (own := _THREAD.match(address, len(home))):
                threads.append(int(own[1]))
            else:
                addresses.append(address)
        elif not each["repository"] or home.endswith(f"/{each['repository'].lower()}"):
            threads.append(int(each["number"]))
    return References(list(dict.fromkeys(threads)), list(dict.fromkeys(addresses)))


def plain_address(url: str) -> str:
    """Without its scheme and what does not tell pages apart, in lower case."""
    without_query = re.sub(r"\?[^#]*", "", url.lower().rstrip(".,;:!?*_"))
    return re.sub(r"^https?://(?:www\.|redirect\.)?", "", without_query).rstrip("/")
