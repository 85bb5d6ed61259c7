"""The sentences that the App words itself. A file's `messages` replaces them by key."""

from collections.abc import Mapping as AnyMapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from bot.rules.faults import Faults, Position
from bot.rules.grammar import TEXT, keyed
from bot.rules.nodes import Mapping, Node, Scalar
from bot.rules.templates import RenderError, Template


class Message(NamedTuple):
    default: str
    variables: tuple[str, ...] = ()


_PEOPLE = ("author", "reporter")
_FROM_RULES = "Automatic reply from the {{ 'rules' if count > 1 else 'rule' }} {{ rules }}."

MESSAGES = {
    "ask": Message("@{{ author }}, to look into this we need a few more details:", _PEOPLE),
    "how_to_answer": Message(
        "Reply here or edit your post, and this list will update itself.", _PEOPLE
    ),
    "answered": Message("@{{ author }} gave us what we asked for.", _PEOPLE),
    "moved": Message("This list of questions continues in a later comment."),
    "footer": Message(
        f"{_FROM_RULES} The reporter or a maintainer can stop these here with `/followup mute`.",
        ("rules", "count"),
    ),
    "policy_footer": Message(_FROM_RULES, ("rules", "count")),
    "unknown_facts": Message(
        "I cannot ask for {{ names }}. I know: {{ known }}.", ("names", "known")
    ),
    "no_facts": Message("Name what I should ask for. I know: {{ known }}.", ("known",)),
    "unknown_labels": Message("This repository has no label named {{ names }}.", ("names",)),
    "removed_labels": Message(
        "I don't put back {{ names }}, as a person took that off here.", ("names",)
    ),
    "unknown_thread": Message(
        "I found no such thread. Name another one of this repository by its number."
    ),
    "partly_searched": Message(
        "I have not read all of this repository yet, so I searched only a part of it."
    ),
}
SCHEMA = keyed(dict.fromkeys(MESSAGES, TEXT))


class Messages:
    def __init__(self, own: AnyMapping[str, Template]) -> None:
        self._own = own

    def say(self, key: str, **variables: Any) -> str:
        """The variables are Markdown, in which any user's text is quoted already."""
        if key in self._own:
            with suppress(RenderError):
                return self._own[key].render_unquoted(variables)
        return _say_default(key, **variables)


DEFAULT_MESSAGES = Messages({})


@lru_cache(1000)  # the same footer ends most comments
def _say_default(key: str, **variables: Any) -> str:
    return _default(key).render_unquoted(variables)


@cache
def _default(key: str) -> Template:
    return _template(key, Scalar(Position(""), MESSAGES[key].default))


def _template(key: str, node: Node) -> Template:
    if "<!--" in node.text():
        raise node.invalid("a message cannot hold an HTML comment, as the App keeps notes in those")
    return Template(node, (), (), MESSAGES[key].variables)


def read_messages(node: Mapping, faults: Faults) -> Messages:
    own = {}
    for key, value in node.entries("message", MESSAGES, faults).items():
        with faults.collecting():
            own[key] = _template(key, value)
    return Messages(own)
