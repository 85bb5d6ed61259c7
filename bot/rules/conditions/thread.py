"""Conditions on the thread, such as its labels, its state and its kind."""

from collections.abc import Iterable
from typing import get_args

from bot.model import Label
from bot.model.conversation import KIND_NAMES, ThreadKind
from bot.reading.document import Scope
from bot.rules.conditions.base import Leaf, condition, quoted
from bot.rules.grammar import YES_OR_NO, LoadContext, enum, one_or_many
from bot.rules.nodes import Node
from bot.rules.verdicts import EventView, Verdict


@condition("label")
class HasLabel(Leaf):
    """The thread has this label. Any case; * and ? are wild."""

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._globs = context.each(node, context.label)
        context.tested_labels += self._globs

    def check(self, view: EventView) -> Verdict:
        for label in view.thread_when_due().labels:
            if any(label.fits(glob) for glob in self._globs):
                return self.verdict(True, f"the thread has the label “{label}”")
        return self.verdict(False, f"the thread has no label {quoted(self._globs)}")


class _Named(Leaf):
    """Holds if one of some names that the thread has fits one of the globs."""

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._globs = context.each(node, lambda item: item.text().strip())

    def _verdict(self, names: Iterable[str]) -> Verdict:
        holds = any(Label(name).fits(glob) for name in names for glob in self._globs)
        has = "the" if holds else "no"
        return self.verdict(holds, f"the thread has {has} {self.key} {quoted(self._globs)}")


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


@condition("type")
class IssueType(_Named):
    """The issue has this type. Any case; * and ? are wild."""

    def check(self, view: EventView) -> Verdict:
        return self._verdict(filter(None, [view.thread_when_due().type]))


@condition("category")
class Category(_Named):
    """The discussion is in this category. Any case; * and ? are wild."""

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        super().__init__(node, context, scope)
        context.lookups.add(self.key)

    def check(self, view: EventView) -> Verdict:
        return self._verdict(filter(None, [view.thread_when_due().category]))


@condition("answered")
class Answered(Leaf):
    """The discussion has an accepted answer, or with `no` the thread has none."""

    schema = YES_OR_NO

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._wanted = node.is_yes()
        context.lookups.add(self.key)

    def check(self, view: EventView) -> Verdict:
        is_answered = view.thread_when_due().is_answered
        why = f"the thread has {'an' if is_answered else 'no'} accepted answer"
        return self.verdict(is_answered == self._wanted, why)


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
        return self.verdict(state in self._states, f"the thread is {state}")


@condition("kind")
class Kind(Leaf):
    """The thread is an issue, a pull request or a discussion. Only this covers discussions."""

    KINDS: tuple[str, ...] = get_args(ThreadKind)
    schema = one_or_many(enum(KINDS))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._kinds = context.each(node, lambda item: item.choice("kind", self.KINDS))
        if not context.is_negated:
            context.tested_kinds.update(self._kinds)

    def check(self, view: EventView) -> Verdict:
        kind = view.thread.kind
        return self.verdict(kind in self._kinds, f"the thread is {KIND_NAMES[kind]}")
