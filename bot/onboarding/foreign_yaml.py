"""Read other tools' YAML. Every scalar is a string, as YAML's own types differ between parsers."""

from pathlib import Path
from typing import Any

import yaml

LARGEST = 1_000_000  # bytes, and values once the aliases are written out


class Unusable(Exception):
    """A file, or a part of one, cannot be used. The message says why."""


class _Loader(yaml.BaseLoader):
    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        """JavaScript's parsers join the two escapes with which JSON writes an emoji."""
        halves = str(super().construct_scalar(node)).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value in seen:
                raise Unusable(f"line {key.start_mark.line + 1}: {key.value!r} is there twice")
            seen.add(str(key.value))
        mapping = super().construct_mapping(node, deep=True)
        for parent in reversed(as_list(mapping.pop("<<", []))):
            mapping = as_mapping(parent) | mapping
        return mapping


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise Unusable(str(error.strerror)) from None
    if len(content) > LARGEST:
        raise Unusable("it is over 1 MB")
    return content


def parse(content: bytes | str) -> dict[str, Any]:
    document = parse_any_shape(content)
    if document and not isinstance(document, dict):
        raise Unusable("expected `key: value` lines")
    return document or {}


def parse_any_shape(content: bytes | str) -> Any:
    try:
        document = yaml.load(content, _Loader)
        _check_size(document)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unusable(f"line {line}: not valid YAML ({error.problem})") from None
    except yaml.YAMLError:
        raise Unusable("it is not UTF-8 text, or holds a control character") from None
    except RecursionError:
        raise Unusable("it is nested too deeply") from None
    return document


def load(path: Path) -> dict[str, Any]:
    return parse(read_bytes(path))


def _check_size(document: Any) -> None:
    waiting, count = [document], 0
    while waiting:
        value = waiting.pop()
        waiting += value.values() if isinstance(value, dict) else as_list(value, texts=False)
        if (count := count + 1) > LARGEST:
            raise Unusable("with its aliases written out, it is too large")


def as_mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any, *, texts: bool = True) -> list[Any]:
    """A bare value is a list of one."""
    if isinstance(value, list):
        return value
    return [value] if value and texts else []


def as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""


def as_names(value: Any) -> list[str]:
    """From a list, or from a text with commas."""
    items = value.split(",") if isinstance(value, str) else as_list(value)
    return list(dict.fromkeys(filter(None, map(as_text, items))))


def is_true(value: Any) -> bool:
    return as_text(value).lower() == "true"


def yaml_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix.lower() in (".yml", ".yaml"))
