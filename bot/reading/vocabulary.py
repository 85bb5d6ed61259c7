"""What the reader knows about ecosystems and languages: `bot/data/vocabulary.yaml`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct


class Dump(Struct):
    start: str
    owner: str = ""
    spans_paragraphs: bool = False


class Vocabulary(Struct, forbid_unknown_fields=True):
    """The data file says what each of these is."""

    package_prefixes: list[str]
    package_variants: list[str]
    package_parts: list[str]
    aliases: dict[str, list[str]]
    other_products: list[str]
    foreign_versions: str
    subject_keys: set[str]
    file_keys: set[str]
    download_words: list[str]
    version_shapes: dict[str, str]
    version_words: set[str]
    build_fields: str
    neutral_words: set[str]
    linking_words: list[str]
    function_words: set[str]
    reply_words: set[str]
    nouns_like_verbs: set[str]
    prepositions: list[str]
    replacing_words: list[str]
    channels: list[str]
    distinct_channels: list[str]
    vague_versions: list[str]
    units: list[str]
    before: dict[str, list[str]]
    after: dict[str, list[str]]
    last_good_fields: str
    other_version_fields: str
    hints: list[str]
    non_answers: list[str]
    mail_signatures: list[str]
    dumps: list[Dump]
    template_headings: list[str]
    system_fields: str
    platform_fields: str
    systems: list[tuple[str, str, str]]
    system_paths: dict[str, str]
    architectures: list[str]
    hosted_notebooks: list[str]


def load_data(name: str) -> Any:
    content = (Path(__file__).parents[1] / "data" / name).read_bytes()
    return yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def any_of(patterns: Iterable[str]) -> str:
    """One group that matches any of these patterns. It can be put into a verbose pattern."""
    return f"(?-x:{'|'.join(patterns)})"


VOCABULARY = msgspec.convert(load_data("vocabulary.yaml"), Vocabulary)
