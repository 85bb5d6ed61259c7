"""Versions in fields: form fields, `key: value` lines, tables, dumps and commands' output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.reading.facts.candidates import Candidate, Extractor, Naming, Precision, Role
from bot.reading.facts.fields import Field, Fields
from bot.reading.facts.packages import OTHER_PRODUCT, Package
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.systems import is_system_field
from bot.reading.facts.version_context import listed_candidates, word_before
from bot.reading.facts.version_syntax import BUILD, CHANNEL, COMMIT, MAJOR, RELEASE, precision_of
from bot.reading.vocabulary import VOCABULARY, any_of

_UNSPACED = sorted(
    (word for word in VOCABULARY.version_words | VOCABULARY.neutral_words if ord(word[0]) > 0x3000),
    key=len,
    reverse=True,
)
_WORD = re.compile(rf"{any_of(_UNSPACED)}|(?<!\w)-v\b|[a-zà-ÿа-я][a-z0-9à-ÿа-я]*|[^\W\d_]")
_VERSION_WORD = re.compile(
    any_of([*map(re.escape, VOCABULARY.version_words), "installed", "build"])
)
_CONJUNCTION = re.compile(r"\band\b|[/&,+]")
_SEVERAL = re.compile(r"\band\b|&|\bversions\b")
_NUMBER = re.compile(rf"(?<!\d)(?<!\d\.)(?<![a-z]_){RELEASE}", re.VERBOSE)
_OTHER_VALUE = re.compile(
    rf"""
    (?<![\w.:-]) (?: {COMMIT} | {BUILD} | {CHANNEL} )
    | (?: (?<![\w.:,/-]) | (?<=\bv) ) {MAJOR}
    """,
    re.VERBOSE,
)
_OTHER_VALUE_ALONE = re.compile(rf"(?:{_OTHER_VALUE.pattern})(?=\W*$)", re.VERBOSE)
_LEADING = re.compile(r"[\s*`'\"^~=\[(,-]*+v?")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")


@dataclass(frozen=True, slots=True)
class _Question:
    """Whose version a field asks for."""

    naming: Naming
    subject: str = ""
    sure: bool = True
    explicit: bool = True  # it has a word such as "version", so any answer is one
    shared_with: str = ""  # another product that it asks about too
    comes_first: bool = True  # before that other product


def from_fields(
    package: Package, sheet: Sheet, fields: Fields, declared: Sequence[Field]
) -> Iterator[Candidate]:
    """`declared` are the fields that the rules file names as holding this version."""
    questions = []
    for field in fields.all:
        if field in declared:
            questions.append((field, _Question(Naming.EXACT, field.key)))
        elif any(field.value[0] <= line.start < field.value[1] for line in declared[:10]):
            continue  # one of its lines is for this version, so the others are not
        elif question := _question(package, field, sheet, fields):
            questions.append((field, question))
    # If a field clearly asks for this version, then "Foo version" beside it is something else's.
    if any(q.sure and q.explicit and q.naming > Naming.OTHER for _, q in questions):
        questions = [(field, question) for field, question in questions if question.sure]
    for field, question in questions:
        for found in _answers(package, question, field, sheet, fields):
            nested = bool(field.parents) and field.layout is Extractor.KEY_VALUE
            yield replace(
                found,
                extractor=Extractor.NESTED_DUMP if nested else field.layout,
                span=(field.start, found.span[1]),
                role=found.role if field.role is Role.IN_USE else field.role,
                subject=question.subject,
                naming=question.naming,
                sure=found.sure and question.sure,
            )


def _unknown_words(text: str) -> list[str]:
    known = VOCABULARY.neutral_words, VOCABULARY.version_words
    return [word for word in _WORD.findall(text) if not any(word in words for words in known)]


def _question(package: Package, field: Field, sheet: Sheet, fields: Fields) -> _Question | None:
    key = field.key
    name = package.find_whole(key)
    if not (name or _VERSION_WORD.search(key)):
        return None
    has_version_word = not VOCABULARY.version_words.isdisjoint(_WORD.findall(key))
    explicit = has_version_word or re.fullmatch(VOCABULARY.build_fields, key) is not None
    if name:
        return _named_question(package, key, name, explicit)
    if field.layout is Extractor.COMMAND and package.is_abbreviated_as(key.split()[0]):
        return _Question(Naming.EXACT, key.split()[0])
    is_dumps_title = field.layout is Extractor.FORM_FIELD and fields.dump_at(field.start)
    if not (explicit or key == "installed") or OTHER_PRODUCT.search(key) or is_dumps_title:
        return None
    unknown = _unknown_words(key) or [w for w in key.split() if w in VOCABULARY.package_parts]
    if unknown and field.role is not Role.LAST_GOOD:
        # "Foo version" may be the project's, under a name that the rules file does not give.
        is_form = field.layout is not Extractor.COMMAND and not sheet.is_code(field.start)
        is_heading = field.layout is Extractor.FORM_FIELD and "version" in key.split()
        question = _Question(Naming.UNNAMED, " ".join(unknown), sure=False, explicit=is_heading)
        return question if package.is_project and is_form and not field.parents else None
    is_dump = sheet.is_code(field.start) or fields.dump_at(field.start) is not None
    if field.layout is Extractor.KEY_VALUE and key.strip("{[ ") in VOCABULARY.version_words:
        return _bare_question(package, field, sheet, fields, is_dump)
    return _inherited_question(package, field, fields, is_dump)


def _bare_question(
    package: Package, field: Field, sheet: Sheet, fields: Fields, is_dump: bool
) -> _Question | None:
    """A line such as `version: 3`. The lines beside it may tell whose it is."""
    beside = fields.lines_beside(field)
    above = [line for line in beside if line.start < field.start][: 3 if is_dump else 1]
    named = next((line for line in above if line.key in VOCABULARY.subject_keys), None)
    subject = _rest_of_line(named, sheet) if named else ""
    image, has_own_tag, _ = subject.rpartition("/")[2].partition(":")  # acme/widget:2.4
    if (name := package.find_whole(image)) and not has_own_tag:
        return _Question(package.naming(name[0]), name[0])
    if package.is_project and package.is_part_of(subject):  # as in widget-pre-commit
        return _Question(Naming.UNNAMED, subject, sure=False)
    question = _inherited_question(package, field, fields, is_dump)
    if not question or question.naming is not Naming.UNNAMED:
        return question
    # Files write their keys in lower case, and a person's list mostly does not.
    is_like_a_file = not sheet.text[field.start : field.value[0]].strip('{" ').istitle()
    if is_like_a_file and any(line.key in VOCABULARY.file_keys for line in beside):
        return _Question(Naming.OTHER, "a pasted file")
    if named and is_like_a_file and is_dump:
        return _Question(Naming.OTHER, subject or named.key)
    if named and OTHER_PRODUCT.fullmatch(named.key):
        return replace(question, sure=False)
    is_asked = _VERSION_WORD.search(field.heading) or any(map(is_system_field, beside))
    return (
        replace(question, sure=False) if is_dump and is_like_a_file and not is_asked else question
    )


def _rest_of_line(field: Field, sheet: Sheet) -> str:
    """Unlike its value, this includes a web address."""
    return (
        sheet.excerpt(field.start + len(field.key), sheet.line_around(field.start)[1])
        .lower()
        .strip(":=\"', ")
    )


def _named_question(
    package: Package, key: str, name: re.Match[str], explicit: bool
) -> _Question | None:
    """A key such as "NumPy version", "Python and NumPy versions" or "React Native version"."""
    before, after = key[: name.start()], key[name.end() :]
    question = _Question(package.naming(name[0]), name[0], explicit=explicit)
    longer = OTHER_PRODUCT.match(key, name.start())
    if longer and longer.end() > name.end():
        return replace(question, naming=Naming.OTHER, subject=longer[0])
    other = OTHER_PRODUCT.search(f"{before} {after}")
    if other and explicit and _CONJUNCTION.search(key):
        return replace(question, shared_with=other[0], comes_first=other.start() > len(before))
    next_word = _WORD.findall(after)[:1]
    is_variant = next_word and next_word[0] in VOCABULARY.package_variants  # "OpenCV Python"
    if next_word and next_word[0] in VOCABULARY.package_parts:
        return replace(question, naming=Naming.WILDCARD)
    if next_word and _unknown_words(next_word[0]) and not is_variant:
        # As in "Kubeflow Pipelines version".
        is_question = package.is_project and not other
        return replace(question, sure=False, explicit=False) if is_question else None
    if not (explicit or is_variant) and _unknown_words(f"{before} {after}"):
        return None  # a sentence that happens to hold a colon
    return question


def _inherited_question(
    package: Package, field: Field, fields: Fields, is_dump: bool
) -> _Question | None:
    """A bare "Version" belongs to whatever it is nested under, and otherwise to the project."""
    dump = fields.dump_at(field.start)
    for parent in field.parents:
        name = package.find_whole(parent)
        if name and not _unknown_words(parent[name.end() :]):
            return _Question(package.naming(name[0]), name[0])
        is_a_name = (dump and parent == dump.owner) or (is_dump and _unknown_words(parent))
        if is_a_name or OTHER_PRODUCT.match(parent):
            return _Question(Naming.OTHER, parent) if package.is_project else None
    name = package.find_whole(field.heading)
    if name and _named_question(package, field.heading, name, explicit=True):
        return _Question(package.naming(name[0]), name[0])
    if not package.is_project or field.key == "installed":
        return None
    if other := OTHER_PRODUCT.fullmatch(" ".join(_unknown_words(field.heading))):
        return _Question(Naming.UNNAMED, other[0], sure=False)
    return _Question(Naming.UNNAMED, sure=not any(map(_unknown_words, field.parents)))


def _answers(
    package: Package, question: _Question, field: Field, sheet: Sheet, fields: Fields
) -> Iterator[Candidate]:
    """The versions in the field's value. Any other real answer makes the fact unsure."""
    if question.shared_with:
        found = _share(package, question, field, sheet)
    else:
        found = _first_version(package, question, field, sheet)
    if found:
        is_in_doubt = _may_be_the_others(package, field, sheet, found)
        alone = bool(question.shared_with)
        for listed in listed_candidates(
            sheet, found.start(), found.span(), field.value[1], alone=alone
        ):
            yield replace(listed, sure=not is_in_doubt)
        return
    words = fields.answer_to(field) if question.explicit and not field.below else ""
    is_about_the_other = question.shared_with and OTHER_PRODUCT.match(words.lower())
    is_impossible = package.shape and _NUMBER.match(words)  # there is no Python 4.8
    if words and not (is_about_the_other or is_impossible):
        yield Candidate(
            field.layout, words[:80], field.value, precision=Precision.WORDS, sure=False
        )


