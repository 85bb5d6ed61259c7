"""The actions. Each says what its rule wishes for; the engine decides what is polite to do."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping as Variables
from dataclasses import dataclass, field
from typing import Any, ClassVar

from bot.model import Action
from bot.rules.grammar import TEXT, LoadContext, Schema, enum, keyed, one_or_many
from bot.rules.nodes import NO, YES, Mapping, Node
from bot.rules.templates import Template

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")


@dataclass(frozen=True, slots=True)
class RequestedLabel:
    name: str
    from_user: bool = False  # then it is no glob, and it must exist


@dataclass(slots=True)
class RequestedActions:
    paragraphs: list[str] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    ask_labels: list[str] = field(default_factory=list)
    labels: list[RequestedLabel] = field(default_factory=list)
    unlabels: list[RequestedLabel] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    user_picks_labels: bool = False


class Effect(ABC):
    """An entry under `then`. Its docstring shows in editors."""

    schema: ClassVar[Schema] = one_or_many(TEXT)

    @abstractmethod
    def __init__(self, node: Node, context: LoadContext) -> None: ...

    @abstractmethod
    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None: ...


class Reply(Effect):
    """Adds a paragraph to the event's one comment."""

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._templates = context.each(node, context.template)
        if any(text.source in ("null", "~", "false") for text in self._templates):
            raise node.invalid("this word would be posted; for no reply, remove the key")

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        wishes.paragraphs += filter(None, (text.render(variables) for text in self._templates))


class AskFor(Effect):
    """Adds a checklist of the facts still missing. The rule does not fire if none is."""

    schema: ClassVar[Schema] = {
        "anyOf": [
            one_or_many(TEXT),
            keyed({"for": one_or_many(TEXT), "label": one_or_many(TEXT)}, "for"),
        ]
    }

    def __init__(self, node: Node, context: LoadContext) -> None:
        entries = {"for": node}
        if isinstance(node, Mapping):
            entries = node.entries("key of `ask`", ["for", "label"], context.faults)
        if "for" not in entries:
            raise node.invalid("`ask` needs `for`, with the facts to ask for")
        self.facts = context.fact_ids(entries["for"])
        self.labels = context.each(entries["label"], context.label) if "label" in entries else []

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        wishes.facts += self.facts
        wishes.ask_labels += self.labels


class _Labels(Effect):
    def __init__(self, node: Node, context: LoadContext) -> None:
        def read(item: Node) -> Template:
            if "{" not in item.text():
                context.label(item)
            return context.template(item)

        self._templates = context.each(node, read)

    def _wished(self, variables: Variables[str, Any]) -> list[RequestedLabel]:
        return [RequestedLabel(n, t.from_user) for t in self._templates for n in t.names(variables)]


class AddLabel(_Labels):
    """Adds labels. One made from a user's text must already exist."""

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        wishes.labels += self._wished(variables)
        wishes.user_picks_labels |= any(text.from_user for text in self._templates)


class RemoveLabel(_Labels):
    """Removes labels, before any is added. * and ? are wild."""

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        wishes.unlabels += self._wished(variables)


class Assign(Effect):
    """Assigns these people."""

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._templates = context.each(node, context.template)

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        logins = [name.lstrip("@") for text in self._templates for name in text.names(variables)]
        if logins := [login for login in logins if _LOGIN.fullmatch(login)]:
            wishes.actions.append(Action("assign", tuple(logins[:10])))


class React(Effect):
    """Reacts to the comment, or else to the opening post."""

    REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")
    schema = one_or_many(enum([*REACTIONS, 1, -1]))

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._reactions = context.each(node, lambda item: item.choice("reaction", self.REACTIONS))

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        wishes.actions += [Action("react", (reaction,)) for reaction in self._reactions]


class _Switch(Effect):
    """Takes yes, no or a reason."""

    action: ClassVar[Action]
    REASONS: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.schema = enum([*cls.REASONS, True, False, *YES, *NO])

    def __init__(self, node: Node, context: LoadContext) -> None:
        self._choice = node.choice("value", (*self.REASONS, *YES, *NO))

    def add_to(self, wishes: RequestedActions, variables: Variables[str, Any]) -> None:
        if self._choice in YES:
            wishes.actions.append(self.action)
        elif self._choice not in NO:
            wishes.actions.append(Action(self.action.kind, (self._choice,)))


class Close(_Switch):
    """Closes the thread, once the event's comment is delivered."""

    action = Action("close", ("completed",))
    REASONS = ("completed", "not_planned", "duplicate")


class Reopen(_Switch):
    """Reopens the thread, if it was this App that closed it."""

    action = Action("reopen")


class Lock(_Switch):
    """Locks the thread, after everything else."""

    action = Action("lock")
    REASONS = ("off-topic", "too heated", "resolved", "spam")


ACTIONS: dict[str, type[Effect]] = {
    "reply": Reply,
    "ask": AskFor,
    "label": AddLabel,
    "unlabel": RemoveLabel,
    "assign": Assign,
    "react": React,
    "close": Close,
    "reopen": Reopen,
    "lock": Lock,
}
