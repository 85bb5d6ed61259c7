"""What a writer has said about their environment."""

from bot.reading.facts.catalogue import BUILT_IN, Fact, in_section
from bot.reading.facts.sheet import Finding, Sheet
from bot.reading.facts.versions import VersionOf

__all__ = ["BUILT_IN", "Fact", "Finding", "Sheet", "VersionOf", "in_section"]
