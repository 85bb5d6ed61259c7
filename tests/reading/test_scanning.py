import re

import pytest

from bot.reading.scanning import STRETCH, scan

PATTERN = re.compile(r"(?<!x)(?:ab)+(?!c)|z$")


@pytest.mark.parametrize("shift", range(-8, 3))
@pytest.mark.parametrize("piece", ["ababab", "xab", "abc", "z"])
def test_the_edge_of_a_stretch_changes_no_match(shift, piece):
    text = (" " * (STRETCH + shift) + piece) * 3 + "z" * 3000
    found = [each.span() for each in scan(PATTERN, text)]
    assert found == [each.span() for each in PATTERN.finditer(text)]
