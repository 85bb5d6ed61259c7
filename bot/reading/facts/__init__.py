"""What a writer has said about their environment."""

from bot.reading.facts.catalogue import BUILT_IN, Fact, in_section
from bot.reading.facts.sheet import Finding, Sheet
from bot.reading.facts.versions import VersionOf, bare_version

__all__ = ["BUILT_IN", "Fact", "Finding", "Sheet", "VersionOf", "bare_version", "in_section"]
