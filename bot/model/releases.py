"""The version in a release's tag."""

import re

_VERSION = re.compile(r"(?<![\d.])\d+(?:\.\d+)+|(?:^|(?<=[vV_/@-]))\d+$")


def version_in(tag: str) -> str | None:
    """2.4.1 in `v2.4.1`, `widget-2.4.1` or `@acme/widget2@2.4.1`."""
    found = _VERSION.search(tag)
    return found[0] if found else None
