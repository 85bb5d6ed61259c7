"""Tell what a form's fields ask for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.onboarding.forms import Field, Form
from bot.reading.facts.packages import OTHER_PRODUCT
from bot.reading.vocabulary import VOCABULARY

_VERSION = re.compile(
    r"""
    \b (?: versi(?:ons?|ón|one) | versão | wersja | release | commit | build\ number ) \b
    | 版本 | バージョン | 버전 | верси[яию]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ENVIRONMENT = re.compile(
    r"environment|system info|debug info|diagnostic|\bsetup\b|环境", re.IGNORECASE
)
_SYSTEM = re.compile(
    r"\bos\b|operating system|platform|(android|ios|windows|macos) version|操作系统", re.IGNORECASE
)
_STEPS = re.compile(r"reproduc|\brepro\b|what did you do|复现|重现", re.IGNORECASE)
_OWN_WORDS = {
    "adapter",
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
_USUAL -= set(VOCABULARY.package_parts)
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
_SAMPLE_VERSION = re.compile(r"[-*+ ]*+([^:\n]{2,40}:[* `]*+v?\d+\.\d+\.\d+)`?")  # Widget: 1.0.0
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


@dataclass(frozen=True, slots=True)
class VersionField:
    """Where a form asks for the project's version."""

    form: Form
    field: Field
    line: str  # the key of the line that is for it, if the field has one
    rank: int

    @property
    def key(self) -> str:
        """What to tie the fact to; blank if the field holds other things' versions too."""
        is_own_field = self.rank >= _USUAL_WORDS or not has_lines(self.field)
        return re.sub(r" *\(.*\)", "", self.line) or (
            self.field.heading if is_own_field and self.rank != _UNKNOWN_NAME else ""
        )

    @property
    def mark(self) -> str:
        """A text that shows that an issue has this field."""
        heading = self.field.written.partition("\n")[0]
        is_plain = heading and not heading.startswith("<")  # a rule does not see tags
        return heading if is_plain else self.line or self.field.heading

    @property
    def hints(self) -> str:
        """Those on another line are about another product."""
        keys = [key for key in _SUBFIELD.findall(self.field.prefilled) if key.strip() != self.line]
        lines = self.field.hints.splitlines()
        return "\n".join(line for line in lines if not any(f"{key}:" in line for key in keys))

    @property
    def doubt(self) -> str:
        """Why this may not be a field for the project's version, in words for the user."""
        heading = self.field.heading
        if self.rank == _UNKNOWN_NAME:
            return f"“{heading}” may be for another product; if not, give that name with --name"
        if self.rank > _WHOLE_ENVIRONMENT:
            return ""
        if has_lines(self.field):
            return f"no line of “{heading}” names the package; if one does, try again with --name"
        return f"“{heading}” is for the whole environment, and not for the version"

    def filled_with(self, answer: str) -> str:
        line = f"- {self.line}: " if self.line else ""
        return f"{self.field.written}\n\n{line}{answer}".strip()


def version_field(form: Form, names: list[str]) -> VersionField | None:
    """The field for the project's own version; or else the one for the whole environment."""
    found = []
    for field in (field for field in form.fields if field.kind not in ("checkboxes", "upload")):
        line, rank = _version_line(field, names), _rank(field.heading, names)
        is_for_environment = _ENVIRONMENT.search(field.heading)
        if line and (rank or is_for_environment or _VERSION.search(line)):
            rank = max(rank, _OWN_NAME if _rank(line, names) == _OWN_NAME else _OWN_LINE)
        elif is_for_environment and _has_own_row(field, names):
            line, rank = "", max(rank, _OWN_LINE)
        else:
            line, rank = "", rank or (_WHOLE_ENVIRONMENT if is_for_environment else 0)
        found += [VersionField(form, field, line, rank)] if rank else []
    # A dropdown cannot be dodged, and rarely holds the exact version.
    likely = [each for each in found if each.rank >= _OWN_LINE] or found
    return max(likely, key=lambda each: (each.field.kind != "dropdown", each.rank), default=None)


def _rank(heading: str, names: list[str]) -> int:
    """Of "Terraform and provider versions", the likelier half counts."""
    text = heading.lower()
    if "versions" not in text:
        return _rank_of_one(text, names)
    return max(_rank_of_one(f"{half} version", names) for half in re.split(" and | & | / ", text))


def _rank_of_one(text: str, names: list[str]) -> int:
    is_other = re.search(
        f"{VOCABULARY.last_good_fields}|{VOCABULARY.other_version_fields}|^last |channel", text
    )
    if is_other or not _VERSION.search(text):
        return 0
    if _names_project(text, names):
        return _OWN_NAME
    if OTHER_PRODUCT.search(text) or _SYSTEM.search(text):
        return 0
    words = re.findall("[a-zà-ÿ]{2,}", _VERSION.sub("", text))
    # The first word of a name such as terraform-provider-widget is often the host product's.
    later_words = (word for name in names for word in re.findall("[a-z]+", name.lower())[1:])
    return _USUAL_WORDS if _USUAL.union(later_words).issuperset(words) else _UNKNOWN_NAME


def name_in(field: Field, names: list[str]) -> str | None:
    """The name in a heading such as "Widget version", if it is none of these."""
    if _rank(field.heading, names) != _UNKNOWN_NAME:
        return None
    words = re.findall(r"[A-Za-z][\w.-]*\w", _VERSION.sub("", field.heading))
    unknown = [word for word in words if word.lower() not in _USUAL]
    return " ".join(unknown) if 0 < len(unknown) <= 2 else None


def _names_project(text: str, names: list[str]) -> bool:
    letters = re.sub(r"\W|_", "", text.lower())
    singulars = (re.sub(r"\W|_|(?<=\w{4})s$", "", name.lower()) for name in names)
    is_word = any(re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text) for name in names)
    return is_word or any(name in letters for name in singulars if len(name) > 3)


