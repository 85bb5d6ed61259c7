"""What the engine has been told about a thread, beyond the event."""

from dataclasses import dataclass, field
from typing import Any

from bot.engine.text_cache import TextCache
from bot.model import Ledger, Person
from bot.model.queries import Answer, Query, Role
from bot.rules.verdicts import NotFetched


@dataclass(slots=True)
class Fetched:
    now: float = 0
    ledger: Ledger = field(default_factory=Ledger)
    answers: dict[Query[Any], Any] = field(default_factory=dict)
    texts: TextCache = field(default_factory=TextCache)

    def get(self, query: Query[Answer]) -> Answer:
        """Raises `NotFetched`, which `plan` and `revalidate` turn into their return value."""
        if query not in self.answers:
            raise NotFetched(query)
        answer: Answer = self.answers[query]
        return answer

    def get_if_fetched(self, query: Query[Answer]) -> Answer | None:
        return self.answers.get(query)

    def is_maintainer(self, person: Person) -> bool:
        return bool(person.login) and self.get(Role(person.login)).is_maintainer
