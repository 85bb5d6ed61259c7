"""What the planner has been told about a thread, beyond the event."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from bot.engine.text_cache import TextCache
from bot.model import Change, Comment, Ledger, Need, Thread
from bot.rules.verdicts import Unknown

T = TypeVar("T")


@dataclass(slots=True)
class Fetched:
    """`None` means not fetched yet. The caller fills in what a `Need` names and plans again."""

    now: float = 0
    ledger: Ledger = field(default_factory=Ledger)
    comments: Sequence[Comment] | None = None
    changes: Sequence[Change] | None = None
    thread: Thread | None = None  # as it is now
    maintainers: dict[str, bool] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # the repository's spelling, or ""
    texts: TextCache = field(default_factory=TextCache)

    def need_comments(self) -> Sequence[Comment]:
        return _required(self.comments, Need("comments"))

    def need_changes(self) -> Sequence[Change]:
        return _required(self.changes, Need("changes"))

    def need_labels(self, names: Sequence[str]) -> dict[str, str]:
        if unasked := tuple(name for name in names if name not in self.labels):
            raise Unknown(Need("labels", unasked))
        return {name: self.labels[name] for name in names}

    def need_thread(self) -> Thread:
        return _required(self.thread, Need("thread"))

    def need_maintainer(self, login: str) -> bool:
        return bool(login) and _required(self.maintainers.get(login), Need("maintainer", (login,)))


def _required(value: T | None, need: Need) -> T:
    if value is None:
        raise Unknown(need)
    return value
