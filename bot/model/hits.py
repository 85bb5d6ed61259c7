"""What a search of a repository is asked, and what it finds."""

from typing import Literal, Protocol

from msgspec import Struct

from bot.model.conversation import Person

Place = Literal["threads", "docs"]


class DocsRoot(Struct, frozen=True):
    """A file or a folder of docs. `url` has `{{ page }}` and `{{ anchor }}` in it, or is blank."""

    path: str
    url: str = ""


class Search(Struct, frozen=True):
    """Look for what is like this text, among what came before the thread."""

    title: str
    body: str
    number: int
    created: float
    docs: tuple[DocsRoot, ...] = ()  # with none, the usual places
    is_commanded: bool = False  # then it waits longer for an index that is being built
    writer: Person = Person()
    also_written: str = ""  # in the thread; a shortlist leaves out what is named there too
    subject: str = ""  # tells it from the event's other searches, even after the text was edited


class Hit(Struct, frozen=True, omit_defaults=True):
    """An earlier thread, or a section of the docs."""

    name: str  # "#12", or "docs/cache.md#limits"
    title: str
    url: str = ""  # blank if the repository's address is not known
    number: int = 0
    state: Literal["open", "closed"] = "open"
    # Only a hit on a shortlist has these.
    start: str = ""  # of the opening post or the section
    answers: tuple[str, ...] = ()  # by maintainers
    days_old: int = 0  # when the thread that searches was opened
    days_closed: int = 0
    is_discussion: bool = False


class Hits(Struct, frozen=True, omit_defaults=True):
    best_first: tuple[Hit, ...] = ()
    is_partial: bool = False  # the index was not complete yet


class Finder(Protocol):
    """Searches one repository. It may raise `Unavailable`, or a `GitHubError` to be tried again."""

    async def threads(self, search: Search) -> Hits: ...

    async def docs(self, search: Search) -> Hits: ...

    async def shortlist(self, search: Search, places: tuple[Place, ...]) -> Hits:
        """The best hits with their texts, without those that the writer knows of already."""


class StatedHits(Struct, frozen=True):
    """A `Finder` that finds what an example says, and by default nothing."""

    similar: tuple[Hit, ...] = ()
    similar_docs: tuple[Hit, ...] = ()

    async def threads(self, search: Search) -> Hits:
        return Hits(self.similar)

    async def docs(self, search: Search) -> Hits:
        return Hits(self.similar_docs)

    async def shortlist(self, search: Search, places: tuple[Place, ...]) -> Hits:
        stated = {"threads": self.similar, "docs": self.similar_docs}
        return Hits(tuple(hit for place in places for hit in stated[place]))


NO_HITS = StatedHits()
