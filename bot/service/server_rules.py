"""The server's own rules file, which applies wherever a repository has none."""

from pathlib import Path

from bot.rules import Fault, RulesError, RulesFile, compile_rules
from bot.rules.faults import Position
from bot.rules.parsing import MAX_BYTES


def read_rules_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        fix = "name another in FOLLOWUP_RULES, or write one with `followup init`"
        raise RulesError([Fault(Position(str(path)), f"{error.strerror}; {fix}")]) from None


class ServerRules:
    """A broken file raises `RulesError` at start. On a reload it leaves the old rules in force."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.faults: tuple[str, ...] = ()
        self.content = self._seen = read_rules_file(path)
        self.rules = compile_rules([self.file()])

    def file(self) -> RulesFile:
        return RulesFile(self.content, str(self.path))

    def reload(self) -> bool:
        """Returns whether the file has changed since the last look."""
        before = self._seen, self.faults
        content = b""
        try:
            if (content := read_rules_file(self.path)) == self._seen and content:
                return False
            self.rules = compile_rules([RulesFile(content, str(self.path))])
            self.content, self.faults = content, ()
        except RulesError as error:
            self.faults = tuple(map(str, error.faults))
        self._seen = content
        return (self._seen, self.faults) != before
