"""What the engine has been told about a thread, beyond the event."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.engine.marker import find_reply
from bot.engine.text_cache import TextCache
from bot.model import Ask, Change, Comment, Event, Ledger, Person, Thread
from bot.model.queries import (
    EXCERPT_END,
    Answer,
    CommentById,
    Comments,
    Excerpt,
    Query,
    Role,
    Timeline,
)
from bot.rules.verdicts import NotFetched


@dataclass(slots=True)
class Lookups:
    now: float = 0
    ledger: Ledger = field(default_factory=Ledger)
    answers: dict[Query[Any], Any] = field(default_factory=dict)
    texts: TextCache = field(default_factory=TextCache)
    repeats: str = ""  # the key of an event to plan as if its reply had not been posted
    simulated_comments: list[Comment] | None = None  # what the App would have posted in shadow mode

    def get(self, query: Query[Answer]) -> Answer:
        """Raises `NotFetched`, which `plan` and `revalidate` turn into their return value."""
        if query not in self.answers:
            raise NotFetched(query)
        answer: Answer = self.answers[query]
        return answer

    def get_if_fetched(self, query: Query[Answer]) -> Answer | None:
        return self.answers.get(query)

    def put(self, query: Query[Answer], answer: Answer) -> None:
        self.answers[query] = answer
        if isinstance(query, Comments | Timeline) and query.whole:  # it replaces the excerpt
            self.answers[type(query)()] = answer

    def all_comments(self) -> Sequence[Comment]:
        listed = self.get(Comments())
        return self.get(Comments(whole=True)) if isinstance(listed, Excerpt) else listed

    def require_comments_since(self, moment: float) -> None:
        """Fetch the whole of a long thread, if its excerpt's gap reaches past that time."""
        listed = self.get(Comments())
        if isinstance(listed, Excerpt) and listed[-EXCERPT_END:][0].created >= moment:
            self.get(Comments(whole=True))

    def whole_timeline(self) -> Sequence[Change]:
        listed = self.get(Timeline())
        return self.get(Timeline(whole=True)) if isinstance(listed, Excerpt) else listed

    def comment(self, comment_id: int) -> Comment | None:
        """`None` if it was deleted. One that is not listed may be new, or outside an excerpt."""
        listed = next((c for c in self.get(Comments()) if c.id == comment_id), None)
        return listed or self.get(CommentById(comment_id))

    @property
    def asks(self) -> list[Ask]:
        """Those made before this event. The simulated thread has the shadow rules' too."""
        is_simulated = self.simulated_comments is not None
        return self.ledger.live.asks + (self.ledger.shadow.asks if is_simulated else [])

    def own_comments(self) -> list[Comment]:
        if self.simulated_comments is not None:
            return self.simulated_comments
        own = [comment for comment in self.get(Comments()) if comment.author.this_app]
        repeated = find_reply(self.repeats, own) if self.repeats else None
        return [comment for comment in own if comment is not repeated]

    def is_maintainer(self, person: Person) -> bool:
        return bool(person.login) and not person.bot and self.get(Role(person.login)).is_maintainer

    def was_closed_since(self, event: Event, thread: Thread | None) -> bool:
        """Whether the thread, as it is given, is closed by something later than the event."""
        if thread is None or thread.state == "open" or event.kind == "close":
            return False
        return any(c.kind == "close" and c.at >= event.at for c in self.get(Timeline()))
