"""Which of an export's threads a backtest replays, in which order, and with what help."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from time import time

from bot.model import Repository
from bot.model.questions import Picker
from bot.replay.advisers import Advisers
from bot.replay.backtest import Backtest
from bot.replay.finders import Archive
from bot.replay.history import History
from bot.replay.stored_histories import StoredHistories
from bot.rules import Rule, RuleSet


@dataclass(frozen=True, slots=True)
class Replays:
    histories: StoredHistories
    archive: Archive
    repository: Repository
    last: int | None  # only this many of the newest
    searching: Sequence[Rule]
    with_labels: bool
    latest: str

    @property
    def count(self) -> int:
        return min(self.last or len(self.histories), len(self.histories))

    def backtest_of(self, rules: RuleSet) -> Backtest:
        regulars = self.histories.regulars
        return Backtest(
            rules,
            time(),
            self.repository,
            regulars,
            with_labels=self.with_labels,
            latest=self.latest,
        )

    def advisers(self, history: History, picker: Picker) -> Advisers:
        return Advisers(self.archive.finder(history.repository_url), picker)

    def in_order(self) -> Iterator[History]:
        """The export's. But the index grows with time, so threads that may search go by age."""
        words = {pattern.written.lower() for rule in self.searching for pattern in rule.patterns}
        needs_command = all(rule.condition.has_command for rule in self.searching)

        def may_search(history: History) -> bool:
            texts = [history.thread.body, *(comment.body for comment in history.comments)]
            return not needs_command or any(w in text.lower() for text in texts for w in words)

        yield from filterfalse(may_search, self.histories.newest(self.last))
        if self.searching:
            yield from filter(may_search, self.histories.oldest_first(self.last))
