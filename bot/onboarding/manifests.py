"""The name of a checkout's package."""

import json
import re
import tomllib
from collections.abc import Callable
from configparser import ConfigParser, ParsingError
from contextlib import suppress
from pathlib import Path
from typing import Any

from bot.onboarding.foreign_yaml import Unusable, as_mapping, as_text, read_bytes
from bot.onboarding.notes import Notes


def _python(text: str) -> str:
    settings = tomllib.loads(text)
    poetry = as_mapping(as_mapping(settings.get("tool")).get("poetry"))
    return as_text(as_mapping(settings.get("project")).get("name") or poetry.get("name"))


def _node(text: str) -> str:
    name = as_text(as_mapping(json.loads(text)).get("name"))
    if workspace := re.fullmatch(r"@?(.*?)[-/]?\b(?:monorepo|mono|repo|root|workspaces?)", name):
        return workspace[1].rpartition("/")[2]  # as in @acme/widget-monorepo
    return name


def _rust(text: str) -> str:
    return as_text(as_mapping(tomllib.loads(text).get("package")).get("name"))


def _go(text: str) -> str:
    module = re.search(r'(?m)^module\s+"?(\S+?)(?:/v\d+)?"?(?:\s|$)', text)
    return module[1].rpartition("/")[2] if module else ""


_MANIFESTS: dict[str, Callable[[str], str]] = {
    "pyproject.toml": _python,
    "package.json": _node,
    "Cargo.toml": _rust,
    "go.mod": _go,
}


def package_names(root: Path, notes: Notes) -> list[str]:
    """From its manifests, or else from the address that it was cloned from. There may be none."""
    names = []
    for file, read in _MANIFESTS.items():
        if not (root / file).exists():
            continue
        try:
            content = read_bytes(root / file)
            name = read(content.decode(json.detect_encoding(content)))
        except (Unusable, ValueError, RecursionError) as error:
            notes.unused.append(f"{file}: {error}")
            continue
        if file == "package.json" and _is_monorepo(root):
            name = _main_workspace(root, name) or _cloned_from(root) or name
        if name and len(name) <= 100 and "*" not in name:
            notes.found.append(f"the package {name}, in {file}")
            names += [name, name.rpartition("/")[2]]
    if not names and (name := _cloned_from(root)):
        notes.guessed.append(f"that the package is called {name}, like its repository")
        return [name]
    return list(dict.fromkeys(names))


def _is_monorepo(root: Path) -> bool:
    manifest = _manifest(root / "package.json")
    has_workspaces = any((root / name).exists() for name in ("pnpm-workspace.yaml", "packages"))
    return manifest.get("private") is True and (has_workspaces or "workspaces" in manifest)


def _main_workspace(root: Path, root_name: str) -> str:
    """A monorepo's root is private. The package that users know has a part of its name."""
    paths = sorted([*root.glob("packages/*/package.json"), *root.glob("*/package.json")])
    names = [as_text(each.get("name")) for each in map(_manifest, paths) if not each.get("private")]
    by_last_part = {name.rpartition("/")[2].lower(): name for name in names}
    known = [_cloned_from(root), root_name, root.name, *re.findall(r"\w+", root_name)]
    return next(filter(None, (by_last_part.get(name.lower()) for name in known)), "")


def _manifest(path: Path) -> dict[str, Any]:
    try:
        return as_mapping(json.loads(read_bytes(path)))
    except (Unusable, ValueError, RecursionError):
        return {}


def _cloned_from(root: Path) -> str:
    config = ConfigParser(strict=False, allow_no_value=True, interpolation=None)
    with suppress(ParsingError):
        config.read(root / ".git/config", encoding="latin-1")
    address = config.get('remote "origin"', "url", fallback="")
    found = re.fullmatch(r"\S+[@:]\S+/([\w.-]{1,100}?)(?:\.git)?/?", address or "")
    return found[1] if found else ""


def folder_name(root: Path) -> str:
    return re.sub(r"[^\w. -]", " ", root.name.rpartition("+")[2]).strip()[:100] or "project"
