"""Where a checkout's docs are, and where MkDocs, Sphinx or Docusaurus publishes them."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from posixpath import normpath

from bot.model.hits import DocsRoot
from bot.onboarding.foreign_yaml import Unusable, as_text, load, read_bytes
from bot.onboarding.notes import Notes
from bot.onboarding.writing import comment, dump, without_empty
from bot.rules.docs_reader import is_address
from bot.search.docs_site import EXTENSIONS
from bot.search.headings import front_matter_of

_PAGE_AS_FOLDER = "{{ page }}/#{{ anchor }}"
_PAGE_AS_FILE = "{{ page }}.html#{{ anchor }}"
_SITE_FOLDERS = ("", "docs", "doc", "docs/source", "doc/source", "website", "site", "documentation")
_PLAIN_STRING = re.compile(r"""["'`]([^"'`$\n]*)["'`] *(?:[,;}#\r\n]|//|\Z)""")
_GUIDES = re.compile("readme|faq|guide|install|installation|troubleshooting|usage", re.IGNORECASE)


def docs_setting(root: Path, notes: Notes) -> str:
    """The key `docs` as YAML, or nothing if the checkout has no docs."""
    folders = [*_sites(root, notes), DocsRoot("docs"), DocsRoot("doc")]
    roots = [found for found in folders if _has_pages(root / found.path)][:1]
    files = sorted(path for path in root.iterdir() if path.suffix.lower() in EXTENSIONS)
    roots += [DocsRoot(path.name) for path in files if _GUIDES.fullmatch(path.stem)]
    if not roots:
        return ""
    for each in roots:
        published = f", published at {each.url.partition('{')[0]}" if each.url else ""
        notes.found.append(f"docs in {each.path}{published}")
    listed = [without_empty({"path": each.path, "url": each.url}) for each in roots]
    why = "What `/similar` searches. Without a `url`, links go to the file on GitHub."
    return comment(why) + dump({"docs": listed}) + "\n"


def _has_pages(folder: Path) -> bool:
    return any(path.suffix.lower() in EXTENSIONS for path in folder.rglob("*"))


def _sites(root: Path, notes: Notes) -> Iterator[DocsRoot]:
    for folder in _SITE_FOLDERS:
        for pattern, read in _CONFIGS.items():
            for config in sorted((root / folder).glob(pattern)):
                name = config.relative_to(root).as_posix()
                try:
                    pages, url = read(config)
                except (Unusable, UnicodeError) as error:
                    notes.unused.append(f"{name}: {error}")
                    continue
                path = normpath(f"{folder or '.'}/{pages}")
                if not is_address(url):
                    notes.unused.append(f"{name} does not tell each page's address; see `url`")
                if path != "." and not path.startswith(".."):
                    yield DocsRoot(path, url if is_address(url) else "")


def _mkdocs(config: Path) -> tuple[str, str]:
    """The folder of the pages, relative to the config, and a page's address."""
    settings = load(config)
    if parent := as_text(settings.get("INHERIT")):
        settings = load(config.parent / parent) | settings
    as_files = as_text(settings.get("use_directory_urls")).lower() in ("false", "no")
    url = _below(as_text(settings.get("site_url")), _PAGE_AS_FILE if as_files else _PAGE_AS_FOLDER)
    return as_text(settings.get("docs_dir")) or "docs", url


def _sphinx(config: Path) -> tuple[str, str]:
    return ".", _below(_setting(_source(config), "html_baseurl"), _PAGE_AS_FILE)


def _docusaurus(config: Path) -> tuple[str, str]:
    source = _source(config)
    plugin = re.search(r"\bdocs: *\{.*?(?=\b(?:blog|theme): |\Z)", source, re.DOTALL)
    own = plugin[0] if plugin else ""
    folder, base = _setting(own, "path") or "docs", _setting(source, "baseUrl")
    pages = (page for page in (config.parent / folder).rglob("*.md*") if page.is_file())
    if not base or any(_has_own_address(page, config.parent) for page in pages):
        return folder, ""
    docs = _below(_below(_setting(source, "url"), base), _setting(own, "routeBasePath") or "docs")
    return folder, _below(docs, "{{ page }}#{{ anchor }}")


def _has_own_address(page: Path, site: Path) -> bool:
    """Whether Docusaurus publishes it under another name than its path."""
    named = re.findall(r"(?m)^(?:id|slug): *[\"']?([^\"'\s]+)", front_matter_of(_source(page)))
    is_numbered = any(re.match(r"\d+ *[-_.]+ *\D", step) for step in page.relative_to(site).parts)
    return is_numbered or page.stem == page.parent.name or bool(set(named) - {page.stem})


_CONFIGS: dict[str, Callable[[Path], tuple[str, str]]] = {
    "mkdocs.y*ml": _mkdocs,
    "conf.py": _sphinx,
    "docusaurus.config.*": _docusaurus,
}


def _source(config: Path) -> str:
    content = read_bytes(config)
    return content.decode(json.detect_encoding(content))


def _setting(source: str, name: str) -> str:
    """What is assigned to this name at the outermost level, if that is a plain string.

    The code is not run.
    """
    code = re.sub(r"(?m)^\s*(?:#|//|\*).*", "", source)

    def depth(assignment: re.Match[str]) -> int:
        return code.count("{", 0, assignment.start()) - code.count("}", 0, assignment.start())

    outermost = min(re.finditer(rf"\b{name}\s*[:=]\s*", code), key=depth, default=None)
    found = outermost and _PLAIN_STRING.match(code, outermost.end())
    return found[1] if found else ""


def _below(address: str, path: str) -> str:
    return address and f"{address.rstrip('/')}/{path.strip('/')}"
