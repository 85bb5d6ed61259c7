"""Read the top-level key `docs`."""

import re
from posixpath import normpath

from bot.model.hits import DocsRoot
from bot.rules.faults import Fault, Faults, unknown
from bot.rules.grammar import TEXT, keyed, one_or_many
from bot.rules.nodes import Mapping, Node, some

DOCS_KEYS = {"path": TEXT, "url": TEXT}
DOCS = one_or_many({"anyOf": [TEXT, keyed(DOCS_KEYS, "path")]})

_MOST_ROOTS = 20
_OTHER_FORMAT = re.compile(r"\.(?:txt|adoc|asciidoc|html?|ipynb|pdf|org)$|, ", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{ *(.*?) *\}\}")
_PLACEHOLDERS = ("page", "anchor")
_ADDRESS = re.compile(r"""https?://[\w.:-]+(?:/[^\s<>()\[\]{}"`\\]{0,300})?""")


def read_docs(node: Node, faults: Faults) -> tuple[DocsRoot, ...]:
    if len(items := some(node)) > _MOST_ROOTS:
        raise node.invalid(f"`docs` takes up to {_MOST_ROOTS} files and folders")
    roots = []
    for item in items:
        with faults.collecting():
            roots.append(_read_root(item, faults))
    return tuple(roots)


def _read_root(node: Node, faults: Faults) -> DocsRoot:
    """A bare path is short for `{path: …}`."""
    is_mapping = isinstance(node, Mapping)
    entries = node.entries("key of `docs`", DOCS_KEYS, faults) if is_mapping else {"path": node}
    if "path" not in entries:
        raise node.invalid("this needs `path`, with a file or a folder of the repository")
    path = _read_path(entries["path"])
    if _OTHER_FORMAT.search(path):
        message = "only Markdown and reStructuredText are searched; list each path on its own"
        faults.warnings.append(Fault(entries["path"].at, message))
    return DocsRoot(path, _read_url(entries["url"], path) if "url" in entries else "")


def _read_path(node: Node) -> str:
    written = node.text().strip()
    path = normpath(written.replace("\\", "/")).strip("/")
    if path.split("/")[0] == ".." or re.search(r"://|[*?]", written):
        raise node.invalid("name a file or a folder of this repository, without wildcards")
    return "" if path == "." else path


def is_address(url: str) -> bool:
    """Whether it can stand in a Markdown link as it is, once its placeholders are filled in."""
    return _ADDRESS.fullmatch(_PLACEHOLDER.sub("/", url)) is not None


def _read_url(node: Node, path: str) -> str:
    url = node.text().strip()
    names = _PLACEHOLDER.findall(url)
    for name in names:
        if name not in _PLACEHOLDERS:
            raise node.invalid(unknown("placeholder", name, _PLACEHOLDERS))
    if not is_address(url):
        raise node.invalid('write an address such as "https://example.com/{{ page }}#{{ anchor }}"')
    if "page" not in names and "." not in path.rpartition("/")[2]:
        raise node.invalid("a folder's `url` needs {{ page }}, or all its links would be the same")
    return url
