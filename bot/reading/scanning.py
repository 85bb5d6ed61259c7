"""Search a long text a stretch at a time.

One search by `re` holds the GIL until it ends. On the longest comment that takes 0.1 s, during
which the service could acknowledge no webhook.
"""

import re
from collections.abc import Iterator

STRETCH = 16_000  # characters
_REACH = 2_000  # more than a match and its lookahead take


def scan(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """What `finditer` finds, for a pattern whose matches are short and never empty."""
    position = 0
    while position < len(text):
        end = position + STRETCH
        for found in pattern.finditer(text, position, end + _REACH):
            if found.start() >= end:
                break
            yield found
            position = found.end()
        position = max(position, end)
