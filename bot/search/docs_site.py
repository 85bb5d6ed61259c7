"""Where a repository's docs are: which files they are, and each section's address."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from posixpath import splitext
from urllib.parse import quote, unquote

from bot.model.hits import DocsRoot
from bot.search.references import plain_address

EXTENSIONS = (".md", ".mdx", ".markdown", ".rst")
MAX_FILES = 2_000
MAX_FILE_BYTES = 500_000

_USUAL = re.compile(r"readme\.\w+|docs?(?:/.+)?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{ *(page|anchor) *\}\}")
_INDEX = re.compile(r"(^|/)(?:index|readme)$", re.IGNORECASE)
_IN_REPOSITORY = re.compile(r"(?:/(?:blob|tree)/[^/]+/(?P<path>.+))?")


class Site:
    def __init__(self, roots: Sequence[DocsRoot], repository_url: str = "") -> None:
        self._roots = roots
        self._repository_url = repository_url

    def includes(self, path: str) -> bool:
        return self.covers(path) and path.lower().endswith(EXTENSIONS)

    def covers(self, path: str) -> bool:
        """Whether this file or folder is a root of the docs, or inside one."""
        return bool(self._root_of(path) if self._roots else _USUAL.fullmatch(path))

    def leads_to_docs(self, folder: str) -> bool:
        return self.covers(folder) or any(
            root.path.startswith(f"{folder}/") for root in self._roots
        )

    def url(self, path: str, anchor: str) -> str:
        if (root := self._root_of(path)) and root.url:
            parts = {"page": quote(_page(root, path)), "anchor": quote(anchor)}
            url = _PLACEHOLDER.sub(lambda found: parts[found[1]], root.url)
            # The top page has no name.
            url = re.sub(r"(?<!:)//", "/", url)
        elif self._repository_url:
            url = f"{self._repository_url}/blob/HEAD/{quote(path)}#{quote(anchor)}"
        else:
            return ""
        return url.removesuffix("#")

    def pages_named(self, addresses: Iterable[str], paths: Collection[str]) -> dict[str, str]:
        """The file that each address in the docs shows; blank if it fits none of them."""
        home = plain_address(self._repository_url)
        in_repository = {_key(path): path for path in paths}
        published: dict[str, dict[str, str]] = defaultdict(dict)  # by host and page
        for path in paths:
            if (root := self._root_of(path)) and root.url:
                host = plain_address(root.url).partition("/")[0]
                published[host][_key(_page(root, path))] = path
        pages = {}
        for address in addresses:
            location = unquote(address.partition("#")[0]).rstrip("/")
            host, *steps = _key(location).split("/")
            if home and location.startswith(home):
                found = _IN_REPOSITORY.fullmatch(location, len(home))
                if found and (page := in_repository.get(_key(found["path"] or ""))):
                    pages[address] = page
            elif host in published:
                # A version or a language may stand between the site and the page.
                endings = ("/".join(steps[start:]) for start in range(len(steps)))
                pages[address] = next(filter(None, map(published[host].get, endings)), "")
        return pages

    def _root_of(self, path: str) -> DocsRoot | None:
        holding = (r for r in self._roots if r.path in ("", path) or path.startswith(f"{r.path}/"))
        return max(holding, key=lambda root: len(root.path), default=None)


def _page(root: DocsRoot, path: str) -> str:
    below = path.rpartition("/")[2] if path == root.path else path[len(root.path) :].lstrip("/")
    page = splitext(below)[0]
    # A folder's own page has no name, unless the address ends in a file's.
    return _INDEX.sub(r"\1index", page) if "}}.htm" in root.url else _INDEX.sub("", page)


def _key(path: str) -> str:
    stem, extension = splitext(path.lower())
    return _INDEX.sub("", stem if extension in (*EXTENSIONS, ".html") else path.lower())
