"""What is wrong with a rules file, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

MAX_FAULTS = 200


@dataclass(frozen=True, slots=True, order=True)
class Position:
    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True, order=True)
class Fault:
    at: Position
    message: str

    def __str__(self) -> str:
        return f"{self.at}: {self.message}"


class RulesError(Exception):
    """Rules that cannot be used, with every fault found."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(set(faults))
        super().__init__("\n".join(map(str, self.faults)))


class Invalid(Exception):
    """One value cannot be read. `Faults.collecting` notes it and goes on to the next."""

    def __init__(self, at: Position, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(at, message)


class Faults(list[Fault]):
    """The faults found so far. A warning does not keep a file from loading."""

    def __init__(self, faults: Iterable[Fault] = ()) -> None:
        super().__init__(faults)
        self.warnings: list[Fault] = []

    def add(self, at: Position, message: str) -> None:
        self.append(Fault(at, message))
        # A named condition's fault comes once for each use.
        if len(self) % MAX_FAULTS == 0 and len(set(self)) >= MAX_FAULTS // 2:
            raise RulesError(self)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except Invalid as invalid:
            self.add(invalid.fault.at, invalid.fault.message)


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A message that offers the nearest choice, or else lists them."""
    choices, name = list(choices), name[:80]
    if close := get_close_matches(name.lower(), choices, n=1):
        return f"unknown {what} {name!r}; did you mean {close[0]!r}?"
    return f"unknown {what} {name!r}; use one of: {', '.join(choices[:40]) or '(none here)'}"
