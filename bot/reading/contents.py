"""Whether a post holds a block of code, a link or an image."""

import re
from itertools import islice
from typing import Literal

from bot.reading.facts.candidates import MAX_MENTIONS
from bot.reading.facts.fields import answer
from bot.reading.facts.sheet import Sheet
from bot.reading.regions import Region

Content = Literal["code", "link", "image"]

_CODE = re.compile(b"[" + bytes([Region.CODE]) + b"]+")
_CODE_OR_QUOTED = re.compile(b"[" + bytes([Region.CODE, Region.QUOTED_CODE]) + b"]+")
_ADDRESS = re.compile(r"(?P<image>!\[[^\]\n]{0,200}+\][(\[][^)\]\n]{0,2000}+)|https?://\S")


def contents_of(sheet: Sheet) -> set[Content]:
    """Only the writer's own count: not those in a quote or in a template's hint."""
    contents: set[Content] = {"code"} if _has_code_block(sheet) else set()
    text = sheet.without_hints(0, len(sheet.text))
    for found in islice(_ADDRESS.finditer(text), MAX_MENTIONS):
        if not sheet.is_code(found.start()):
            contents.add("image" if found["image"] else "link")
    for tag, _ in sheet.document.html_addresses():
        contents.add("link" if tag == "a" else "image")
    return contents


def _has_code_block(sheet: Sheet) -> bool:
    document = sheet.document
    runs = _CODE_OR_QUOTED if document.is_opening else _CODE
    for run in islice(runs.finditer(document.regions), 10 * MAX_MENTIONS):
        code = document.body[run.start() : run.end()]
        in_backticks = code.startswith("`") and not code.startswith("```")
        in_tag = document.body.endswith("<code>", 0, run.start()) and "\n" not in code
        if not (in_backticks or in_tag) and answer(code):
            return True
    return False
