"""A table of labels for each of a form's dropdowns."""

import re
from collections import defaultdict

from bot.onboarding import form_fields
from bot.onboarding.forms import Form
from bot.onboarding.notes import Notes
from bot.onboarding.writing import Yaml, comment, dump, literal, slug

MOST_OPTIONS = 500

_MOST_TABLES = 3


def label_tables(forms: list[Form], notes: Notes) -> str:
    """Rules in shadow mode, to be appended to the starter's."""
    options: dict[str, dict[str, None]] = defaultdict(dict)
    for field in (field for form in forms for field in form.fields):
        options[field.heading] |= dict.fromkeys(form_fields.areas(field))
    for heading in [heading for heading in options if len(options[heading]) > MOST_OPTIONS]:
        notes.unused.append(f"“{heading}” has over {MOST_OPTIONS} options, so it gets no labels")
        del options[heading]
    text, ids = "", set[str]()
    for heading in [heading for heading in options if options[heading]][:_MOST_TABLES]:
        name = slug(heading)[:24].strip("-")
        name = name if name and name not in ids else f"area-{len(ids) + 1}"
        ids.add(name)
        notes.guessed.append(f"a label for each option of “{heading}”, in shadow mode")
        why = f"Labels for “{heading}”. Put yours on the right, and remove `mode`."
        text += f"\n{comment(why, 2)}{dump([_table(name, heading, list(options[heading]))], 2)}"
    return text


def _table(name: str, heading: str, options: list[str]) -> Yaml:
    # The pattern is for a whole option, among others that are separated by commas.
    is_nested = _is_any_within_another(options)
    test = {"regex": r"(^|, )\Q{{ key }}\E(,|$)"} if is_nested else {"words": "{{ key }}"}
    return {
        "id": name,
        "mode": "shadow",
        "each": {option: _label_for(option) for option in options},
        "on": "open",
        "when": test | {"in": {"section": heading}},
        "then": {"label": "{{ value }}"},
        "examples": {"fires": f"### {heading}\n\n{{{{ key }}}}"},
    }


def _label_for(option: str) -> str:
    return literal(re.sub(r" *\(.*\)$|\*", "", option).lower()[:50].strip()) or "other"


def _is_any_within_another(options: list[str]) -> bool:
    """As "Studio" is in "Studio Code"."""
    wholes = {tuple(re.findall(r"\w+|\S", option.lower())[:20]) for option in options}
    return any(
        words[start:end] in wholes
        for words in wholes
        for start in range(len(words))
        for end in range(start + 1, len(words) + (start > 0))
    )
