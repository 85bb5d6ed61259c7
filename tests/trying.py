"""Try rules on a text, without a loop, a socket or a clock."""

import re
import textwrap

import pytest

from bot.replay.explain import explain_example
from bot.rules import Example, RulesError, Trigger, load_rules


def switched_on(starter):
    """As a maintainer has it who wants the questions that ship in shadow mode."""
    return re.sub(r" *mode: shadow  # often needless.*\n", "", starter)


def rule(when="", then="{label: x}", top="", **keys):
    lines = {"id": "r", "when": when, "then": then} | keys
    body = "".join(f"    {key}: {value}\n" for key, value in lines.items() if value)
    return f"{top}\nrules:\n  - {body.lstrip()}"


def tried(rules, text="", on="comment", **example):
    trigger = Trigger(on) if isinstance(on, str) else on
    return explain_example(load_rules(textwrap.dedent(rules)), Example(text, trigger, **example))


def matches(when, text, **example):
    return bool(tried(rule(when), text, **example).plan.fired)


def faults(rules):
    with pytest.raises(RulesError) as caught:
        load_rules(textwrap.dedent(rules) if isinstance(rules, str) else rules)
    return [str(fault) for fault in caught.value.faults]
