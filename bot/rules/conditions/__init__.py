"""The conditions. To add one, write a class with `@condition`. Its docstring shows in editors."""

from bot.rules.conditions import given, people, picked, text, thread
from bot.rules.conditions.base import CONDITIONS, Condition, Leaf

__all__ = ["CONDITIONS", "Condition", "Leaf", "given", "people", "picked", "text", "thread"]
