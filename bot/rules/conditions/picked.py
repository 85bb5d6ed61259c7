"""Conditions that a language model decides. Where it gives no sure answer, they are unknown."""

import re
from typing import ClassVar, get_args

from msgspec.structs import replace

from bot.model.hits import Hit, Place, Search
from bot.model.queries import CROWD, Comments, ModelChoice, Shortlist, WhyModelIsIdle
from bot.model.questions import NONE, Question, Statement
from bot.reading.document import Scope
from bot.rules.conditions.base import Leaf, condition
from bot.rules.grammar import TEXT, LoadContext, Schema, enum, one_or_many
from bot.rules.nodes import Mapping, Node, Scalar
from bot.rules.verdicts import EventView, NoAnswer, Verdict

MAX_STATEMENTS = 50
MAX_STATEMENT = 1_000  # characters
MAX_NAME = 50  # as a label's

_MOST_WRITTEN = 100_000  # characters


class _Picked(Leaf):
    cost = 4
    outcomes_without_model: frozenset[bool] = frozenset()

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        context.lookups.add(self.key)
        self._takes_edits = "edit" in context.triggers
        self._commands = context.commands  # of the whole rule, once it has been read

    def _unknown(self, sentence: str) -> NoAnswer:
        return NoAnswer(f"{sentence} ({self.place})")

    def _post(self, view: EventView) -> Search:
        if why := view.get(WhyModelIsIdle()):
            raise self._unknown(f"it needs a language model, and {why}")
        if view.event.edit and not self._takes_edits:
            raise self._unknown("the language model is asked about an edit only under `on: edit`")
        is_command = any(check(view).holds for check in self._commands)
        return view.post_to_search_for(is_command=is_command)

    def _choice(self, view: EventView, post: Search, question: Question) -> str:
        choice = view.get(ModelChoice(question, post.subject))
        if not choice.is_sure:
            raise self._unknown(f"the language model chose {choice.name}, but is not sure")
        return choice.name


@condition("answered_in")
class AnsweredIn(_Picked):
    """The language model is sure that an earlier thread, or a section of the docs, answers it."""

    schema = one_or_many(enum(get_args(Place)))

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        super().__init__(node, context, scope)
        places: list[Place] = context.each(node, lambda item: item.choice("place", get_args(Place)))
        self._places = tuple(sorted(set(places), reverse=True))

    def check(self, view: EventView) -> Verdict:
        post = self._post(view)
        if not (post.is_commanded and view.by_maintainer()) and _has_maintainer_replied(view):
            raise self._unknown("a maintainer has replied already")
        written = _lines_with_references(view)
        found = view.get(Shortlist(replace(post, also_written=written), self._places))
        question = Question(post.title, post.body, found.best_first)
        if found.best_first and (hit := question.hit_named(self._choice(view, post, question))):
            if _is_named(hit, written):
                raise self._unknown(f"{hit.name} has been named in the thread since")
            why = f"the language model is sure of {hit.name}"
            return self.verdict(True, why, picks=(hit,))
        if found.is_partial:
            raise self._unknown("nothing was found, but the index is still being built")
        if not found.best_first:
            return self.verdict(False, "the search found nothing to choose from")
        return self.verdict(False, "the language model is sure that no hit answers it")


def _lines_with_references(view: EventView) -> str:
    texts = [view.thread.body, *(comment.body for comment in view.get(Comments()))]
    lines = (line for text in texts for line in text.splitlines())
    return "\n".join(line for line in lines if "#" in line or "://" in line)[:_MOST_WRITTEN]


def _is_named(hit: Hit, text: str) -> bool:
    """The shortlist is made once, so a post may have named one of its hits since."""
    spellings = filter(None, (hit.name, hit.url))
    return any(re.search(rf"(?<!\w){re.escape(each)}(?![\w/#-])", text) for each in spellings)


def _has_maintainer_replied(view: EventView) -> bool:
    """In a crowd, one is taken to be among them."""
    people = dict.fromkeys(comment.author for comment in view.get(Comments()))
    others = [person for person in people if not person.is_same(view.thread.reporter)]
    return len(others) > CROWD or any(map(view.is_maintainer, others))


@condition("about")
class About(_Picked):
    """The language model is sure of this statement about the post, or of one of these."""

    schema: ClassVar[Schema] = {"anyOf": [TEXT, {"type": "object", "additionalProperties": TEXT}]}

    def __init__(self, node: Node, context: LoadContext, scope: Scope) -> None:
        super().__init__(node, context, scope)
        named = node if isinstance(node, Mapping) else Mapping(node.at, {"yes": node})
        if not 0 < len(named.values) <= MAX_STATEMENTS:
            raise node.invalid(f"`about` takes 1 to {MAX_STATEMENTS} statements")
        self._statements = tuple(_read_statement(*entry) for entry in named.values.items())
        context.statement_names += [statement.name for statement in self._statements]

    def check(self, view: EventView) -> Verdict:
        post = self._post(view)
        question = Question(post.title, post.body, statements=self._statements)
        if (name := self._choice(view, post, question)) == NONE:
            return self.verdict(False, "the language model is sure that it does not fit")
        return self.verdict(True, f"the language model is sure of “{name}”", picks=(name,))


def _read_statement(name: str, node: Node) -> Statement:
    name = name.strip()
    if name.lower() == NONE:
        raise node.invalid("`none` is how the model says that nothing fits; choose another name")
    if not 0 < len(name) <= MAX_NAME or set(name) & set("{}"):
        raise node.invalid(f"a statement's name has 1 to {MAX_NAME} characters, and no braces")
    if not isinstance(node, Scalar):
        raise node.invalid("write one statement, or several by name, as in {cli: The command line}")
    if not node.value.strip():
        raise node.invalid("this statement is empty; describe the posts that it is to fit")
    if len(node.value) > MAX_STATEMENT:
        raise node.invalid(f"a statement has up to {MAX_STATEMENT:,} characters")
    return Statement(name, node.value.strip())
