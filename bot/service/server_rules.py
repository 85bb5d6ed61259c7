"""The server's own rules file, which applies wherever a repository has none."""

from pathlib import Path

from bot.rules import RulesError, RulesFile, compile_rules
from bot.rules.loader import read_rules_file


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
