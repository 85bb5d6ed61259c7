"""What the engine has been told about a thread, beyond the event."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.engine.marker import find_reply
from bot.engine.text_cache import TextCache
from bot.model import Access, Change, Comment, Person
from bot.model.errors import Unavailable
from bot.model.queries import (
    CROWD,
    EXCERPT_END,
    Answer,
    CommentById,
    Comments,
    Excerpt,
    Query,
    Role,
    Timeline,
)
from bot.rules.verdicts import NoAnswer, NotFetched

_COMMAND = re.compile(r"^ *+/\w", re.MULTILINE)


@dataclass(slots=True)
class Lookups:
    answers: dict[Query[Any], Any] = field(default_factory=dict)
    texts: TextCache = field(default_factory=TextCache)
    replanned_key: str = ""  # the key of an event to plan as if its reply had not been posted
    allows_costly: bool = True
    has_no_replies: bool = False  # the App is known not to have commented in the thread

    def get(self, query: Query[Answer]) -> Answer:
        """On `NotFetched`, the runner fetches the answer and calls the engine again."""
        if query.is_costly and not self.allows_costly:
            raise NoAnswer("it is not looked up for the past")
        if query not in self.answers:
            raise NotFetched(query)
        answer: Answer = self.answers[query]
        if isinstance(answer, Unavailable):
            raise NoAnswer(f"{query.answered_by} gave no answer: {answer}")
        return answer

    def for_the_past(self) -> "Lookups":
        """A copy with which to judge earlier events. It makes no costly lookup.

        In a crowd, strangers who gave no command are taken not to be maintainers.
        """
        comments = self.get(Comments())
        people = {comment.author.login for comment in comments}
        in_doubt = {
            c.author.login for c in comments if not c.is_by_stranger or _COMMAND.search(c.body)
        }
        strangers = people - in_doubt if len(people) > CROWD else ()
        guessed: dict[Query[Any], Any] = {Role(login): Access.READ for login in strangers}
        return Lookups(guessed | self.answers, self.texts, allows_costly=False)

    def get_if_fetched(self, query: Query[Answer]) -> Answer | None:
        return self.answers.get(query)

    def put(self, query: Query[Answer], answer: Answer | Unavailable) -> None:
        self.answers[query] = answer
        if isinstance(query, Comments | Timeline) and query.whole:  # it replaces the excerpt
            self.answers[type(query)()] = answer

    def all_comments(self) -> Sequence[Comment]:
        listed = self.get(Comments())
        return self.get(Comments(whole=True)) if isinstance(listed, Excerpt) else listed

    def comments_since(self, moment: float) -> Sequence[Comment]:
        """The listed comments. A long thread is read whole if its gap reaches past that time."""
        listed = self.get(Comments())
        has_gap = isinstance(listed, Excerpt) and listed[-EXCERPT_END:][0].created >= moment
        return self.get(Comments(whole=True)) if has_gap else listed

    def whole_timeline(self) -> Sequence[Change]:
        listed = self.get(Timeline())
        return self.get(Timeline(whole=True)) if isinstance(listed, Excerpt) else listed

    def comment(self, comment_id: int) -> Comment | None:
        """`None` if it was deleted. One that is not listed may be new, or outside an excerpt."""
        listed = next((c for c in self.get(Comments()) if c.id == comment_id), None)
        return listed or self.get(CommentById(comment_id))

    def own_comments(self) -> list[Comment]:
        if self.has_no_replies:
            return []
        own = [comment for comment in self.get(Comments()) if comment.author.this_app]
        repeated = find_reply(self.replanned_key, own) if self.replanned_key else None
        return [comment for comment in own if comment is not repeated]

    def is_maintainer(self, person: Person) -> bool:
        return bool(person.login) and not person.bot and self.get(Role(person.login)).is_maintainer
