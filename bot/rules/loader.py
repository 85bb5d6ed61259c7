"""Read a rules file, and compile it together with the files that it extends."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bot.model.hits import DocsRoot
from bot.reading.document import Scope
from bot.reading.facts import Fact
from bot.rules import messages, nodes, rule_lint
from bot.rules.condition_reader import CONDITION, read_named
from bot.rules.docs_reader import DOCS, read_docs
from bot.rules.fact_reader import FACT_KEYS, first_package, read_facts
from bot.rules.faults import Fault, Faults, Position, RulesError
from bot.rules.footprint import footprint
from bot.rules.grammar import (
    TEXTS,
    LoadContext,
    PatternBudget,
    enum,
    matching,
    one_or_many,
    reference,
    schema_of,
)
from bot.rules.merging import MAX_RULES, merge_rules
from bot.rules.nodes import Mapping, Node, Scalar
from bot.rules.parsing import MAX_BYTES, parse
from bot.rules.patterns import remover
from bot.rules.rule_reader import read_rule
from bot.rules.ruleset import Rule, RuleSet

PARENT = r"default|[A-Za-z0-9_-]+/(?!\.\.?$)[A-Za-z0-9_.-]+"
MAX_IGNORED = 20_000
MAX_LISTED = 100

FILE_KEYS = {
    "version": enum([1, "1"]),
    "extends": matching(PARENT),
    "ignore": TEXTS,
    "status_labels": TEXTS,
    "labels_from": TEXTS,
    "docs": DOCS,
    "facts": {"type": "object", "additionalProperties": schema_of(FACT_KEYS)},
    "conditions": {"type": "object", "additionalProperties": CONDITION},
    "messages": messages.SCHEMA,
    "rules": one_or_many(reference("rule")),
}


class RulesFile:
    """One file, parsed. What it extends is for the caller to fetch."""

    def __init__(self, source: bytes | str, name: str) -> None:
        self.name = name
        self.faults = Faults()
        self.extends = ""
        self.is_detached = False
        self.extends_at = Position(name)
        self.entries: dict[str, Node] = {}
        root = parse(source, name, self.faults)
        if not isinstance(root, Mapping):
            self.faults.add(root.at, "a rules file starts with `version: 1` and then `rules:`")
            return
        # Keys that start with "x-" only hold YAML anchors.
        root.values = {key: node for key, node in root.values.items() if not key.startswith("x-")}
        entries = root.entries("key", FILE_KEYS, self.faults)
        self.entries = {key: value for key, value in entries.items() if not _is_empty(value)}
        if not root.values.keys() - (FILE_KEYS.keys() - {"rules", "extends"}):
            self.faults.add(root.at, "there is no `rules:` here; for no rules, write `rules: []`")
        with self.faults.collecting():
            if (version := entries.get("version")) and version.text() not in ("1", "1.0"):
                raise version.invalid("this Followup reads `version: 1` only; is it out of date?")
        with self.faults.collecting():
            if parent := entries.get("extends"):
                if not re.fullmatch(PARENT, parent.text()):
                    raise parent.invalid("`extends` takes `default` or `owner/repo`")
                self.extends, self.extends_at = parent.text(), parent.at

    def detach(self) -> None:
        """Use the file without its parent, by dropping the rules that only adjust the parent's."""
        self.is_detached = True
        self.extends = ""
        if rules := self.entries.get("rules"):
            kept = [r for r in rules.each() if not isinstance(r, Mapping) or "then" in r.values]
            self.entries["rules"] = nodes.Sequence(rules.at, kept)

    def rules(self, faults: Faults) -> dict[str, Mapping]:
        """The rules by id. One without a usable id is kept under its position."""
        found: dict[str, Mapping] = {}
        for item in self.entries["rules"].each() if "rules" in self.entries else ():
            with faults.collecting():
                named = item.mapping().values.get("id")
                key = named.value if isinstance(named, Scalar) and named.value else str(item.at)
                if named and key in found:
                    line = found[key].values["id"].at.line
                    faults.add(named.at, f"the id {key!r} is already on line {line}; rename one")
                    key = str(item.at)
                found[key] = item.mapping()
        return found


def read_rules_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        fix = "name another in FOLLOWUP_RULES, or write one with `followup init`"
        raise RulesError([Fault(Position(str(path)), f"{error.strerror}; {fix}")]) from None


