"""The conditions. To add one, write a class with `@condition`. Its docstring shows in editors."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar, get_args

from bot.model import Access, Label, Person, Span
from bot.model.queries import IsRegular, LatestRelease, Role
from bot.reading.contents import Content
from bot.reading.document import Scope, unescape
from bot.reading.facts import Finding
from bot.rules import lint
from bot.rules.arguments import MAX_ARGS, split_arguments
from bot.rules.grammar import TEXTS, LoadContext, Schema, enum, one_or_many
from bot.rules.nodes import Node
from bot.rules.patterns import Hit, Pattern, Regex, Substring, Word, continues_word
from bot.rules.ranges import Range, has_name, read_range_or_name
from bot.rules.verdicts import EventView, Verdict


class Condition(ABC):
    cost: ClassVar[int] = 0  # cheaper conditions are tried first

    gate: frozenset[Pattern] | None = None
    """Patterns of which one must be in the text for this to hold, if there are such."""

    has_command = False
    """Whether this can hold because of a `command`."""

    @abstractmethod
    def check(self, view: EventView) -> Verdict: ...


class Leaf(Condition):
    """A condition that is written as one key and its value."""

    key: ClassVar[str]
    schema: ClassVar[Schema] = TEXTS

    @abstractmethod
    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None: ...


CONDITIONS: dict[str, type[Leaf]] = {}
L = TypeVar("L", bound=Leaf)


def condition(key: str) -> Callable[[type[L]], type[L]]:
    """Make the class available under this key."""

    def register(cls: type[L]) -> type[L]:
        cls.key = key
        CONDITIONS[key] = cls
        return cls

    return register


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + (", …" if len(names) > 4 else "")


class _Text(Leaf):
    cost = 1
    kind: ClassVar[type[Word | Substring | Regex]]

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._patterns = context.each(node, lambda item: context.pattern(self.kind, item))
        self._scope = scope
        self.gate = frozenset(self._patterns)

    def check(self, view: EventView) -> Verdict:
        found = [(hit, p) for p in self._patterns if (hit := view.search(p, self._scope))]
        if not found:
            where = " or ".join([*sorted(self._scope.parts), *self._scope.headings])
            wanted = _listed([f"“{pattern.written}”" for pattern in self._patterns])
            why = f"{self.key}: no {wanted} in {where or 'the writer’s words'}"
            return Verdict(False, why, not_found=tuple(self._patterns))
        found.sort(key=lambda pair: (not pair[0].span.in_title, pair[0].span.start))
        hits = tuple(hit for hit, _ in found)
        verb = "found a match for" if self.key == "regex" else "found"
        return Verdict(True, f"{self.key}: {verb} “{found[0][1].written}”", hits)


@condition("words")
class Words(_Text):
    """A whole word or phrase is there, in any case and spacing."""

    kind = Word


@condition("contains")
class Contains(_Text):
    """A substring is there, in any case."""

    kind = Substring


@condition("regex")
class Matches(_Text):
    """An RE2 pattern matches, in any case unless it starts with (?-i)."""

    kind = Regex


@condition("command")
class Command(Leaf):
    """A line of prose starts with this. The rest is split into `args`."""

    cost = 1
    has_command = True

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._commands = context.each(node, lambda item: context.pattern(Word, item))
        self.gate = frozenset(self._commands)

    def check(self, view: EventView) -> Verdict:
        hits: list[Hit] = []
        args: list[str] = []
        for command in self._commands:
            start = re.compile(r"\s+".join(map(re.escape, command.written.split())), re.IGNORECASE)
            for offset, written in view.command_lines(command):
                line = unescape(written)
                if (found := start.match(line)) and not continues_word(line, found.end()):
                    hits.append(Hit(line.strip(), Span(offset, offset + len(written))))
                    args += split_arguments(line[found.end() :])
        names = _listed([f"“{command.written}”" for command in self._commands])
        why = f"command: {'a' if hits else 'no'} line starts with {names}"
        return Verdict(
            bool(hits),
            why,
            tuple(hits[:MAX_ARGS]),
            tuple(args[:MAX_ARGS]),
            bool(hits),
            not_found=tuple(self._commands),
        )


@condition("author")
class Author(Leaf):
    """Who acted: reporter, maintainer, regular or "@login"."""

    ROLES = ("reporter", "maintainer", "regular")
    schema = one_or_many({"anyOf": [enum(ROLES), {"type": "string", "pattern": "^@."}]})

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._who = context.each(node, self._read)
        context.lookups |= {"regular"} & set(self._who)

    def _read(self, node: Node) -> str:
        if "/" in node.text():
            raise node.invalid("a team cannot be named; list its members, or use `maintainer`")
        if node.text().startswith("@"):
            return node.text().strip()
        return node.choice("author", (*self.ROLES, '"@login"'))

    def check(self, view: EventView) -> Verdict:
        for who in self._who:
            if who.startswith("@") and view.actor.is_named(who[1:]):
                return Verdict(True, f"author: is {who}")
        if "reporter" in self._who and view.actor.is_same(view.thread.reporter):
            return Verdict(True, "author: is reporter")
        if "maintainer" in self._who and view.by_maintainer():
            return Verdict(True, "author: is maintainer")
        is_person = view.actor.login and not view.actor.bot
        if "regular" in self._who and is_person and view.get(IsRegular(view.actor.login)):
            return Verdict(True, "author: is regular")
        return Verdict(False, f"author: is not {' or '.join(self._who)}")


@condition("role")
class HasRole(Leaf):
    """Who acted has at least this role: triage, write, maintain or admin."""

    ROLES = ("triage", "write", "maintain", "admin")
    cost = 2
    schema = one_or_many(enum(ROLES))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        roles = context.each(node, lambda item: Access[item.choice("role", self.ROLES).upper()])
        self._least = min(roles, default=Access.ADMIN)

    def check(self, view: EventView) -> Verdict:
        is_person = bool(view.actor.login) and not view.actor.bot
        holds = is_person and view.get(Role(view.actor.login)) >= self._least
        return Verdict(
            holds, f"role: is {'at least' if holds else 'below'} {self._least.name.lower()}"
        )


@condition("replied")
class Replied(Leaf):
    """The reporter, a maintainer or a bystander has commented already, or during the wait."""

    ROLES = ("reporter", "maintainer", "bystander")
    CROWD = 30  # beyond that many people, their roles are not looked up one by one
    cost = 2
    schema = one_or_many(enum(ROLES))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._roles = context.each(node, lambda item: item.choice("role", self.ROLES))
        context.lookups.add("replied")

    def check(self, view: EventView) -> Verdict:
        wanted = " or ".join(self._roles)
        people = view.earlier_commenters()
        if len(people) > self.CROWD and set(self._roles) != {"reporter"}:
            return Verdict(True, f"replied: over {self.CROWD} people have commented")
        if any(self._counts(person, view) for person in people):
            return Verdict(True, f"replied: a {wanted} has commented")
        return Verdict(False, f"replied: no {wanted} has commented")

    def _counts(self, person: Person, view: EventView) -> bool:
        if person.is_same(view.thread.reporter):
            return "reporter" in self._roles
        maintainers, bystanders = "maintainer" in self._roles, "bystander" in self._roles
        if maintainers == bystanders:  # then their role need not be looked up
            return maintainers
        return view.is_maintainer(person) == maintainers


@condition("has")
class Has(Leaf):
    """The writer's posts hold a block of code, a link or an image."""

    cost = 2
    schema = one_or_many(enum(get_args(Content)))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._kinds: list[Content] = context.each(
            node, lambda item: item.choice("content", get_args(Content))
        )

    def check(self, view: EventView) -> Verdict:
        for kind in self._kinds:
            if view.writer_has(kind):
                return Verdict(True, f"has: found {kind}")
        return Verdict(False, f"has: no {' or '.join(self._kinds)}")


