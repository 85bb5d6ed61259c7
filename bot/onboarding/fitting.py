"""Write rules that fit a checkout's issue forms and package."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bot.onboarding import form_fields
from bot.onboarding.docs_sites import docs_setting
from bot.onboarding.forms import Field, Form, read_forms
from bot.onboarding.manifests import folder_name, package_names
from bot.onboarding.notes import Notes
from bot.onboarding.waiting_label import DEFAULT, USUAL_WAIT, reminder_wait, waiting_label
from bot.onboarding.writing import (
    Yaml,
    comment,
    distinct,
    dump,
    duration,
    inline,
    literal,
    one_or_many,
    slug,
    without_empty,
)
from bot.replay.review import review
from bot.rules import RulesFile

_MOST_TABLES = 3
_MOST_IGNORED = 40  # lines
_INTRODUCTION = (
    "Followup's rules, fitted to this repository's issue forms. After a change, run `followup "
    "check`, and `followup backtest OWNER/REPO --labels` to see what they would have said."
)


def fit(root: Path, starter: str, given_names: Sequence[str] = ()) -> tuple[str, Notes]:
    """Without any form, it is the starter with the project's names."""
    notes = Notes()
    forms = read_forms(root, notes)
    names = list(given_names) or package_names(root, notes)
    is_name_known = bool(names)
    names = names or _guessed_names(root, forms, notes)
    label = waiting_label(root, notes)
    reminder = reminder_wait(root, label, notes)
    docs = docs_setting(root, notes)
    if not forms:
        notes.guessed.append(
            "that a crash or the label bug marks a bug report, as there is no form"
        )
        text = starter_for(starter, names, label).replace("\nfacts:\n", f"\n{docs}facts:\n", 1)
        return text.replace(f"after: {duration(USUAL_WAIT)}", f"after: {duration(reminder)}"), notes
    fitted = _Fitting(forms, names, is_name_known, label, reminder, notes)
    shared = [_rule_of(starter, name) for name in ("known-answer", "similar-command")]
    return "\n".join([fitted.text(docs), *shared]), notes


def _rule_of(starter: str, rule_id: str) -> str:
    """As it is written there, with its comment."""
    rules = re.split(r"(?<=\n)\n(?=  # )", starter)
    return next(rule for rule in rules if f"  - id: {rule_id}\n" in rule)


def _guessed_names(root: Path, forms: list[Form], notes: Notes) -> list[str]:
    """The folder's name, after the one in a heading such as "Widget version"."""
    names = [folder_name(root)]
    fields = filter(None, (form_fields.version_field(f, names) for f in _bug_forms(forms, names)))
    in_headings = filter(None, (form_fields.name_in(field, names) for field in fields))
    if name := next(in_headings, None):
        notes.guessed.append(f"that the package is called {name}, as in a form; see --name")
        return [name, *names]
    notes.guessed.append(f"that the package is called {names[0]}, like its folder; see --name")
    return names


def starter_for(starter: str, names: list[str], label: str = DEFAULT) -> str:
    listed = ", ".join(map(inline, names))
    return starter.replace(DEFAULT, inline(label)).replace("[my-package]", f"[{listed}]", 1)


def _bug_forms(forms: list[Form], names: list[str]) -> list[Form]:
    if len(forms) == 1:
        return forms
    named = [form for form in forms if form.is_for_bugs]
    return named or [f for f in forms if f.may_be_for_bugs and form_fields.version_field(f, names)]


