"""Extractors for the writer's operating system."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bot.reading.facts.candidates import MAX_MENTIONS, Candidate, Extractor, Precision
from bot.reading.facts.fields import Field, Fields
from bot.reading.facts.roles import emphasis_at, role_at
from bot.reading.facts.sheet import Sheet
from bot.reading.vocabulary import VOCABULARY, any_of

_SYSTEMS = VOCABULARY.systems
_SYSTEM = re.compile(
    rf"""
    {any_of(f"({spellings})" for _, _, spellings in _SYSTEMS)}
    (?: [\ _-]?v? (?P<release> (?!32|64|86) \d{{1,4}} (?:\.\d{{1,5}}){{0,2}} (?!\d) ) )?
    (?:32|64)? (?![a-z]{{3}}|[a-wyz])
    """,
    re.VERBOSE,
)
_SYSTEM_START = re.compile(
    rf"(?<![a-z0-9])(?=[^\W\d_]{{2}})(?={any_of(s for _, _, s in _SYSTEMS)})"
)
_SYSTEM_FIELD = re.compile(VOCABULARY.system_fields)
_PLATFORM_FIELD = re.compile(VOCABULARY.platform_fields)
_ARCHITECTURE = any_of(VOCABULARY.architectures)
_TRIPLE_START = re.compile(rf"{_ARCHITECTURE}-(?:unknown-|pc-|apple-|redhat-|alpine-)$")
_TRIPLE_END = re.compile(rf"[ /_-]{_ARCHITECTURE}\b")
_KEY_BEFORE = re.compile(
    r"\b(?:(?:os|system|platform|goos|under) *+'? ?[:=][ ,'\"]*+|platform |os {2,})$"
)
_BANNER_BEFORE = re.compile(r"(?:\] on|go version|, on|microsoft|;) $|mozilla/5\.0 \($")
_UNAME = re.compile(r"(?:linux|darwin) [\w.-]+ \d+\.\d+\.\d")
_NAME_BEFORE = re.compile(r"[\\._@=-]$|(?:^|\s)\S*/\S*/$|(?:^|\s)[.~]?/$")
_NAME_GOES_ON = re.compile(r"[\\_@]|\((?!\d)|\.\w|::|/\S*[/.]\w|-(?:gnu|x|amd|arm|aarch|cpu|gpu)")
# "windows" in lower case can also be the plural of window.
_WINDOWS_BEFORE = re.compile(
    r"(?:\b(?:on|under|for|in|my|use|using|runs?|with|ms|microsoft|and|or)|[,:/]) $|^$|[^\0-\x7f]$"
)
_WINDOWS_AFTER = re.compile(r" (?:laptop|machine|pc|box|instance|system|user|build)")
_PANES_AFTER = re.compile(r" (?:of|size|with size|are|that|which)\b")
_SENTENCE = re.compile(r"[:=(]|^(?:it|i|the|this|when|latest)\b", re.IGNORECASE)
_PATHS = {family: re.compile(path) for family, path in VOCABULARY.system_paths.items()}
_HOSTED = re.compile(any_of(VOCABULARY.hosted_notebooks) + r"\b")
_HOSTED_BEFORE = re.compile(
    r"(?:^\W*|\b(?:on|in|using|use|with|from) (?:an? |the |my )?|: )(?:google |aws )?$"
)


def is_system_field(field: Field) -> bool:
    return bool(_SYSTEM_FIELD.search(field.key) or _PLATFORM_FIELD.search(field.key))


def extract_systems(sheet: Sheet, fields: Fields, declared: Sequence[Field]) -> Iterator[Candidate]:
    for field in fields.all:
        asks_for_it = field in declared or _SYSTEM_FIELD.search(field.key) is not None
        if asks_for_it or is_system_field(field):
            yield from _from_field(sheet, fields, field, asks_for_it)
    for found in islice(_named(sheet.lower, 0, len(sheet.lower)), MAX_MENTIONS):
        if extractor := _place(sheet, found):
            yield _candidate(extractor, sheet, found)
    for family, path in _PATHS.items():
        if in_path := path.search(sheet.stated):
            yield Candidate(
                Extractor.PATH, family, in_path.span(), precision=Precision.BUILD, family=family
            )
    for hosted in sheet.mentions(_HOSTED):
        line_start, _ = sheet.line_around(hosted.start())
        if _HOSTED_BEFORE.search(sheet.lower[line_start : hosted.start()]):
            role = role_at(sheet, *hosted.span())
            yield Candidate(
                Extractor.PROSE,
                hosted[0].title(),
                hosted.span(),
                role,
                precision=Precision.WORDS,
                family="Linux",
            )


def _named(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    for word in islice(_SYSTEM_START.finditer(text, start, end), 10 * MAX_MENTIONS):
        if found := _SYSTEM.match(text, word.start()):
            yield found


def _candidate(extractor: Extractor, sheet: Sheet, found: re.Match[str]) -> Candidate:
    name, family, _ = next(
        system for system, text in zip(_SYSTEMS, found.groups(), strict=False) if text
    )
    # The numbers in "Darwin 23", "linux2", "Debian 12.2.0-14" and "iPhone 15" are no releases.
    following = found.string[found.end() : found.end() + 2]
    has_revision = family == "Linux" and re.match(r"-\d", following)
    is_foreign = (
        found[0].startswith(("darwin", "iphone", "ipad ", "linux2", "linux3")) or has_revision
    )
    release = "" if is_foreign else found["release"] or ""
    precision = Precision.RELEASE if release else Precision.SERIES
    # "Linux" says less than "Ubuntu" does, and a log less than the writer does.
    if name == "Linux" or extractor in (Extractor.LOG, Extractor.PLATFORM_TRIPLE):
        precision = Precision.BUILD
    return Candidate(
        extractor,
        f"{name} {release}".strip(),
        found.span(),
        role_at(sheet, *found.span()),
        precision=precision,
        emphasis=emphasis_at(sheet, found.start()),
        family=family,
    )


def _from_field(
    sheet: Sheet, fields: Fields, field: Field, asks_for_it: bool
) -> Iterator[Candidate]:
    text, (start, end) = sheet.stated, field.value
    if field.layout is not Extractor.FORM_FIELD:
        end = min(end, start + 120)
    elif not asks_for_it and text[start:end].strip().count("\n") and "[x]" not in text[start:end]:
        return  # a whole "Environment" section: its own lines are fields
    if any(re.search(r"\bsdks?\b", parent) for parent in field.parents):
        return  # the platforms that an SDK can build for
    named = [
        found
        for found in _named(text, start, end)
        if not _is_in_path(text, found) or found.start() < start + 40
    ]
    if named and (
        asks_for_it or len(text[start : named[0].start()].strip()) < 12 or "[x]" in text[start:end]
    ):
        for found in named:
            yield replace(_candidate(field.layout, sheet, found), span=(field.start, found.end()))
    elif asks_for_it and not field.below and (words := fields.answer_to(field)):
        is_name = len(words.split()) <= 4 and not _SENTENCE.search(words)
        yield Candidate(
            field.layout, words[:80], (field.start, end), precision=Precision.WORDS, sure=is_name
        )


def _is_in_path(text: str, found: re.Match[str]) -> bool:
    before = text[max(0, found.start() - 40) : found.start()]
    return bool(_NAME_BEFORE.search(before) or _NAME_GOES_ON.match(text, found.end()))


def _place(sheet: Sheet, found: re.Match[str]) -> Extractor | None:
    """How this mention of a system counts, if it does."""
    text, (start, end) = sheet.lower, found.span()
    before = text[max(0, start - 30) : start]
    if _TRIPLE_START.search(before) or _TRIPLE_END.match(text, end):
        return Extractor.PLATFORM_TRIPLE
    if not (sheet.is_code(start) or _is_in_path(text, found)):
        if sheet.text[start:end] != "windows" or _WINDOWS_AFTER.match(text, end):
            return Extractor.PROSE
        is_system = _WINDOWS_BEFORE.search(before) and not _PANES_AFTER.match(text, end)
        return Extractor.PROSE if is_system else None
    # Code names systems for many reasons, so there it takes a release or a key.
    is_host_name = "-" in found[0] and "." not in found[0]
    has_release = found["release"] and not (is_host_name or before.endswith(("/", "\\", "_")))
    is_announced = (
        _KEY_BEFORE.search(before) or _BANNER_BEFORE.search(before) or _UNAME.match(text, start)
    )
    is_key = text.startswith(": ", end) and text[end + 2 : end + 3].isdigit()  # "macOS: 14.5"
    return Extractor.LOG if has_release or is_announced or is_key else None
