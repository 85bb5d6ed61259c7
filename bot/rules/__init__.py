"""YAML in, a validated and compiled rule set out."""

from bot.rules.faults import Fault, RulesError
from bot.rules.loader import RulesFile, compile_rules, load_rules
from bot.rules.ruleset import Example, Rule, RuleSet, Trigger

__all__ = [
    "Example",
    "Fault",
    "Rule",
    "RuleSet",
    "RulesError",
    "RulesFile",
    "Trigger",
    "compile_rules",
    "load_rules",
]
