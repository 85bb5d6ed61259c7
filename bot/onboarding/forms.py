"""Read a checkout's issue forms and Markdown templates."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bot.onboarding import foreign_yaml
from bot.onboarding.foreign_yaml import Unusable, as_list, as_mapping, as_names, as_text
from bot.onboarding.notes import Notes
from bot.reading.document import Document, normalise

_TYPES = ("input", "textarea", "dropdown", "checkboxes", "markdown", "upload")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_COMMENT = re.compile(r"<!--(.*?)--!?>", re.DOTALL)
_ABOUT_BUGS = re.compile(
    r"""
    (?<![a-z])bug | regression | crash | defect | erro | problem | fehler | bogue | fallo | błąd
    | ошибк | баг | 错误 | 錯誤 | 缺陷 | 故障 | 问题[报反] | バグ | 不具合 | 버그 | 🐛 | 🐞
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ABOUT_OTHERS = re.compile(
    r"""
    feature | enhancement | question | propos | \bdoc | idea | translat | pregunta | suge[rs]
    | vorschlag | frage | предлож | вопрос | 功能 | 需求 | 建议 | 提问 | 機能 | 質問 | 기능 | 질문
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LANGUAGE = re.compile(r"[._-][a-z]{2}(?:[_-][a-z]{2,4})?$", re.IGNORECASE)  # bug.zh-CN.yml


@dataclass(frozen=True, slots=True)
class Field:
    heading: str
    kind: str = "textarea"
    hints: str = ""  # what the writer is told, which does not end up in the issue as their text
    prefilled: str = ""
    options: tuple[str, ...] = ()
    written: str = ""  # its heading as it stands in an issue; blank for the text above the first


@dataclass(frozen=True, slots=True)
class Form:
    file: str
    name: str = ""
    labels: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    issue_type: str = ""  # that it sets

    @property
    def _names(self) -> str:
        return f"{self.name} {Path(self.file).stem.replace('_', ' ')}"

    @property
    def may_be_for_bugs(self) -> bool:
        return not _ABOUT_OTHERS.search(self._names)

    @property
    def is_for_bugs(self) -> bool:
        if _ABOUT_BUGS.search(self._names):
            return not _ABOUT_OTHERS.match(self.name.lstrip("[ "))
        return self.may_be_for_bugs and bool(
            _ABOUT_BUGS.search(" ".join([*self.labels, self.issue_type]))
        )

    def is_translation_of(self, other: "Form") -> bool:
        stems = {_LANGUAGE.sub("", Path(form.file).stem) for form in (self, other)}
        return len(stems) == 1 or (not self.name.isascii() and self.labels == other.labels)


def read_forms(root: Path, notes: Notes) -> list[Form]:
    paths = [
        path
        for folder in (root / ".github", root, root / "docs")
        for entry in sorted(folder.glob("*"))
        if entry.stem.lower() == "issue_template"
        for path in (sorted(entry.glob("*")) if entry.is_dir() else [entry])
    ]
    forms = []
    for path in paths:
        file, suffix = path.relative_to(root).as_posix(), path.suffix.lower()
        try:
            if suffix == ".md":
                forms.append(_template(file, foreign_yaml.read_bytes(path), notes))
            elif suffix in (".yml", ".yaml") and path.stem.lower() != "config":
                forms.append(_form(file, foreign_yaml.load(path), notes))
        except Unusable as error:
            notes.unused.append(f"{file}: {error}")
    return forms


def _form(file: str, form: dict[str, Any], notes: Notes) -> Form:
    if not (items := as_list(form.get("body"))):
        raise Unusable("it has no `body`")
    fields = []
    for number, item in enumerate(map(as_mapping, items), 1):
        kind, attributes = as_text(item.get("type")), as_mapping(item.get("attributes"))
        heading = " ".join(unicodedata.normalize("NFC", as_text(attributes.get("label"))).split())
        if kind not in _TYPES:
            notes.unused.append(f"{file}: field {number} has the unknown type {kind!r}")
        elif heading and kind != "markdown":
            hints = "\n".join(
                as_text(attributes.get(key)) for key in ("description", "placeholder")
            )
            options = [
                as_text(as_mapping(o).get("label", o)) for o in as_list(attributes.get("options"))
            ]
            prefilled = as_text(attributes.get("value"))
            listed = tuple(filter(None, options))
            fields.append(Field(heading, kind, hints, prefilled, listed, f"### {heading}"))
    name = f"{as_text(form.get('name'))} {as_text(form.get('type'))}".strip()
    return Form(file, name, as_names(form.get("labels")), fields, as_text(form.get("type")))


def _template(file: str, content: bytes, notes: Notes) -> Form:
    text = normalise(content.decode(json.detect_encoding(content), errors="replace"))
    head: dict[str, Any] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        try:
            head = foreign_yaml.parse(front[1])
        except Unusable as error:
            notes.unused.append(f"{file}: its front matter, {error}")
    sections = Document(text, opening=True).sections
    starts = [*(section.heading_start for section in sections), len(text)]
    fields = [_field_of_template("", "", text[: starts[0]])]
    for section, end in zip(sections, starts[1:], strict=True):
        heading = _COMMENT.sub("", section.heading).strip(" #*")
        written = text[section.heading_start : section.start].partition("<!--")[0].strip()
        fields.append(_field_of_template(heading, written, text[section.start : end]))
    name = as_text(head.get("name")) or ("bug" if "issue_template." in file.lower() else "")
    return Form(file, name, as_names(head.get("labels")), fields, as_text(head.get("type")))


def _field_of_template(heading: str, written: str, under: str) -> Field:
    return Field(heading, "textarea", under, _COMMENT.sub("", under).strip(), written=written)
