"""Conditions on who acted, and on who has commented."""

from collections.abc import Sequence

from bot.model import Access, Person
from bot.model.queries import CROWD, IsRegular, Role
from bot.reading.document import Scope
from bot.rules.conditions.base import Leaf, condition
from bot.rules.grammar import LoadContext, enum, one_or_many
from bot.rules.nodes import Node
from bot.rules.verdicts import EventView, Verdict


def _any_of(people: Sequence[str]) -> str:
    """As in "the reporter or a maintainer"."""
    named = {"reporter": "the reporter"}
    return " or ".join(who if who[0] == "@" else named.get(who, f"a {who}") for who in people[:4])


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
                return self.verdict(True, f"the author is {who}")
        if "reporter" in self._who and view.actor.is_same(view.thread.reporter):
            return self.verdict(True, "the author is the reporter")
        if "maintainer" in self._who and view.by_maintainer():
            return self.verdict(True, "the author is a maintainer")
        is_person = view.actor.login and not view.actor.bot
        if "regular" in self._who and is_person and view.get(IsRegular(view.actor.login)):
            return self.verdict(True, "the author has opened threads here before")
        return self.verdict(False, f"the author is not {_any_of(self._who)}")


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
        how = "at least" if holds else "below"
        return self.verdict(holds, f"the author’s role is {how} {self._least.name.lower()}")


@condition("replied")
class Replied(Leaf):
    """The reporter, a maintainer or a bystander has commented already, or during the wait."""

    ROLES = ("reporter", "maintainer", "bystander")
    cost = 2
    schema = one_or_many(enum(ROLES))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        self._roles = context.each(node, lambda item: item.choice("role", self.ROLES))
        context.lookups.add("replied")

    def check(self, view: EventView) -> Verdict:
        wanted = _any_of(self._roles)
        people = view.earlier_commenters()
        if len(people) > CROWD and set(self._roles) != {"reporter"}:
            return self.verdict(True, f"over {CROWD} people have commented")
        if any(self._counts(person, view) for person in people):
            return self.verdict(True, f"{wanted} has commented")
        return self.verdict(False, f"there is no comment by {wanted}")

    def _counts(self, person: Person, view: EventView) -> bool:
        if person.is_same(view.thread.reporter):
            return "reporter" in self._roles
        maintainers, bystanders = "maintainer" in self._roles, "bystander" in self._roles
        if maintainers == bystanders:  # then their role need not be looked up
            return maintainers
        return view.is_maintainer(person) == maintainers
