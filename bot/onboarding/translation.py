"""What `import` has made of a checkout so far."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from bot.onboarding.foreign_yaml import Unusable, as_list
from bot.onboarding.writing import Yaml, dump, one_or_many, without_empty
from bot.rules import RulesError, load_rules

Scope = Literal["issue", "pull_request", "unknown"]
KINDS: tuple[Literal["issue", "pull_request"], ...] = ("issue", "pull_request")
NOUNS = {"issue": "issues", "pull_request": "pull requests", "discussion": "discussions"}


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    what: str
    why: str
    scope: Scope


@dataclass(slots=True)
class Draft:
    file: str
    source: str  # the tool, and what the rule was called there
    rule: Yaml

    @property
    def keys(self) -> set[str]:
        """Those of the rule, its triggers and its actions."""
        triggers = [on for on in as_list(self.rule.get("on")) if isinstance(on, dict)]
        return {key for part in (self.rule, self.rule["then"], *triggers) for key in part}

    @property
    def is_drastic(self) -> bool:
        return not self.keys.isdisjoint({"close", "lock"})


@dataclass(slots=True)
class Translation:
    root: Path
    drafts: list[Draft] = field(default_factory=list)
    skipped: dict[Skipped, None] = field(default_factory=dict)  # in order, each once
    differences: dict[str, None] = field(default_factory=dict)
    status_labels: dict[str, None] = field(default_factory=dict)
    follows_own_labels: bool = False
    left_alone: list[str] = field(default_factory=list)  # workflows that threads trigger
    replaced: dict[str, list[str]] = field(default_factory=dict)  # each file, and what of it

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def add(self, file: str, source: str, rule: Yaml) -> None:
        """Raises `Unusable` if the rule would not load."""
        rule = without_empty(rule)
        if not (then := rule.pop("then", None)):
            raise Unusable("it does nothing that Followup can do")
        rule |= {"ignore_mute": "yes", "then": then}  # none of these tools lets a reporter opt out
        try:
            load_rules(dump({"rules": [rule]}))
        except RulesError as error:
            raise Unusable(error.faults[0].message) from None
        self.drafts.append(Draft(file, source, rule))

    def skip(self, file: str, what: str, why: str, scope: Scope) -> None:
        self.skipped[Skipped(file, what, why, scope)] = None

    @contextmanager
    def trying(self, file: str, what: str, scope: Scope) -> Iterator[None]:
        """If the block raises `Unusable`, none of its rules is kept."""
        count = len(self.drafts)
        try:
            yield
        except Unusable as error:
            del self.drafts[count:]
            self.skip(file, what, str(error), scope)

    def hold_back(self, draft: Draft, why: str) -> None:
        """For a rule that might close or lock what the original would spare."""
        draft.rule = {"id": draft.rule["id"], "mode": "shadow"} | draft.rule
        self.differs(f"A rule from {draft.file} starts in shadow mode: {why}.")

    def differs(self, how: str) -> None:
        self.differences[how] = None

    def statuses(self, *labels: str) -> None:
        self.status_labels |= dict.fromkeys(labels)


def exact(label: str) -> str:
    """The label, for a place where `*` would be wild."""
    if "*" in label:
        raise Unusable(f"the `*` in the label {label!r} would match other labels too")
    return label


def scope_of(kinds: list[Any]) -> Scope:
    return next((kind for kind in KINDS if kind in kinds), "unknown")


def only(kinds: list[Any]) -> Yaml:
    """The condition for these kinds of thread."""
    return {} if set(kinds) == set(KINDS) else {"kind": one_or_many(kinds)}
