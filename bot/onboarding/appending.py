"""Add a translation to a rules file, and leave all that is in the file as it was written."""

import textwrap

import yaml

from bot.model import Label
from bot.onboarding import imported_file
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import Translation
from bot.onboarding.writing import dump, inline
from bot.rules import RulesFile, compile_rules
from bot.rules.faults import Faults
from bot.rules.loader import check_rules


def appended(text: str, result: Translation) -> str:
    """`text` is a rules file that parses, with `\\n` for its line ends. Raises `Unusable`."""
    if not result.drafts:
        return text
    existing = RulesFile(text, "")
    translated = RulesFile(imported_file.rules_file(result), "")
    if taken := sorted(existing.rules(Faults()).keys() & translated.rules(Faults()).keys()):
        fix = "unless that is from an earlier import, rename it"
        raise Unusable(f"it has a rule called {taken[0]} already; {fix}")
    _note_shared_labels(existing, translated, result)

    text = _with_rules(text.removesuffix("\n") + "\n", result)
    for key, names in imported_file.settings(result).items():
        listed = existing.entries[key].texts() if key in existing.entries else []
        if lacking := [name for name in names if Label(name) not in listed]:
            text = _with_setting(text, key, listed, lacking)
    return text


def _note_shared_labels(existing: RulesFile, translated: RulesFile, result: Translation) -> None:
    _, own = check_rules([existing])  # it may have faults only for want of what it extends
    imported = compile_rules([translated]).rules.values()
    for label in sorted(own.ask_labels):
        if ids := [rule.id for rule in imported if rule.watches(label)]:
            result.differs(
                f"Your rules set {label} when they ask, so these now act on such issues too: "
                f"{', '.join(ids)}. A rule that takes the label off ends the question."
            )


def _entries(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """The nodes of each top-level key and of its value."""
    root = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode) or root.flow_style or root.start_mark.column:
        raise Unusable("it is indented or in braces; start a line with each top-level key")
    return {key.value: (key, value) for key, value in root.value}


def _entry_to_extend(text: str, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    entry = _entries(text).get(key)
    if entry and text.startswith("&", entry[1].start_mark.index):  # an alias has its anchor's mark
        raise Unusable(f"`{key}` has an anchor or is an alias; write it out")
    return entry


def _with_rules(text: str, result: Translation) -> str:
    addition = f"\n{imported_file.introduction(result, 2)}\n{imported_file.entries(result)}"
    if not (entry := _entry_to_extend(text, "rules")):
        return f"{text}rules:{addition}"
    key, rules = entry
    if not rules.value:  # `rules: []`, or nothing after the key
        text = f"{text[: key.start_mark.index]}rules:{text[rules.end_mark.index :]}"
    elif not isinstance(rules, yaml.SequenceNode) or rules.flow_style:
        raise Unusable("write its `rules` as a list, with `- ` before each")
    else:
        addition = textwrap.indent(textwrap.dedent(addition), " " * rules.start_mark.column)
    return _with_lines(text, "rules", addition)


def _with_lines(text: str, key: str, addition: str) -> str:
    """Insert lines at the end of a top-level entry, above the comment of the next."""
    starts = {name: node.start_mark.index for name, (node, _) in _entries(text).items()}
    later = [start for start in starts.values() if start > starts[key]]
    lines = text[: min(later, default=len(text))].splitlines(keepends=True)
    while not lines[-1].strip() or lines[-1].startswith(("#", "...")):
        lines.pop()
    before = "".join(lines)
    return before + addition + text.removeprefix(before)


def _with_setting(text: str, key: str, listed: list[str], lacking: list[str]) -> str:
    whole = dump({key: listed + lacking})
    if not (entry := _entry_to_extend(text, key)):
        return _with_lines(text, next(iter(_entries(text))), whole)
    name, value = entry
    if not (isinstance(value, yaml.SequenceNode) and value.value):
        return text[: name.start_mark.index] + whole.rstrip() + text[value.end_mark.index :]
    if not value.flow_style:
        return _with_lines(text, key, dump(lacking, value.start_mark.column))
    start = value.start_mark.index + len("[")
    return text[:start] + "".join(f"{inline(item)}, " for item in lacking) + text[start:]