@condition("label")
class HasLabel(Leaf):
    """The thread has this label. Any case; * and ? are wild."""

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._globs = context.each(node, context.label)
        context.tested_labels += self._globs

    def check(self, view: EventView) -> Verdict:
        for label in view.thread_when_due().labels:
            if any(label.fits(glob) for glob in self._globs):
                return Verdict(True, f"label: has {label}")
        return Verdict(False, f"label: has no {_listed(self._globs)}")


class _Named(Leaf):
    """Holds if one of some names that the thread has fits one of the globs."""

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._globs = context.each(node, lambda item: item.text().strip())

    def _verdict(self, names: Iterable[str]) -> Verdict:
        holds = any(Label(name).fits(glob) for name in names for glob in self._globs)
        return Verdict(
            holds, f"{self.key}: {'one' if holds else 'none'} fits {_listed(self._globs)}"
        )


@condition("assignee")
class Assignee(_Named):
    """The thread has this assignee. Any case; * and ? are wild."""

    def check(self, view: EventView) -> Verdict:
        logins = view.thread_when_due().assignees
        return self._verdict([*logins, *(f"@{login}" for login in logins)])


@condition("milestone")
class Milestone(_Named):
    """The thread has a milestone of this title. Any case; * and ? are wild."""

    def check(self, view: EventView) -> Verdict:
        return self._verdict(filter(None, [view.thread_when_due().milestone]))


