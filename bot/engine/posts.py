"""What a person has written in the thread, and the facts that it gives."""

from collections.abc import Iterator

from bot.engine.context import Context
from bot.engine.text_cache import Text, is_bare_command
from bot.model import Ask, Comment, Event, Person, Thread
from bot.model.queries import Comments, CurrentThread, Excerpt
from bot.reading.facts import Finding

MAX_HISTORY = 500_000
"""How many characters of one person's comments are read for facts, newest first."""


def text_of(context: Context, post: Comment | Thread) -> Text:
    is_opening = isinstance(post, Thread)
    title = post.title if isinstance(post, Thread) else context.thread.title
    return context.lookups.texts.text(context.rules, post.body, title, opening=is_opening)


class Posts:
    def __init__(self, context: Context, person: Person) -> None:
        self._context = context
        self._person = person
        self._asks = [ask for ask in context.known_asks if context.is_asked(person, ask)]
        event = context.event
        # GitHub may not list the event's own post yet, or may list it as it was before an edit.
        self._new = None
        if isinstance(event, Event) and event.brings_text:
            self._new = event if event.writer == person or event.writer.is_same(person) else None

    def fact(self, fact_id: str) -> Finding | None:
        """The latest value in all that they wrote, else an unsure answer."""
        unsure = None
        for text in self.texts():
            if (found := text.fact(fact_id)) and found.sure:
                return found
            unsure = unsure or found
        return self._reply_as_fact(fact_id) or unsure or self._if_unread(fact_id)

    def state_clearly(self, fact_id: str) -> bool:
        """Whether they give it outright, rather than vaguely or by just any reply."""
        return any((found := text.fact(fact_id)) and found.sure for text in self.texts())

    def texts(self) -> Iterator[Text]:
        """Newest first. If the event's own text has a fact, the comments are never fetched."""
        context, new = self._context, self._new
        if new and (context.lookups.get_if_fetched(Comments()) is None or not self._person.login):
            yield text_of(context, new.comment or new.thread)
        if not self._person.login:
            return
        texts = self.comments()
        if context.thread.reporter.is_same(self._person):
            is_just_edited = new and new.edit and not new.comment
            texts.insert(0 if is_just_edited else len(texts), self._latest_opening())
        yield from texts

    def comments(self, since: float = 0) -> list[Text]:
        return [text_of(self._context, c) for c in self._comments() if c.updated >= since]

    def replies_to(self, ask: Ask, since: float = 0) -> list[Text]:
        """Their comments since they were asked, newest first. A bare command is no reply."""
        moment, last_before = max(ask.asked, since), max(ask.after_comment, ask.comment_id)
        later = (c for c in self._comments() if c.is_after(moment, last_before))
        return [text_of(self._context, c) for c in later if not is_bare_command(c.body)]

    def _reply_as_fact(self, fact_id: str) -> Finding | None:
        """Nobody repeats a heading when they are asked for what belongs under it."""
        asks = [ask for ask in self._asks if fact_id in ask.facts]
        if not (asks and self._context.rules.facts[fact_id].is_free_text):
            return None
        joined = asks[-1].joined
        replies = self.replies_to(asks[-1], joined[fact_id] + 1 if fact_id in joined else 0)
        words = next(filter(None, (text.own_words for text in replies)), "")
        return Finding(words, words) if words else None

    def _if_unread(self, fact_id: str) -> Finding | None:
        """In a long thread, a fact is known to be absent only if an ask has been following it."""
        is_followed = any(
            ask.is_open and fact_id in ask.facts and fact_id not in ask.given for ask in self._asks
        )
        if is_followed or not isinstance(self._context.lookups.get_if_fetched(Comments()), Excerpt):
            return None
        return Finding("given above", "", sure=False)

    def _comments(self) -> list[Comment]:
        """Newest first."""
        lookups = self._context.lookups
        by_id = {c.id: c for c in lookups.get(Comments()) if c.author.is_same(self._person)}
        if isinstance(lookups.get(Comments()), Excerpt):
            ids = {n for ask in self._asks if ask.is_open for n in (*ask.answers, ask.last_reply)}
            by_id |= {c.id: c for c in map(lookups.comment, sorted(ids - {0})) if c}
        if self._new and (own := self._new.comment):
            listed = by_id.get(own.id, own)
            by_id[own.id] = listed if listed.updated > own.updated else own
        comments, size = [], 0
        for comment in sorted(by_id.values(), key=lambda c: (c.updated, c.id), reverse=True):
            if size < MAX_HISTORY:
                comments.append(comment)
            size += len(comment.body)
        return comments

    def _latest_opening(self) -> Text:
        thread = self._context.thread
        current = self._context.lookups.get_if_fetched(CurrentThread()) or thread
        # Within one second, what was fetched is newer. But the API may not show an edit yet.
        may_lag = self._new and self._new.edit and current.updated == thread.updated
        return text_of(
            self._context, thread if may_lag or current.updated < thread.updated else current
        )