def _may_be_the_others(package: Package, field: Field, sheet: Sheet, found: re.Match[str]) -> bool:
    """Under a key such as "Terraform and provider versions", only a name tells."""
    if owner := word_before(sheet.stated, found.start(), field.value[0]):
        return not package.find_whole(owner) and _SEVERAL.search(field.key) is not None
    names_another = OTHER_PRODUCT.search(field.key) and not package.find_whole(field.key)
    return " and " in field.key and bool(names_another)


def _first_version(
    package: Package, question: _Question, field: Field, sheet: Sheet
) -> re.Match[str] | None:
    text, (start, end) = sheet.stated, field.value
    if not question.explicit or (field.below and field.layout is not Extractor.COMMAND):
        # Nothing says that the value is a version, so it must start with one.
        leading = _LEADING.match(text, start, end)
        start = leading.end() if leading else start
        found = _NUMBER.match(text, start, end)
        if not found and question.explicit:
            found = _OTHER_VALUE_ALONE.match(text, start, end)
        return found if found and package.could_have(found[0]) else None
    for pattern in (_NUMBER, _OTHER_VALUE):
        for found in pattern.finditer(text, start, end):
            if package.could_have(found[0]) and _is_its_own(package, question, text, start, found):
                return found
    return None


def _is_its_own(
    package: Package, question: _Question, text: str, start: int, found: re.Match[str]
) -> bool:
    """Whether the word before this version allows it to be the answer to the question."""
    word = word_before(text, found.start(), start)
    if not word or package.find_whole(word):
        # A bare number or word counts only at the start: further on it may be part of a date.
        return found.re is _NUMBER or not re.search(
            r"\d|.{60}", text[start : found.start()], re.DOTALL
        )
    is_marked = text.endswith(("build ", "version "), start, found.start())
    if not (is_marked or precision_of(found[0]) is Precision.RELEASE) or OTHER_PRODUCT.search(word):
        return False
    # "VS Code version: Code 1.90.2". On a later line, an unknown name is another package's.
    on_first_line = "\n" not in text[start : found.start()].strip().removeprefix("```")
    return question.naming > Naming.UNNAMED and on_first_line


def _share(
    package: Package, question: _Question, field: Field, sheet: Sheet
) -> re.Match[str] | None:
    """Of the unnamed versions under "Python and NumPy versions", the one that is this package's."""
    start, end = field.value
    text = sheet.stated
    asides = [aside.span() for aside in _BRACKETED.finditer(text, start, end)]
    versions = [
        found
        for found in _NUMBER.finditer(text, start, end)
        if not word_before(text, found.start(), start)
        and not any(first < found.start() < last for first, last in asides)
        and package.could_have(found[0])
    ]
    if shape := VOCABULARY.version_shapes.get(question.shared_with):
        versions = [found for found in versions if not re.match(shape, found[0])]
    if len(versions) == 2:
        return versions[0 if question.comes_first else 1]
    can_tell = shape or package.shape or question.comes_first
    return versions[0] if len(versions) == 1 and can_tell else None
