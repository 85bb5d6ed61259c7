"""Fold rules that differ in only two values into one rule with `each`."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bot.onboarding.translation import Draft

_FEWEST_ROWS = 3

Place = tuple[Any, ...]
"""The keys and indexes that lead to a value in a rule."""


def folded(drafts: list[Draft]) -> Iterator[Draft]:
    """Only neighbours are folded, so the order of the rules stays."""
    for _, neighbours in groupby(drafts, lambda draft: (draft.file, list(_leaves(draft)))):
        alike = list(neighbours)
        while alike:
            longest = _longest_table(alike)
            yield _table(alike[:longest]) if longest >= _FEWEST_ROWS else alike[0]
            del alike[: longest if longest >= _FEWEST_ROWS else 1]


def _longest_table(drafts: list[Draft]) -> int:
    count = 1
    while count < len(drafts) and _columns(drafts[: count + 1]):
        count += 1
    return count


def _leaves(draft: Draft) -> dict[Place, str]:
    def walk(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
        if isinstance(value, str):
            yield place, value
            return
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(child, (*place, key))

    return dict(walk({key: value for key, value in draft.rule.items() if key != "id"}, ()))


def _columns(drafts: list[Draft]) -> list[Place]:
    """The places of the key and of the value; or nothing, if these rules make no table."""
    rows = [_leaves(draft) for draft in drafts]
    values = {place: [row[place] for row in rows] for place in rows[0]}
    varying = [place for place in values if len(set(values[place])) > 1]
    # A label makes the best key, as it goes into the id.
    keys = [
        p for p in varying if {"label", "unlabel"} & set(p) and len(set(values[p])) == len(rows)
    ]
    others = [place for place in varying if keys and place != keys[0]]
    return [keys[0], *others] if keys and len(others) <= 1 else []


def _table(drafts: list[Draft]) -> Draft:
    places, first = _columns(drafts), drafts[0]
    rows = [[_leaves(draft)[place] for place in places] for draft in drafts]
    each = {row[0]: row[1] for row in rows} if len(places) == 2 else [key for [key] in rows]
    placeholders = dict(zip(places, ("{{ key }}", "{{ value }}"), strict=False))

    def filled(value: Any, place: Place) -> Any:
        if isinstance(value, dict):
            return {key: filled(child, (*place, key)) for key, child in value.items()}
        if isinstance(value, list):
            return [filled(child, (*place, index)) for index, child in enumerate(value)]
        return placeholders.get(place, value)

    rule = filled(first.rule, ())
    name = rule.pop("id").partition("-")[0]
    is_one_source = len({draft.source for draft in drafts}) == 1
    source = first.source if is_one_source else f"{first.source} and {len(drafts) - 1} more"
    return Draft(first.file, source, {"id": name, "each": each} | rule)
