"""What a writer has said about their environment.

Extractors find candidates in a `Sheet`. `ranking.rank` picks one, and says why the others lost.
"""

from bot.reading.facts.catalogue import BUILT_IN, Fact
from bot.reading.facts.fields import Fields
from bot.reading.facts.ranking import Finding, Reading
from bot.reading.facts.sheet import Sheet

__all__ = ["BUILT_IN", "Fact", "Fields", "Finding", "Reading", "Sheet"]
