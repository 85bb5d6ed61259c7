"""Add a translation to a rules file, and leave all that is in the file as it was written."""

import textwrap

import yaml

from bot.model import Label
from bot.onboarding import imported_file
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import Translation
from bot.onboarding.writing import dump
from bot.rules import RulesError, RulesFile, compile_rules
from bot.rules.faults import Faults


def appended(text: str, result: Translation) -> str:
    """`text` is a rules file that parses, with `\\n` for its line ends. Raises `Unusable`."""
    if not result.drafts:
        return text
    existing = RulesFile(text, "")
    translated = RulesFile(imported_file.rules_file(result), "")
    if taken := sorted(existing.rules(Faults()).keys() & translated.rules(Faults()).keys()):
        raise Unusable(f"it has a rule called {taken[0]} already; was this imported before?")

    faults_before = _faults(text)
    text = _with_rules(text.removesuffix("\n") + "\n", result)
    for key, names in imported_file.settings(result).items():
        listed = existing.entries[key].texts() if key in existing.entries else []
        if lacking := [name for name in names if Label(name) not in listed]:
            text = _with_setting(text, key, listed, lacking)
    # An anchor on a setting that was rewritten, for example, would be missing now.
    if new_faults := _faults(text) - faults_before:
        raise Unusable(f"the result would not load ({min(new_faults)})")
    return text


def _entries(text: str) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """The nodes of each top-level key and of its value."""
    root = yaml.compose(text, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode) or root.flow_style:
        raise Unusable("it is written in braces; put each top-level key on a line of its own")
    return {key.value: (key, value) for key, value in root.value}


def _with_rules(text: str, result: Translation) -> str:
    addition = f"\n{imported_file.introduction(result, 2)}\n{imported_file.entries(result)}"
    if not (entry := _entries(text).get("rules")):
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
    if not (entry := _entries(text).get(key)):
        return _with_lines(text, next(iter(_entries(text))), whole)
    name, value = entry
    if isinstance(value, yaml.SequenceNode) and not value.flow_style:
        return _with_lines(text, key, dump(lacking, value.start_mark.column))
    return text[: name.start_mark.index] + whole.rstrip() + text[value.end_mark.index :]


def _faults(text: str) -> set[str]:
    """Their messages. A file that extends another may have some only for want of its parent."""
    try:
        compile_rules([RulesFile(text, "")])
    except RulesError as error:
        return {fault.message for fault in error.faults}
    return set()
