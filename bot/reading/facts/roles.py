"""Tell from the words around a value what the writer says about it."""

import re

from bot.reading.facts.candidates import Emphasis, Role
from bot.reading.facts.sheet import Sheet
from bot.reading.vocabulary import VOCABULARY, any_of

_REACH = 80
_ROLES = {
    role.name.lower(): role
    for role in (Role.OFFERED, Role.MENTIONED, Role.LAST_GOOD, Role.FIRST_BAD)
}
_CLAUSE_START = re.compile(r".*(?:[.!?;] |\n)", re.DOTALL)
# What may stand between a cue and the value: "works with *the version* 1.2".
_LEAD_IN = r"(?: (?:the|an?|my|la|o|der|versi[oó]n|versão|release))*[ :*`(\[]*v?$"
_BEFORE = {name: re.compile(any_of(cues) + _LEAD_IN) for name, cues in VOCABULARY.before.items()}
_AFTER = {
    name: re.compile(r"[*`]*[ (:|]{0,3}" + any_of(cues)) for name, cues in VOCABULARY.after.items()
}
_CODE_COMMENT = re.compile(r"\s*(?:#|//)(?!define|>)(?:\W*[a-z]+){2}")


def role_at(sheet: Sheet, start: int, end: int) -> Role:
    """The role of the value in this range, which includes its name if it has one."""
    if sheet.is_hint(start):
        return Role.HINT
    before = _clause_before(sheet, start)
    if _is_in_code_comment(sheet, start):
        return Role.MENTIONED
    for name, role in _ROLES.items():
        if _BEFORE[name].search(before) or _AFTER[name].match(sheet.lower, end):
            return role
    return Role.IN_USE


def emphasis_at(sheet: Sheet, start: int) -> Emphasis:
    before = _clause_before(sheet, start)
    if _BEFORE["corrected"].search(before) and not sheet.is_code(start):
        return Emphasis.CORRECTED
    return Emphasis.CLAIMED if _BEFORE["claimed"].search(before) else Emphasis.NONE


def _clause_before(sheet: Sheet, at: int) -> str:
    before = sheet.lower[max(0, at - _REACH) : at]
    earlier = _CLAUSE_START.match(before)
    return before[earlier.end() :] if earlier else before


def _is_in_code_comment(sheet: Sheet, at: int) -> bool:
    """A pasted config explains its options in comments. A writer's note starts with the name."""
    line_start, _ = sheet.line_around(at)
    is_comment = _CODE_COMMENT.match(sheet.lower, line_start, at) is not None
    return is_comment and sheet.is_code(line_start)