def _version_line(field: Field, names: list[str]) -> str:
    """In a field that is prefilled with lines such as "- OS:", the one for the project."""
    keys = [key.strip() for key in _SUBFIELD.findall(field.prefilled)]
    own = [k for k in keys if _names_project(k, names) or k.lower().startswith("this ")]
    usual = [key for key in keys if _rank(key, names) >= _USUAL_WORDS]
    return next(iter([key for key in own if key in usual] + own + usual), "")


def _has_own_row(field: Field, names: list[str]) -> bool:
    rows = (line for line in field.prefilled.splitlines() if line.startswith("|"))
    return any(_names_project(row, names) for row in rows)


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


def command_in(hints: str) -> str | None:
    found = _COMMAND.search(hints)
    return found and (found[1] or found[2] or found[3]).strip()


def areas(field: Field) -> list[str]:
    """The options of a dropdown that are worth a label each."""
    if field.kind != "dropdown" or _NO_AREA.search(field.heading):
        return []
    options = [o for o in dict.fromkeys(field.options) if not _NO_OPTION.match(o) and "{" not in o]
    return options if len(options) > 1 and all(len(o.split()) <= 6 for o in options) else []


def boilerplate(form: Form) -> Iterator[str]:
    """The sentences, rows and placeholders that stay in an issue unless its writer deletes them."""
    for text in (field.prefilled for field in form.fields):
        for line in (line.strip() for line in text.splitlines()):
            if answer := _SAMPLE_ANSWER.search(line) or _SAMPLE_VERSION.fullmatch(line):
                yield answer[1]
            is_placeholder = re.fullmatch(r"[\[(<][^\[\]<>]{10,}[\])>]", line)
            is_question = re.fullmatch(r"[-*+] .*:.*|(\S+ ){0,2}\S+:.*", line)
            is_structure = is_question or re.match(r"[-*+] \[|<\w|```", line)
            if is_placeholder or (len(line.split()) >= 4 and not is_structure):
                yield line
