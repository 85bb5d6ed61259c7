"""A stateful stand-in for GitHub, over real HTTP on loopback: for the demo, tests and benchmarks.

It imports nothing from the rest of Followup, so it cannot share a misunderstanding by accident.
"""

from bot.sandbox.fake_github import GitHub
from bot.sandbox.fault_injection import Fault
from bot.sandbox.server import serving
from bot.sandbox.state import Comment, Issue, Repo

__all__ = ["Comment", "Fault", "GitHub", "Issue", "Repo", "serving"]
