from collections import Counter

from tests.world import ROOT


def test_no_two_modules_share_a_name():
    paths = (ROOT / "bot").rglob("*.py")
    names = Counter(path.parent.name if path.stem == "__init__" else path.stem for path in paths)
    assert [name for name, count in names.items() if count > 1] == []