@condition("state")
class State(Leaf):
    """The thread is open, or closed."""

    STATES = ("open", "closed")
    schema = one_or_many(enum(STATES))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._states = context.each(node, lambda item: item.choice("state", self.STATES))
        context.tested_states.update(self._states)

    def check(self, view: EventView) -> Verdict:
        state = view.thread_when_due().state
        return Verdict(state in self._states, f"state: is {state}")


@condition("kind")
class Kind(Leaf):
    """The thread is an issue, or a pull request."""

    KINDS = ("issue", "pull_request")
    schema = one_or_many(enum(KINDS))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._kinds = context.each(node, lambda item: item.choice("kind", self.KINDS))

    def check(self, view: EventView) -> Verdict:
        return Verdict(view.thread.kind in self._kinds, f"kind: is {view.thread.kind}")


@condition("missing")
class Missing(Leaf):
    """The writer has not given this fact."""

    cost = 2

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._facts = context.fact_ids(node)
        context.tested_facts.update(self._facts)

    def check(self, view: EventView) -> Verdict:
        if missing := [fact for fact in self._facts if not view.fact(fact)]:
            return Verdict(True, f"missing: {_listed(missing)}")
        return Verdict(False, f"missing: the writer gave {_listed(self._facts)}")


@condition("fact")
class FactFits(Leaf):
    """A fact that was given fits a version range ("<1.6"), a version (1.6) or a name (windows)."""

    cost = 2
    schema: ClassVar[Schema] = {"type": "object", "additionalProperties": TEXTS}

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        mapping = node.mapping()
        if not mapping.values:
            raise node.invalid('name a fact and what it must fit, as in {python: "<3.9"}')
        self._wanted: dict[str, list[Range | str]] = {}
        for name, value in mapping.values.items():
            with context.faults.collecting():
                fact = context.fact(name, mapping.keys[name])
                self._wanted[fact] = context.each(value, read_range_or_name)
                for item in value.each() if fact == "os" else ():
                    if isinstance(read_range_or_name(item), str):
                        context.faults.warnings += lint.of_system_name(item)

    def check(self, view: EventView) -> Verdict:
        for fact, choices in self._wanted.items():
            if not (given := view.fact(fact)):
                return Verdict(False, f"fact: {fact} was not given")
            if not given.sure:
                return Verdict(
                    False, f"fact: {fact} seems to be answered, but no value can be told"
                )
            if not any(self._fits(given, choice, view) for choice in choices):
                return Verdict(False, f"fact: {fact} is not {' or '.join(map(str, choices))}")
        return Verdict(True, f"fact: {_listed(list(self._wanted))} fits")

    @staticmethod
    def _fits(given: Finding, wanted: Range | str, view: EventView) -> bool:
        if isinstance(wanted, str):
            return has_name(given, wanted)
        if not wanted.needs_latest:
            return wanted.holds(given, "")
        latest = view.get(LatestRelease()) if given.versions else None
        return latest is not None and wanted.holds(given, latest)
