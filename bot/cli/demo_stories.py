"""The conversations that `followup demo` plays."""

import msgspec
from msgspec import Struct

from bot.reading.vocabulary import load_data
from bot.rules import Example, Rule, RuleSet
from bot.sandbox.site import PEOPLE


class Story(Struct):
    title: str
    shows: str
    posts: list[dict[str, str]]  # each has one role and its text; the first opens the issue
    labels: tuple[str, ...] = ()  # as a form sets them
    category: str = ""  # which makes it a discussion
    label_at_the_end: str = ""  # which the maintainer sets
    files: dict[str, str] = {}  # that the repository has by then
    reporter: str = PEOPLE["reporter"]
    needs_model: bool = False


def mxnet_stories() -> list[Story]:
    return msgspec.convert(load_data("demo.yaml"), list[Story])


def stories_from_examples(rules: RuleSet, *, has_model: bool) -> list[Story]:
    """One for each live rule that acts at once, and has an example that can be acted out."""
    stories = []
    for rule in rules.rules.values():
        playable = [example for example in _examples_that_fire(rule) if _can_be_played(example)]
        if playable and not rule.points and (has_model or not rule.needs_model):
            stories.append(_story(rule, playable[0]))
    return stories


def suggestions(rules: RuleSet) -> list[tuple[str, str]]:
    """For the issue page: comments from the rules' examples, each with who writes it."""
    found: list[tuple[str, str]] = []
    for rule in rules.rules.values():
        comments = [
            (example.author, example.text)
            for example in _examples_that_fire(rule)
            if example.on.kind == "comment" and not (example.title or example.labels)
        ]
        found += comments[:1]
    return [*found[:6], ("reporter", "/followup mute")]


def _examples_that_fire(rule: Rule) -> list[Example]:
    if rule.mode != "live" or rule.wait:
        return []
    return [example for example in rule.examples if example.fires and example.author in PEOPLE]


def _can_be_played(example: Example) -> bool:
    needs_more = example.replied or example.assignees or example.milestone or example.latest
    is_plain = example.kind != "pull_request" and example.state == "open"
    is_plain &= not (example.type or example.answered)
    return example.on.kind in ("open", "comment", "label") and is_plain and not needs_more


def _story(rule: Rule, example: Example) -> Story:
    posts = [{"reporter": example.text}]
    if example.on.kind == "comment":
        posts = [{"reporter": "Something is wrong."}, {example.author: example.text}]
    shows = f"An example of the rule {rule.id}."
    category = example.category or ("General" if example.kind == "discussion" else "")
    title = example.title or "A report"
    return Story(title, shows, posts, example.labels, category, example.on.label)
