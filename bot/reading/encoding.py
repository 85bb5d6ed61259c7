"""Tell how a file was saved."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def encoding_of(start: bytes) -> str:
    """By its byte order mark, or by the zero byte that UTF-16 puts in an ASCII character."""
    unmarked = {0: "utf-16-be", 1: "utf-16-le"}.get(start.find(0, 0, 2), "utf-8")
    return next((name for mark, name in _MARKS if start.startswith(mark)), unmarked)
