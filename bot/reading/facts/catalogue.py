"""What a fact is, the ways to define one, and the built-in facts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.reading.facts import named_versions, unnamed_versions, version_fields
from bot.reading.facts.candidates import Candidate, Extractor, Naming, Precision
from bot.reading.facts.fields import Field, Fields, answer
from bot.reading.facts.packages import Package
from bot.reading.facts.ranking import Reading, rank
from bot.reading.facts.roles import role_at
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.systems import extract_systems
from bot.reading.sections import is_heading
from bot.reading.vocabulary import VOCABULARY, load_data

Extract = Callable[[Sheet, Fields, Sequence[Field]], Iterable[Candidate]]
"""Finds a fact's candidates. The last argument is the fields that the fact's `field` names."""

_FOREIGN_VERSION = re.compile(VOCABULARY.foreign_versions)
_SUBHEADING = re.compile(r"^ {0,3}(?:#{2,6}(?: +\S+){1,4}|\*\*[^*\n]{1,60}:\*\*) *$", re.MULTILINE)
_MEDIA = re.compile(r"<(img|video)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    title: str
    help: str = ""
    extractors: tuple[Extract, ...] = ()
    package: Package | None = None  # set if it is a version; a bare "1.2.3" can then answer it
    headings: tuple[str, ...] = ()  # of the form fields that hold it
    is_free_text: bool = False  # then any reply to a question about it is the answer

    def read(self, sheet: Sheet, fields: Fields) -> Reading:
        declared = _fields_named(self.headings, fields)
        candidates = list(_any_answer(self.headings, Precision.WORDS, sheet, fields))
        for extract in self.extractors:
            candidates += extract(sheet, fields, declared)
        return rank(candidates, sheet)


def version_of(package: Package) -> Extract:
    def extract(sheet: Sheet, fields: Fields, declared: Sequence[Field]) -> Iterator[Candidate]:
        named = [
            *version_fields.from_fields(package, sheet, fields, declared),
            *named_versions.from_names(package, sheet),
        ]
        unnamed = unnamed_versions.from_unnamed(package, sheet, fields, named)
        for found in [*named, *(unnamed if package.is_project else ())]:
            if found.naming is Naming.UNNAMED and _FOREIGN_VERSION.match(found.value):
                yield replace(found, naming=Naming.OTHER, subject="a browser or the system")
            else:
                yield found

    return extract


def in_section(headings: Sequence[str]) -> Extract:
    return lambda sheet, fields, declared: _any_answer(headings, Precision.RELEASE, sheet, fields)


def _fields_named(headings: Sequence[str], fields: Fields) -> list[Field]:
    return [field for field in fields.all if any(is_heading(field.key, name) for name in headings)]


def _any_answer(
    headings: Sequence[str], precision: Precision, sheet: Sheet, fields: Fields
) -> Iterator[Candidate]:
    """Whatever is written under one of these headings, or after it as a `Heading:` label."""
    document = sheet.document
    for content in document.contents_under(headings):
        span = sheet.offset_of(content[0]), sheet.offset_of(content[1])
        media = _MEDIA.search(document.body, *content)
        if words := answer(_SUBHEADING.sub("", sheet.without_hints(*span))):
            yield Candidate(Extractor.FORM_FIELD, words, span, precision=precision)
        elif media and document.is_markup(media.start()):
            yield Candidate(Extractor.FORM_FIELD, "an attachment", span, precision=precision)
    for field in _fields_named(headings, fields):
        if field.layout is not Extractor.FORM_FIELD and (words := fields.answer_to(field)):
            yield Candidate(field.layout, words, (field.start, field.value[1]), precision=precision)


def _spelt(extractor: Extractor, pattern: str) -> Extract:
    compiled = re.compile(pattern, re.VERBOSE)

    def extract(sheet: Sheet, fields: Fields, declared: Sequence[Field]) -> Iterator[Candidate]:
        for found in sheet.mentions(compiled):
            value = ".".join(filter(None, found.groups())) or sheet.excerpt(*found.span())
            yield Candidate(extractor, value, found.span(), role_at(sheet, *found.span()))

    return extract


def _in_field(key: str, shape: str) -> Extract:
    def extract(sheet: Sheet, fields: Fields, declared: Sequence[Field]) -> Iterator[Candidate]:
        for field in fields.all:
            if not re.search(key, field.key):
                continue
            words = fields.answer_to(field)
            if re.search(shape, words.lower()):
                span = field.start, field.value[1]
                yield Candidate(field.layout, words[:80], span, precision=Precision.SERIES)

    return extract


def _built_in(fact_id: str, data: dict[str, Any], no_gpu: str) -> Fact:
    """See `bot/data/facts.yaml` for the keys."""
    package = (
        Package(data["names"], shape=VOCABULARY.version_shapes.get(fact_id, ""))
        if "names" in data
        else None
    )
    extractors = [version_of(package)] if package else []
    for key, extractor in (("outputs", Extractor.TOOL_OUTPUT), ("traces", Extractor.PATH)):
        if key in data:
            extractors.append(_spelt(extractor, data[key].replace("NO_GPU", no_gpu)))
    if "field" in data:
        extractors.append(_in_field(*data["field"]))
    return Fact(fact_id, data["title"], data["help"], tuple(extractors), package)


def _load_built_in() -> dict[str, Fact]:
    definitions = load_data("facts.yaml")
    no_gpu = definitions.pop("no_gpu")
    system = Fact("os", "Operating system", "Its name and release will do.", (extract_systems,))
    return {"os": system} | {
        name: _built_in(name, data, no_gpu) for name, data in definitions.items()
    }


BUILT_IN = _load_built_in()
