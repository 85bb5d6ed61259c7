"""Write rules as YAML that a person would be glad to own."""

import re
import textwrap
from typing import Any, ClassVar

import yaml

from bot.model import DAY, HOUR, MINUTE

Yaml = dict[str, Any]

WIDTH = 100

_LONGEST_INLINE = 80
_TAG_START = re.compile(r"\{[{%#]")


class _Dumper(yaml.SafeDumper):
    # The loader reads every value as text, so `on`, `yes` and `1.10` need no quotes.
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_data(self, data: Any) -> yaml.Node:
        node: yaml.Node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            text = str(data)
            is_rule = isinstance(data, dict) and "id" in data
            node.flow_style = len(text) <= _LONGEST_INLINE and "\\n" not in text and not is_rule
        elif isinstance(node, yaml.ScalarNode) and "\n" in data:
            node.style = "|"
        return node


def dump(data: dict[str, Any] | list[Any], indent: int = 0) -> str:
    """The outermost level has a line for each entry."""
    parts = [{key: data[key]} for key in data] if isinstance(data, dict) else [[i] for i in data]
    text = ""
    for part in parts:
        node = _Dumper(None, sort_keys=False).represent_data(part)  # type: ignore[arg-type]
        node.flow_style = False  # type: ignore[attr-defined]
        text += yaml.serialize(node, Dumper=_Dumper, allow_unicode=True, width=WIDTH - indent)
    return textwrap.indent(text.removesuffix("...\n"), " " * indent, lambda line: line != "\n")


def inline(text: str) -> str:
    """The text as an item of a list in brackets: in quotes, if it needs them."""
    listed = yaml.safe_dump([text], default_flow_style=True, allow_unicode=True, width=1000)
    return listed.strip()[1:-1]


def comment(text: str, indent: int = 0, *, bullet: bool = False) -> str:
    start = " " * indent + "# "
    printable = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    first, others = (f"{start}- ", f"{start}  ") if bullet else (start, start)
    options: Any = {"break_long_words": False, "break_on_hyphens": False}
    return (
        textwrap.fill(printable, WIDTH, initial_indent=first, subsequent_indent=others, **options)
        + "\n"
    )


def literal(text: str) -> str:
    """A template that gives exactly this text."""
    lines = (line.rstrip() for line in text.strip().splitlines())
    return _TAG_START.sub(lambda tag: f'{{{{ "{tag[0]}" }}}}', "\n".join(lines))


def duration(seconds: float) -> str:
    for unit, length in (("d", DAY), ("h", HOUR), ("m", MINUTE)):
        if seconds % length == 0:
            return f"{seconds / length:.0f}{unit}"
    return f"{seconds:.0f}s"


def distinct(items: list[Any]) -> list[Any]:
    """In order, each once. They need not be hashable."""
    return list({repr(item): item for item in items}.values())


def without_empty(mapping: Yaml) -> Yaml:
    return {key: value for key, value in mapping.items() if value}


def one_or_many(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def slug(text: str) -> str:
    """A part of an id."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:40].strip("-")
