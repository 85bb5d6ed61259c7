"""A lookup's traits, and what a kind of thread does not tell."""

import pytest

from bot.model import Person
from bot.model.errors import Unavailable
from bot.model.queries import IsRegular
from bot.replay.memory_thread import MemoryThread
from bot.rules import load_rules
from tests.engine.conversation import Conversation, reasons


@pytest.mark.parametrize("place", ["when", "unless"])
def test_without_an_answer_a_rule_does_not_fire_either_way_and_others_do(monkeypatch, place):
    async def fail(thread, login):
        raise Unavailable("it is down")

    monkeypatch.setattr(IsRegular, "may_be_unavailable", True)
    monkeypatch.setattr(MemoryThread, "is_regular", fail)
    simulation = Conversation("rules: []").simulation
    simulation.rules = load_rules(f"""
        rules:
          - {{id: unknown, {place}: {{author: regular}}, then: {{label: a}}}}
          - {{id: decided, when: [{{author: regular}}, {{state: open}}], then: {{label: b}}}}
    """)
    plan = simulation.run(simulation.event("open", Person("ada"), 2000), thorough=True)
    assert (plan.labels, reasons(plan)[0]) == (["b"], "GitHub gave no answer: it is down")
