"""The keys under `then`. Each adds to what its rule requests; the engine decides what is sent.

To add one, write a class with `@effect`. Its docstring shows in editors.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from bot.model import Label, actions
from bot.model.actions import Action, BaseAction
from bot.rules import lint
from bot.rules.grammar import (
    TEXT,
    TEXTS,
    Key,
    LoadContext,
    Schema,
    enum,
    one_or_many,
    read_keys,
    schema_of,
)
from bot.rules.nodes import NO, YES, Mapping, Node
from bot.rules.templates import THREADS, Template

Variables = dict[str, Any]

FILLER = re.compile(r"@[\w-]+|\b(?:and|please|for|the|your)\b|[.!?:]", re.IGNORECASE)
"""What a command may hold besides the names of facts."""

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")
_MAX_ASSIGNEES = 10  # GitHub's limit


@dataclass(frozen=True, slots=True)
class RequestedLabel:
    name: Label
    from_user: bool = False  # then it has no wildcards, and it must exist in the repository

    def names(self, label: Label) -> bool:
        return label == self.name if self.from_user else label.fits(self.name)


@dataclass(slots=True)
class RequestedActions:
    comment_id: int  # of the comment that set the rule off, or 0
    issue_type: str = ""  # that the thread has
    is_command: bool = False
    named_threads: list[int] = field(default_factory=list)  # 0 where a template finds none
    paragraphs: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    optional_facts: list[str] = field(default_factory=list)
    fact_names: list[str] | None = None  # more facts, as a command names them
    ask_labels: list[Label] = field(default_factory=list)
    labels: list[RequestedLabel] = field(default_factory=list)
    unlabels: list[RequestedLabel] = field(default_factory=list)
    user_picks_labels: bool = False
    actions: list[Action] = field(default_factory=list)  # all but replies, asks and labels

    def puts_on(self, label: Label) -> bool:
        return label in self.ask_labels or any(other.name == label for other in self.labels)

    def takes_off(self, label: Label) -> bool:
        return any(unlabel.names(label) for unlabel in self.unlabels) and not self.puts_on(label)


class Effect(ABC):
    schema: ClassVar[Schema] = TEXTS
    writes: ClassVar[type[BaseAction]]

    @property
    def is_drastic(self) -> bool:
        """Whether it shuts someone out, as a close does."""
        return False

    @abstractmethod
    def __init__(self, node: Node, context: LoadContext) -> None: ...

    @abstractmethod
    def add_to(self, requested: RequestedActions, variables: Variables) -> None: ...


EFFECTS: dict[str, type[Effect]] = {}
E = TypeVar("E", bound=Effect)


def effect(key: str, writes: type[BaseAction]) -> Callable[[type[E]], type[E]]:
    """Make the class available under this key. `writes` is the action that it mainly requests."""

    def register(cls: type[E]) -> type[E]:
        cls.writes = writes
        EFFECTS[key] = cls
        return cls

    return register


@effect("reply", actions.PostComment)
class Reply(Effect):
    """Adds a paragraph to the event's one comment."""

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._templates = context.each(node, context.template)
        if any(text.source in ("null", "~", "false") for text in self._templates):
            raise node.invalid("this word would be posted; for no reply, remove the key")
        for item in node.each():
            context.faults.warnings += lint.of_reply(item)

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        requested.paragraphs += filter(None, (text.render(variables) for text in self._templates))


def _read_asked(node: Node, context: LoadContext) -> list[str | Template]:
    """Each item is a fact's id, or a template that names facts."""

    def read(item: Node) -> str | Template:
        return context.template(item) if "{" in item.text() else context.fact(item.text(), item.at)

    return context.each(node, read)


ASK_KEYS = {
    "for": Key(TEXTS, _read_asked),
    "also": Key(TEXTS, lambda node, context: context.fact_ids(node)),
    "label": Key(TEXTS, lambda node, context: context.each(node, context.label)),
}


@effect("ask", actions.PostComment)
class AskFor(Effect):
    """Adds a checklist of the facts still missing. The rule does not fire if none is."""

    schema: ClassVar[Schema] = {"anyOf": [TEXTS, schema_of(ASK_KEYS, "for")]}

    def __init__(self, node: Node, context: LoadContext) -> None:
        keys = node if isinstance(node, Mapping) else Mapping(node.at, {"for": node})
        values = read_keys(keys, "key of `ask`", ASK_KEYS, context)
        if "for" not in keys.values:
            raise node.invalid("`ask` needs `for`, with the facts to ask for")
        asked = values.get("for", [])
        self.facts = [item for item in asked if isinstance(item, str)]
        self.named_by_command = [item for item in asked if isinstance(item, Template)]
        self.optional_facts: list[str] = values.get("also", [])
        self.labels: list[Label] = values.get("label", [])

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        requested.facts += self.facts
        requested.optional_facts += self.optional_facts
        requested.ask_labels += self.labels
        args = [argument for argument in variables["args"] if FILLER.sub("", argument).strip()]
        variables = variables | {"args": args}
        for template in self.named_by_command:
            names = (part.strip() for name in template.names(variables) for part in name.split(","))
            requested.fact_names = [*(requested.fact_names or ()), *filter(None, names)]


