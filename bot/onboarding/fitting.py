"""Fit the starter to a checkout's issue forms and package."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bot.onboarding import form_fields
from bot.onboarding.docs_sites import docs_setting
from bot.onboarding.dropdown_tables import label_tables
from bot.onboarding.form_fields import VersionField
from bot.onboarding.forms import Field, Form, read_forms
from bot.onboarding.manifests import folder_name, package_names
from bot.onboarding.notes import Notes
from bot.onboarding.starter import Starter
from bot.onboarding.waiting_label import USUAL_WAIT, reminder_wait, waiting_label
from bot.onboarding.writing import (
    Yaml,
    comment,
    distinct,
    dump,
    duration,
    one_or_many,
    without_empty,
)
from bot.replay.review import review
from bot.rules import RulesFile

_ASK = "bug-without-version"
_MOST_IGNORED = 40  # lines
_MOST_LISTED = 20  # names or headings of a fact


def fit(
    root: Path, text: str, given_names: Sequence[str] = (), label: str = ""
) -> tuple[str, Notes]:
    notes = Notes()
    forms = read_forms(root, notes)
    names = list(given_names) or package_names(root, notes) or _guessed_names(root, forms, notes)
    names = names[:_MOST_LISTED]
    starter = Starter(text, names, label or waiting_label(root, notes))
    if label and (wait := reminder_wait(root, label, notes)) != USUAL_WAIT:
        starter.set(("rules", "remind", "after"), duration(wait))
    bug_forms = _bug_forms(forms, names)
    notes.found += [f"a form for bugs in {form.file}" for form in bug_forms]
    versions = list(filter(None, (form_fields.version_field(form, names) for form in bug_forms)))
    if settings := docs_setting(root, notes) + _ignore_setting(bug_forms):
        starter.add_before(("facts",), settings)
    starter.set(("facts",), dict(_facts(bug_forms, versions, names, notes)))
    if versions:
        others = [form for form in forms if form not in bug_forms]
        _fit_the_question(starter, versions, others, notes)
    else:
        notes.advice.append(
            f"no bug form has a field for the version, so leave {_ASK} in shadow mode"
        )
        starter.keep_in_shadow(_ASK, "No bug form with a field for the version was found.")
    return starter.text + label_tables([*bug_forms, *forms], notes), notes


def _guessed_names(root: Path, forms: list[Form], notes: Notes) -> list[str]:
    """The folder's name, after the one in a heading such as "Widget version"."""
    names = [folder_name(root)]
    found = filter(None, (form_fields.version_field(f, names) for f in _bug_forms(forms, names)))
    in_headings = filter(None, (form_fields.name_in(each.field, names) for each in found))
    if name := next(in_headings, None):
        both = f"{name}, as in a form, or {names[0]}, like its folder"
        notes.guessed.append(f"that the package is called {both}; see --name")
        return [name, *names]
    notes.guessed.append(f"that the package is called {names[0]}, like its folder; see --name")
    return names


def _bug_forms(forms: list[Form], names: list[str]) -> list[Form]:
    """Those that are named so, and their translations. Else any that asks for the version."""
    if len(forms) == 1:
        return forms
    named = [form for form in forms if form.is_for_bugs]
    asking = [f for f in forms if f.may_be_for_bugs and form_fields.version_field(f, names)]
    translations = [f for f in asking if f not in named and any(map(f.is_translation_of, named))]
    return named + translations if named else asking


def _ignore_setting(bug_forms: list[Form]) -> str:
    found = dict.fromkeys(line for form in bug_forms for line in form_fields.boilerplate(form))
    if not (lines := [line for line in found if len(line) <= 400][:_MOST_IGNORED]):
        return ""
    return (
        comment("What the templates leave standing in an issue.") + dump({"ignore": lines}) + "\n"
    )