class _Fitting:
    def __init__(
        self,
        forms: list[Form],
        names: list[str],
        is_name_known: bool,
        label: str,
        reminder: float,
        notes: Notes,
    ) -> None:
        self._forms = forms
        self._names = names
        self._is_name_known = is_name_known
        self._label = label
        self._reminder = reminder
        self._notes = notes
        self._bug_forms = _bug_forms(forms, names)
        found = ((form, form_fields.version_field(form, names)) for form in self._bug_forms)
        self._version_fields = [(form, field) for form, field in found if field]
        notes.found += [f"a form for bugs in {form.file}" for form in self._bug_forms]
        self._head = self._settings()

    def text(self, docs: str) -> str:
        drafts = [*self._asks(), *self._follow_ups(), *self._tables()]
        rules = [comment(why, 2) + dump([rule], 2) for why, rule in drafts if self._works(rule)]
        return f"{self._head}\n{docs}rules:\n" + "\n".join(rules)

    def _works(self, rule: Yaml) -> bool:
        found = review([RulesFile(self._head + dump({"rules": [rule]}), "")])
        if any("set `once`" in warning.message for warning in found.warnings):
            rule["once"] = "thread"  # the form's label only looks like a status
        if faults := found.faults:
            self._notes.unused.append(f"a rule that does not suit these forms: {faults[0].message}")
        return not faults

    def _settings(self) -> str:
        text = comment(_INTRODUCTION) + "version: 1\n\n"
        text += comment("This label comes and goes: taking it off ends a question.")
        text += dump({"status_labels": [self._label]})
        found = (line for form in self._bug_forms for line in form_fields.boilerplate(form))
        if lines := [line for line in dict.fromkeys(found) if len(line) <= 400][:_MOST_IGNORED]:
            text += "\n" + comment("What the templates leave standing in an issue.")
            text += dump({"ignore": lines})
        return f"{text}\nfacts:\n{dump(dict(self._facts()), 2)}"

    def _facts(self) -> Iterator[tuple[str, Yaml]]:
        names, fields = self._names, [field for _, field in self._version_fields]
        headings = []
        for field in fields:
            line = form_fields.version_line(field, names)
            # Under a field with lines to fill in, an answer to another line is no version.
            if line or not form_fields.has_lines(field):
                headings.append(line or field.heading)
                self._notes.guessed.append(f"that “{headings[-1]}” holds the project's version")
        version = {"title": f"{names[0]} version", "version_of": names[:20]}
        usual_help = "The release number, or the commit if you built from source."
        yield "version", version | {"help": usual_help} | _tied(fields, headings)
        systems = list(filter(None, map(form_fields.system_field, self._bug_forms)))
        if systems := [field for field in systems if not form_fields.has_lines(field)]:
            yield "os", _tied(systems, [field.heading for field in systems])
        for name in ("python", "node", "go"):
            found = (form_fields.runtime_field(form, name) for form in self._bug_forms)
            if runtimes := [field for field in found if field and field not in fields]:
                yield name, _tied(runtimes, [field.heading for field in runtimes])
        if steps := list(filter(None, map(form_fields.steps_field, self._bug_forms))):
            headings = [field.heading for field in steps]
            yield "steps", {"title": "Steps to reproduce", "field": _listed(headings)}

    def _asks(self) -> Iterator[tuple[str, Yaml]]:
        if not self._version_fields:
            self._notes.unused.append("no bug form asks for a version, so only /ask does")
            return
        cases = [self._recognised(form, field) for form, field in self._version_fields]
        conditions = distinct([condition for condition, _ in cases])
        field, example = self._version_fields[0][1], cases[0][1]
        line = form_fields.version_line(field, self._names)
        answer = ""
        if line or form_fields.has_lines(field):
            answer = f"- {line or self._names[0]}: "

        def report(version: str) -> Yaml:
            text = f"### {field.heading}\n\n{answer}{version}{example.get('text', '')}"
            return example | {"text": text}

        why, mode = "A bug report whose version is empty, “N/A” or the like.", {}
        if heading := self._heading_without_own_line():
            doubt = f"no line of “{heading}” names {self._names[0]}"
            self._notes.unused.append(f"missing-version, for now: {doubt}; try again with --name")
            why += f" As {doubt}, correct `version_of` before you remove `mode`."
            mode = {"mode": "shadow"}
        is_from_form = conditions[0] if len(conditions) == 1 else {"any": conditions}
        yield (
            why,
            {
                "id": "missing-version",
                **mode,
                "on": "open",
                "when": {"kind": "issue", "state": "open"} | is_from_form,
                "unless": [{"author": ["maintainer", "regular"]}, {"replied": "maintainer"}],
                "then": {"ask": {"for": "version", "also": "os", "label": self._label}},
                "examples": {"fires": [report("N/A")], "quiet": [report("1.2.3")]},
            },
        )

    def _heading_without_own_line(self) -> str | None:
        """If the name is wrong, a version on one of this field's lines would be overlooked."""
        if self._is_name_known:
            return None
        for _, field in self._version_fields:
            if form_fields.has_lines(field) and not form_fields.version_line(field, self._names):
                return field.heading
        return None

    def _recognised(self, form: Form, version: Field) -> tuple[Yaml, Yaml]:
        """The condition that an issue came from this form, and what an example needs for it."""
        others = [other for other in self._forms if other not in self._bug_forms]
        shared = {label.lower() for other in others for label in other.labels}
        own = [label for label in form.labels if label.lower() not in shared and "*" not in label]
        if own:
            label = next((label for label in own if "bug" in label.lower()), own[0])
            return {"label": label}, {"labels": label}
        elsewhere = {field.heading for other in others for field in other.fields}
        heading = next(
            (f.heading for f in (version, *form.fields) if f.heading not in elsewhere),
            version.heading,
        )
        self._notes.guessed.append(f"that the heading “{heading}” marks an issue from {form.file}")
        pattern = rf"^[#* ]+\Q{heading}\E[*: ]*$"
        example = {} if heading == version.heading else {"text": f"\n\n### {heading}\n\nIt fails."}
        return {"regex": pattern, "in": "raw"}, example

    def _follow_ups(self) -> Iterator[tuple[str, Yaml]]:
        yield (
            "A maintainer writes `/ask`, or names the facts: `/ask os, version`.",
            {
                "id": "ask-command",
                "on": "comment",
                "when": {"command": "/ask", "author": "maintainer"},
                "then": {
                    "ask": {"for": '{{ args | default("version, os") }}', "label": self._label}
                },
                "examples": {
                    "fires": [{"text": "/ask", "author": "maintainer"}],
                    "quiet": ["/ask"],
                },
            },
        )
        yield (
            "One reminder, if nobody has written. Removing the label ends the question.",
            {
                "id": "remind",
                "on": {"label": self._label},
                "after": duration(self._reminder),
                "when": {"state": "open", "missing": "version"},
                "unless": [
                    {"author": "maintainer"},
                    {"replied": ["reporter", "maintainer", "bystander"]},
                ],
                "then": {"reply": "@{{ reporter }}, could you add the details asked for above?"},
                "examples": {
                    "fires": ["It fails."],
                    "quiet": [{"text": "It fails.", "replied": "reporter"}],
                },
            },
        )

    def _tables(self) -> Iterator[tuple[str, Yaml]]:
        options: dict[str, list[str]] = {}
        for form in (*self._bug_forms, *self._forms):
            for field in form.fields:
                known = options.get(field.heading, [])
                options[field.heading] = list(dict.fromkeys(known + form_fields.areas(field)))
        worthwhile = [heading for heading in options if options[heading]]
        for number, heading in enumerate(worthwhile[:_MOST_TABLES], 1):
            self._notes.guessed.append(f"a label for each option of “{heading}”, in shadow mode")
            yield _table(heading, options[heading], number)