class _LabelEffect(Effect):
    def __init__(self, node: Node, context: LoadContext) -> None:
        def read(item: Node) -> Template:
            if "{" not in item.text():
                context.label(item)
            return context.template(item)

        self._templates = context.each(node, read)

    def known_labels(self, statement_names: Sequence[str]) -> list[Label]:
        """Those that can be told without an event."""
        sources = [template.source for template in self._templates]
        by_model = statement_names if "{{about}}" in ("".join(s.split()) for s in sources) else ()
        return [Label(name) for name in (*sources, *by_model) if "{" not in name]

    def _labels(self, variables: Variables) -> list[RequestedLabel]:
        return [
            RequestedLabel(Label(name), template.from_user)
            for template in self._templates
            for name in template.names(variables)
        ]


@effect("label", actions.AddLabels)
class LabelEffect(_LabelEffect):
    """Adds labels. One made from a user's text must already exist."""

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        requested.labels += self._labels(variables)
        requested.user_picks_labels |= any(text.from_user for text in self._templates)


@effect("unlabel", actions.RemoveLabel)
class UnlabelEffect(_LabelEffect):
    """Removes labels, before any is added. * and ? are wild."""

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        requested.unlabels += self._labels(variables)


@effect("assign", actions.Assign)
class AssignEffect(Effect):
    """Assigns these people."""

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._templates = context.each(node, context.template)

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        names = []
        for argument in (name for text in self._templates for name in text.names(variables)):
            # In "/assign @ada please", only the mention is a login.
            words = argument.replace(",", " ").split()
            names += [word.lstrip("@") for word in words if word.startswith("@")] or words
        if logins := [name for name in names if _LOGIN.fullmatch(name)]:
            requested.actions.append(actions.Assign(tuple(logins[:_MAX_ASSIGNEES])))


@effect("type", actions.SetType)
class TypeEffect(Effect):
    """Sets the issue's type, unless a person has."""

    schema = TEXT

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._template = context.template(node)

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        for name in self._template.names(variables)[:1]:
            action = actions.SetType(name, requested.issue_type, requested.is_command)
            requested.actions.append(action)


@effect("react", actions.React)
class ReactEffect(Effect):
    """Reacts to the comment, or else to the opening post."""

    REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")
    schema = one_or_many(enum([*REACTIONS, 1, -1]))

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._reactions = context.each(node, lambda item: item.choice("reaction", self.REACTIONS))

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        for reaction in self._reactions:
            requested.actions.append(actions.React(reaction, requested.comment_id))


@effect("hide", actions.Hide)
class HideEffect(Effect):
    """Hides the event's comment. One that a person has shown again stays shown."""

    REASONS = ("off-topic", "outdated", "duplicate", "resolved", "spam", "abuse")
    schema = enum(REASONS)
    is_drastic = True

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._reason = node.choice("reason", self.REASONS)

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        if requested.comment_id:  # an opening post cannot be hidden
            requested.actions.append(actions.Hide(requested.comment_id, self._reason))


class _Switch(Effect):
    """Takes yes, no, or one of the reasons."""

    REASONS: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.schema = enum([*cls.REASONS, True, False, *YES, *NO])

    def __init__(self, node: Node, context: LoadContext) -> None:
        self.choice = node.choice("value", (*self.REASONS, *YES, *NO))

    @property
    def is_drastic(self) -> bool:
        return self.writes.is_hard_to_undo and self.choice not in NO

    @abstractmethod
    def action(self, reason: str) -> Action:
        """`reason` is empty for a plain yes."""

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        if self.choice not in NO:
            requested.actions.append(self.action("" if self.choice in YES else self.choice))


@effect("close", actions.Close)
class CloseEffect(_Switch):
    """Closes the thread, once the event's comment is delivered."""

    REASONS = ("completed", "not_planned", "duplicate")

    def action(self, reason: str) -> Action:
        return actions.Close(reason or "completed", needs_comment=True)


@effect("duplicate_of", actions.Close)
class DuplicateOf(Effect):
    """With `close: duplicate`: the original, as 12, #12 or its address."""

    schema = TEXT

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._template = context.template(node)

    def add_to(self, requested: RequestedActions, variables: Variables) -> None:
        original = variables[THREADS].add_first_in(" ".join(self._template.names(variables)))
        # Of a rule's closes, the first is sent.
        requested.actions.insert(0, actions.Close("duplicate", original, needs_comment=True))


@effect("reopen", actions.Reopen)
class ReopenEffect(_Switch):
    """Reopens the thread, if it was this App that closed it."""

    def action(self, reason: str) -> Action:
        return actions.Reopen()


@effect("lock", actions.Lock)
class LockEffect(_Switch):
    """Locks the thread, after everything else."""

    REASONS = ("off-topic", "too heated", "resolved", "spam")

    def action(self, reason: str) -> Action:
        return actions.Lock(reason, needs_comment=True)
