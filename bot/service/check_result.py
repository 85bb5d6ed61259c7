"""One line of `followup doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class CheckResult:
    level: Literal["ok", "warning", "FAULT"]
    text: str
    fix: str = ""