def _listed(headings: list[str]) -> Any:
    return one_or_many(list(dict.fromkeys(headings))[:20])


def _tied(fields: list[Field], headings: list[str]) -> Yaml:
    """The keys that tie a fact to these fields."""
    command = next(filter(None, map(form_fields.command_in, fields)), None)
    keys = {"help": command and f"Run `{command}`.", "field": _listed(headings)}
    return without_empty(keys)


def _table(heading: str, options: list[str], number: int) -> tuple[str, Yaml]:
    is_within_another = any(
        re.search(rf"(?i)(?<!\w){re.escape(option)}(?!\w)", other)
        for option in options
        for other in options
        if other != option
    )
    test = {"regex": r"(^|, )\Q{{ key }}\E(,|$)"} if is_within_another else {"words": "{{ key }}"}
    rule = {
        "id": slug(heading)[:24].strip("-") or f"area-{number}",
        "mode": "shadow",
        "each": {
            option: literal(re.sub(r" *\(.*\)$|\*", "", option).lower()[:50].strip()) or "other"
            for option in options
        },
        "on": "open",
        "when": test | {"in": {"section": heading}},
        "then": {"label": "{{ value }}"},
        "examples": {
            "fires": [f"### {heading}\n\n{{{{ key }}}}"],
            "quiet": [f"### {heading}\n\n_No response_"],
        },
    }
    return (
        f"Labels for “{heading}”. Put yours on the right, and remove `mode`.",
        rule,
    )
