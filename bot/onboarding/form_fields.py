"""Tell what a form's fields ask for."""

import re
from collections.abc import Iterator

from bot.onboarding.forms import Field, Form
from bot.reading.facts.packages import OTHER_PRODUCT
from bot.reading.vocabulary import VOCABULARY

_VERSION = re.compile(
    r"\b(?:versions?|release|commit|build number)\b|版本|バージョン|версия", re.IGNORECASE
)
_ENVIRONMENT = re.compile(
    r"environment|system info|debug info|diagnostic|\bsetup\b|环境", re.IGNORECASE
)
_SYSTEM = re.compile(
    r"\bos\b|operating system|platform|(android|ios|windows|macos) version|操作系统", re.IGNORECASE
)
_STEPS = re.compile(r"reproduc|\brepro\b|what did you do|复现|重现", re.IGNORECASE)
_OWN_WORDS = {
    "mod",
    "plugin",
    "extension",
    "product",
    "app",
    "usage",
    "software",
    "client",
    "current",
}
_USUAL = {*VOCABULARY.neutral_words, *VOCABULARY.function_words, *_OWN_WORDS}
_COMMAND = re.compile(
    r"""
    ```(?:bash|sh|shell|console)\n (?:\$\ )? ([^`\n]{3,150}) \n```      # alone in a fence
    | `(?:\$\(?\ ?)? ([\w./-]+\ (?!v?\d)[^`\n;$]{1,150}?) \)?`         # `widget info`
    | \b(?i:run|output\ of|via|with|using)\W+                           # run widget --version.
      ([\w.-]+\ (?:--version|-[vV]|version)) (?=["'.)]|$)
    """,
    re.VERBOSE | re.MULTILINE,
)
_SUBFIELD = re.compile(r"(?m)^[\s*+-]*\**([^:\n*`<\[]{2,40}?)\**\s*(?::|\[e\.g)")
_SAMPLE_ANSWER = re.compile(r":[* ]*(\[[^\[\]]{10,}\])$")  # Version: [the output of `widget -v`]
_NO_AREA = re.compile(
    r"version|willing|submit|contribut|agree|confirm|search|^(did|does|are|have|is|would)\b",
    re.IGNORECASE,
)
_NO_OPTION = re.compile(
    r"\W*(?:(?:please )?(?:select|choose)|other|none|n/?a\b|not |unsure|unknown|i don|yes\b|no\b)",
    re.IGNORECASE,
)

# What makes a field the one for the project's version, from the weakest sign to the strongest.
_WHOLE_ENVIRONMENT, _UNKNOWN_NAME, _OWN_LINE, _USUAL_WORDS, _OWN_NAME = range(1, 6)


def version_field(form: Form, names: list[str]) -> Field | None:
    """The field for the project's own version; or else the one for the whole environment."""
    written = [field for field in form.fields if field.kind not in ("checkboxes", "upload")]
    ranked = [(rank, field) for field in written if (rank := _rank(field.heading, names))]
    if any(rank >= _USUAL_WORDS for rank, _ in ranked):
        ranked = [(rank, field) for rank, field in ranked if rank != _UNKNOWN_NAME]
    for field in written:
        if _rank(version_line(field, names) or "", names) == _OWN_NAME:
            ranked.append((_OWN_LINE, field))
        elif _ENVIRONMENT.search(field.heading):
            ranked.append((_WHOLE_ENVIRONMENT, field))
    # A dropdown cannot be dodged, and rarely holds the exact version.
    return max(ranked, key=lambda pair: (pair[1].kind != "dropdown", pair[0]), default=(0, None))[1]


def _rank(heading: str, names: list[str]) -> int:
    text = heading.lower()
    is_other = re.search(
        f"{VOCABULARY.last_good_fields}|{VOCABULARY.other_version_fields}|^last |channel", text
    )
    if is_other or not _VERSION.search(text):
        return 0
    if _names_project(text, names):
        return _OWN_NAME
    if OTHER_PRODUCT.search(text) or _SYSTEM.search(text):
        return 0
    words = re.findall("[a-z]{2,}", _VERSION.sub("", text))
    return _USUAL_WORDS if _USUAL.issuperset(words) else _UNKNOWN_NAME


def name_in(field: Field, names: list[str]) -> str | None:
    """The name in a heading such as "Widget version", if it is none of these."""
    if _rank(field.heading, names) != _UNKNOWN_NAME:
        return None
    words = re.findall(r"[A-Za-z][\w.-]*\w", _VERSION.sub("", field.heading))
    unknown = [word for word in words if word.lower() not in _USUAL]
    return " ".join(unknown) if 0 < len(unknown) <= 2 else None


def _names_project(text: str, names: list[str]) -> bool:
    letters = re.sub(r"\W|_", "", text.lower())
    return any(re.sub(r"\W|_", "", name.lower()) in letters for name in names if len(name) > 2)


def version_line(field: Field, names: list[str]) -> str | None:
    """In a field that is prefilled with lines such as "- OS:", the one for the project."""
    keys = [key.strip() for key in _SUBFIELD.findall(field.prefilled)]
    own = (k for k in keys if _names_project(k, names) or k.lower().startswith("this "))
    return next(own, None) or next((key for key in keys if _rank(key, names) >= _USUAL_WORDS), None)


def has_lines(field: Field) -> bool:
    return _SUBFIELD.search(field.prefilled) is not None


def system_field(form: Form) -> Field | None:
    """Checkboxes are left out: they list the systems that are not ticked too."""
    return next(
        (f for f in form.fields if f.kind != "checkboxes" and _SYSTEM.search(f.heading)), None
    )


def runtime_field(form: Form, name: str) -> Field | None:
    named = re.compile(rf"\b{name}(\.?js)?\b", re.IGNORECASE)
    return next(
        (f for f in form.fields if named.search(f.heading) and _VERSION.search(f.heading)), None
    )


def steps_field(form: Form) -> Field | None:
    return next(
        (f for f in form.fields if f.kind != "checkboxes" and _STEPS.search(f.heading)), None
    )


def command_in(field: Field) -> str | None:
    found = _COMMAND.search(field.hints)
    return found and (found[1] or found[2] or found[3]).strip()


def areas(field: Field) -> list[str]:
    """The options of a dropdown that are worth a label each."""
    if field.kind != "dropdown" or _NO_AREA.search(field.heading):
        return []
    options = [o for o in dict.fromkeys(field.options) if not _NO_OPTION.match(o) and "{" not in o]
    return options if len(options) > 1 and all(len(o.split()) <= 6 for o in options) else []


def boilerplate(form: Form) -> Iterator[str]:
    """The sentences, rows and placeholders that stay in an issue unless its writer deletes them."""
    for text in (form.preamble, *(field.prefilled for field in form.fields)):
        for line in (line.strip() for line in text.splitlines()):
            if answer := _SAMPLE_ANSWER.search(line):
                yield answer[1]
            is_placeholder = re.fullmatch(r"[\[(<][^\[\]<>]{10,}[\])>]", line)
            is_question = re.fullmatch(r"[-*+] .*:.*|(\S+ ){0,2}\S+:.*", line)
            is_structure = is_question or re.match(r"[-*+] \[|<\w|```", line)
            if is_placeholder or (len(line.split()) >= 4 and not is_structure):
                yield line