def _is_empty(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.value


def compile_rules(files: Sequence[RulesFile]) -> RuleSet:
    """Compile a file and its ancestors, nearest first. Raises `RulesError` with every fault."""
    faults, rules = check_rules(files)
    if faults:
        raise RulesError(faults)
    return rules


def load_rules(source: bytes | str, name: str = "rules.yaml") -> RuleSet:
    """Compile a file that extends nothing."""
    return compile_rules([RulesFile(source, name)])


def check_rules(files: Sequence[RulesFile], megabytes: int = 0) -> tuple[Faults, RuleSet]:
    """The faults and warnings, and those rules that have no fault.

    With `megabytes`, rules that would take more memory than that are refused.
    """
    faults, top = Faults(fault for file in files for fault in file.faults), Position(files[0].name)
    faults.warnings += [warning for file in files for warning in file.faults.warnings]
    if files[-1].extends:
        faults.add(files[-1].extends_at, f"{files[-1].extends!r} cannot be extended from here")
    merged = merge_rules([file.rules(faults) for file in files], faults)
    ignored = _joined(files, "ignore", faults)
    if len(merged) > MAX_RULES or sum(map(len, ignored)) > MAX_IGNORED:
        limits = f"{MAX_RULES:,} rules or {MAX_IGNORED:,} characters under `ignore`"
        faults.add(top, f"over the limit of {limits}")
        raise RulesError(faults)
    facts = _merged_facts(files, faults)
    rules = _read_rules(merged, facts, files, faults)
    if megabytes and footprint(rules) > megabytes * 1_000_000:
        fix = "use fewer or smaller patterns, or run `followup check` yourself"
        faults.add(top, f"these rules need more than the {megabytes} MB that this check has; {fix}")
        raise RulesError(faults)
    statuses = [name.strip() for name in _joined(files, "status_labels", faults)]
    apps = {
        slug.strip().lower().removesuffix("[bot]") for slug in _joined(files, "labels_from", faults)
    }
    if max(len(statuses), len(apps)) > MAX_LISTED:
        faults.add(top, f"`status_labels` and `labels_from` take up to {MAX_LISTED} items each")
    docs = _own_docs(files[0], faults)
    wording = messages.read_messages(_merged(files, "messages", faults), faults)
    try:
        rule_set = RuleSet(
            rules, facts, remover(ignored), statuses[:MAX_LISTED], apps, docs, wording
        )
    except ValueError as error:
        faults.add(top, str(error))
        raise RulesError(faults) from None
    faults.warnings += rule_lint.of_rules(rule_set)
    return faults, rule_set


def _merged(files: Sequence[RulesFile], key: str, faults: Faults) -> Mapping:
    """A mapping in which each file overrides its parent's entries by name."""
    merged = Mapping(Position(files[0].name))
    for file in reversed(files):
        with faults.collecting():
            if key in file.entries:
                merged = merged.under(file.entries[key].mapping())
    return merged


def _read_rules(
    merged: list[Mapping], facts: dict[str, Fact], files: Sequence[RulesFile], faults: Faults
) -> list[Rule]:
    """Those that have no fault. A named condition that none of them uses is checked too."""
    conditions = _merged(files, "conditions", faults)
    distance = {file.name: position for position, file in enumerate(files)}
    rules, budget, unused = [], PatternBudget(), dict(conditions.keys)
    for node in merged:
        faults_before = len(faults)
        context = LoadContext(facts, faults, budget, conditions.values, files[0].name)
        rule = read_rule(node, context)
        defined = [distance[conditions.values[name].at.file] for name in context.names_used]
        if rule.examples and defined and min(defined) < distance[rule.examples[0].at.file]:
            rule = replace(rule, examples=())  # they were written for the parent's condition
        if len(faults) == faults_before:
            rules.append(rule)
        for name in context.names_used:
            unused.pop(name, None)
    for name, at in unused.items():
        with faults.collecting():
            context = LoadContext(facts, faults, budget, conditions.values)
            read_named(Scalar(at, name), context, Scope())
        if len(files) > 1 and distance[at.file] == 0:  # it may be meant to replace an inherited one
            faults.warnings.append(Fault(at, f"no rule uses the condition {name!r}"))
    return rules


def _joined(files: Sequence[RulesFile], key: str, faults: Faults) -> list[str]:
    """A list to which each file adds."""
    texts: list[str] = []
    for file in files:
        with faults.collecting():
            texts += file.entries[key].texts() if key in file.entries else []
    return texts


def _own_docs(file: RulesFile, faults: Faults) -> tuple[DocsRoot, ...]:
    """They are not inherited, as another repository's paths say nothing of this one's."""
    with faults.collecting():
        return read_docs(file.entries["docs"], faults) if "docs" in file.entries else ()
    return ()


def _merged_facts(files: Sequence[RulesFile], faults: Faults) -> dict[str, Fact]:
    definitions, project = Mapping(Position(files[0].name)), None
    for file in reversed(files):
        with faults.collecting():
            if "facts" in file.entries:
                own = file.entries["facts"].mapping()
                definitions = definitions.under(own)
                project = first_package(own) or project  # the nearest file's comes last, and wins
    return read_facts(definitions, project, faults)