def _facts(
    bug_forms: list[Form], versions: list[VersionField], names: list[str], notes: Notes
) -> Iterator[tuple[str, Yaml]]:
    keys = list(dict.fromkeys(filter(None, (each.key for each in versions))))
    notes.guessed += [f"that “{key}” holds the project's version" for key in keys]
    usual_help = "The release number, or the commit if you built from source."
    version = {"title": f"{names[0]} version", "version_of": names, "help": usual_help}
    yield "version", version | _tied([each.hints for each in versions], keys)
    systems = filter(None, map(form_fields.system_field, bug_forms))
    fields = {"os": [field for field in systems if not form_fields.has_lines(field)]}
    taken = [each.field for each in versions]
    for name in ("python", "node", "go"):
        found = (form_fields.runtime_field(form, name) for form in bug_forms)
        fields[name] = [field for field in found if field and field not in taken]
    for name, tied in fields.items():
        if tied:
            yield name, _tied([field.hints for field in tied], _headings(tied))
    if steps := list(filter(None, map(form_fields.steps_field, bug_forms))):
        notes.found.append("a field for the steps to reproduce, which `/ask steps` asks for")
        yield "steps", {"title": "Steps to reproduce", "field": _listed(_headings(steps))}


def _headings(fields: list[Field]) -> list[str]:
    return [field.heading for field in fields]


def _listed(headings: list[str]) -> Any:
    return one_or_many(list(dict.fromkeys(headings))[:_MOST_LISTED])


def _tied(hints: list[str], headings: list[str]) -> Yaml:
    """The keys that tie a fact to its fields."""
    command = next(filter(None, map(form_fields.command_in, hints)), None)
    return without_empty({"help": command and f"Run `{command}`.", "field": _listed(headings)})


def _fit_the_question(
    starter: Starter, versions: list[VersionField], others: list[Form], notes: Notes
) -> None:
    """Where only some forms are understood, it asks about those."""
    clear = [each for each in versions if not each.doubt]
    for each in versions if clear else ():
        if each.doubt:
            notes.unused.append(f"{each.form.file}, for questions: {each.doubt}")
    conditions = [_is_from(each, others) for each in clear or versions]
    starter.set(("conditions", "bug-form"), one_or_many(distinct(conditions)))
    first = (clear or versions)[0]
    signs = _signs(first.form, others)
    example = {
        "text": first.filled_with("N/A"),
        "labels": signs.get("label"),
        "type": signs.get("type"),
    }
    starter.set(("rules", _ASK, "examples"), {"fires": without_empty(example)})
    doubt = first.doubt
    if review([RulesFile(starter.text, "")]).faults:
        starter.set(("rules", _ASK, "examples"), {"quiet": "Thanks!"})
        doubt = doubt or f"an empty “{first.key or first.field.heading}” is not seen as empty"
    if doubt:
        notes.advice.append(f"leave {_ASK} in shadow mode, because {doubt}")
        starter.keep_in_shadow(_ASK, f"Check `facts` before you remove this: {doubt}.")


def _signs(form: Form, others: list[Form]) -> Yaml:
    """A label and a type that no other form sets."""
    shared = {label.lower() for other in others for label in other.labels}
    own = [name for name in form.labels if name.lower() not in shared and "*" not in name]
    label = next((name for name in own if "bug" in name.lower()), own[0] if own else None)
    is_own_type = all(other.issue_type.lower() != form.issue_type.lower() for other in others)
    return without_empty({"label": label, "type": is_own_type and form.issue_type})


def _is_from(version: VersionField, others: list[Form]) -> Yaml:
    """The condition that an issue came from this form: its field, and what only it sets."""
    signs = _signs(version.form, others)
    either = {"any": [{key: name} for key, name in signs.items()]} if len(signs) > 1 else signs
    condition = either | {"contains": version.mark}
    elsewhere = {field.written for other in others for field in other.fields}
    if not signs and version.mark in elsewhere:
        telling = (
            f.written for f in version.form.fields if f.written and f.written not in elsewhere
        )
        condition |= {"all": {"contains": next(telling, version.mark)}}
    return condition
