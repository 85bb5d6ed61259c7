"""Versions next to a package's name: in package lists, in paths and in sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.reading.facts.candidates import (
    MAX_MENTIONS,
    Candidate,
    Extractor,
    Naming,
    Role,
)
from bot.reading.facts.packages import OTHER_PRODUCT, Package
from bot.reading.facts.sheet import Sheet
from bot.reading.facts.version_context import REACH, listed_candidates
from bot.reading.facts.version_syntax import (
    BUILD,
    CHANNEL,
    COMMIT,
    DISTINCT_CHANNEL,
    MAJOR,
    RELEASE,
)
from bot.reading.vocabulary import VOCABULARY, any_of

_PLATFORM = any_of([*VOCABULARY.download_words, *VOCABULARY.architectures])

# The patterns in this group match what follows a package's name.
_IN_LIST = re.compile(
    rf"""
    (?:\[[\w,-]+\])?                                                   # extras
    (?: ["']?\ ?(?::|={{1,3}})\ ?(?:\{{\ ?version\ ?=\ ?)?["']?[~^]?   # a==1.2, "a": "^1.2"
      | @[~^]? | [-_/]                                                 # a@1.2, a-1.2.whl, a/1.2/
      | (?:[-_.]{_PLATFORM}){{1,4}}[-_] | :[a-z]+-                     # a-linux-1.2, a:dev-1.2
      | (?:[-.][\w.-]+)?:[\w.-]+:                                      # group:artifact:1.2
      | </artifactid>\s*<version>                                      # Maven
      | (?P<requirement>\ ?[<>~!]=?\ ?)                                # a>=1.2
    )
    v? (?P<value> {RELEASE} | {BUILD} | (?<=@)(?:{MAJOR}|{COMMIT}|{CHANNEL}) | (?<=\w:){CHANNEL} )
    """,
    re.VERBOSE,
)
_IN_SENTENCE = re.compile(
    rf"""
    (?![-_](?!version|release|v\d)[a-z])                               # not "a-core 1.2"
    (?: [\ \t`*_'"|\[\]\0:,(=™®-]++ | \.(?=appimage) | (?<=-)>
      | {any_of(VOCABULARY.linking_words)} (?![a-z]) (?:[\ *]{{0,3}}\([^()\d]{{1,100}}+\))?
      | [\w/-]{{1,60}}@ (?=\d)                                         # nightly@2024.04.02
    ){{0,20}}?
    (?:v\.?)? (?<![a-z]_)
    (?P<value> {RELEASE} | (?<![a-z0-9_-]) (?: {COMMIT} | {BUILD} | {DISTINCT_CHANNEL}(?!@\d) ) )
    """,
    re.VERBOSE,
)
_MAJOR_ALONE = re.compile(
    rf"""
    (?: \ | (?P<marked> \ ?v | \ version\ | (?:[-\ ]release|(?<=release))[\ _] ) )
    (?P<value>{MAJOR})
    (?P<counted> \ (?:of|[a-z]+[^\Wsi]s)\b )?                          # a count
    """,
    re.VERBOSE,
)
_VERB = re.compile(r" (?:fails|crashes|hangs|works|breaks|throws|has|was|does|gives)")
# A longer name, or a code name, in the text as it was written: "Widget Studio 4.3".
_LONGER_NAME = re.compile(
    rf"(?P<more>(?:\ ['\"]?[A-Z][\w'\"]*+){{1,3}}) \ \(?v?(?P<value>{RELEASE})", re.VERBOSE
)
_SIBLING = re.compile(
    rf"(?P<rest>[-_][a-z][\w-]{{0,40}}?)[\ @=:]{{1,3}}v?(?P<value>{RELEASE})", re.VERBOSE
)
# This one matches what comes before the name: "version 1.3 of", "the nightly".
_BEFORE_NAME = re.compile(
    rf"""
    (?P<value> {RELEASE} | {DISTINCT_CHANNEL} | {COMMIT} )
    `? (?: (?:\ (?:version|release|branch|build))? \ of (?:\ the)? | (?<=[a-z]) | \ ?版本的? ) \ ?$
    """,
    re.VERBOSE,
)


def from_names(package: Package, sheet: Sheet) -> Iterator[Candidate]:
    """Versions that stand next to the package's name."""
    text = sheet.lower
    for name in package.find_all(text, MAX_MENTIONS):
        for candidate in _next_to_name(sheet, name):
            if candidate.naming is Naming.OTHER:
                yield candidate
            elif package.could_have(candidate.value):
                yield replace(candidate, subject=name[0], naming=package.naming(name[0]))


def _next_to_name(sheet: Sheet, name: re.Match[str]) -> Iterator[Candidate]:
    text, (start, end) = sheet.lower, name.span()
    limit, in_code = end + REACH, sheet.is_code(start)
    in_path = text[start - 1 : start] in ("/", "\\")
    is_whole_word = not text[end : end + 1].isalpha()
    if found := _IN_LIST.match(text, end, limit) or _IN_SENTENCE.match(text, end, limit):
        extractor = Extractor.PACKAGE_LIST if in_code or found.re is _IN_LIST else Extractor.PROSE
        if in_path and text[found.end() : found.end() + 1] in ("/", "\\", "-", "."):
            extractor = Extractor.PATH
        is_requirement = found.re is _IN_LIST and found["requirement"]
        for candidate in listed_candidates(sheet, start, found.span("value"), limit):
            role = Role.MENTIONED if is_requirement else candidate.role
            yield replace(candidate, extractor=extractor, role=role)
    elif found := _MAJOR_ALONE.match(text, end, limit):
        is_count = found["counted"] and not _VERB.fullmatch(found["counted"])
        if found["marked"] or not (in_code or is_count):
            yield from listed_candidates(sheet, start, found.span("value"), limit)
    elif found := _SIBLING.match(text, end, limit):
        span, subject = (start, found.end()), name[0] + found["rest"]
        yield Candidate(
            Extractor.PACKAGE_LIST, found["value"], span, subject=subject, naming=Naming.OTHER
        )
    elif found := _LONGER_NAME.match(sheet.text, end, limit):
        if not OTHER_PRODUCT.search(found["more"].lower()):
            for candidate in listed_candidates(sheet, start, found.span("value"), limit):
                yield replace(candidate, extractor=Extractor.LOG, sure=False)
    elif is_whole_word and (found := _BEFORE_NAME.search(text, max(0, start - 70), start)):
        for candidate in listed_candidates(sheet, found.start(), found.span("value"), start):
            yield replace(candidate, span=(found.start(), end))
