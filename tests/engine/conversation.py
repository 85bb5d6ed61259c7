"""Play a conversation through the engine, on a thread in memory."""

import textwrap

from msgspec.structs import replace

from bot.engine import Context, Lookups, plan
from bot.model import Change, Comment, Edit, Label, Ledger, Person, Thread
from bot.replay.simulation import Simulation
from bot.rules import load_rules
from bot.rules.verdicts import NotFetched


class Conversation:
    """`ada` reports, `mae` is a maintainer, and anyone else is a bystander.

    Each deed returns its plan.
    """

    def __init__(self, rules, body="", title="A report", labels=()):
        thread = Thread(1, title, body, Person("ada"), labels=tuple(map(Label, labels)))
        rules = load_rules(textwrap.dedent(rules))
        self.simulation = Simulation(rules, thread, maintainers=["mae"])
        self.memory = self.simulation.thread
        self.now = 1000
        self.opened = self._run("open", "ada")

    @property
    def replies(self):
        return [c.body for c in self.memory.posted.values() if c.author.this_app]

    @property
    def labels(self):
        return list(self.memory.current.labels)

    @property
    def state(self):
        return self.memory.current.state

    def say(self, login, text):
        at = self.now + 10
        return self._run("comment", login, comment=Comment(at, person(login), text, at, at))

    def edit(self, body):
        thread = self.memory.current
        self.memory.current = replace(thread, body=body)
        return self._run("open", "ada", edit=Edit(Person("ada"), thread.title, thread.body))

    def label(self, name, by="mae"):
        return self._change("label", by, name)

    def unlabel(self, name, by="mae"):
        return self._change("unlabel", by, name)

    def close(self, by="mae"):
        return self._change("close", by)

    def reopen(self, by="mae"):
        return self._change("reopen", by)

    def wait(self, seconds):
        """Returns the plans of the clocks that came due."""
        self.now += seconds
        return [plan for _, plan in self.simulation.clocks_until(self.now)]

    def _change(self, kind, login, subject=""):
        change = Change(kind, person(login), self.now + 10, subject)
        self.memory.changes.append(change)
        self.memory.current = replace(self.memory.current.after([change]), updated=change.at + 1)
        return self._run(kind, login, label=Label(subject))

    def _run(self, kind, login, **details):
        self.now += 10
        return self.simulation.run(self.simulation.event(kind, person(login), self.now, **details))


def person(login):
    return Person(login, bot=login.endswith("[bot]"))


def reasons(plan):
    return [step.why for step in plan.trace]


def planned(event, rules, answers=None, ledger=None):
    """The engine's plan, or the lookup that it needs first."""
    try:
        return plan(Context(event, rules, ledger or Ledger(), Lookups(answers or {}), event.at))
    except NotFetched as missing:
        return missing.query
