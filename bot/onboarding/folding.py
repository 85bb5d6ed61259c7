"""Fold rules that differ in only two values into one rule with `each`."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from bot.onboarding.translation import Draft

_FEWEST_ROWS = 3

Place = tuple[Any, ...]
"""The keys and indexes that lead to a value in a rule."""

Row = dict[Place, str]


def folded(drafts: list[Draft]) -> Iterator[Draft]:
    """Only neighbours are folded, so the order of the rules stays."""
    for _, neighbours in groupby(drafts, lambda draft: (draft.file, list(_leaves(draft)))):
        alike = list(neighbours)
        rows = [_leaves(draft) for draft in alike]
        start = 0
        while start < len(alike):
            end, columns = _longest_table(rows, start)
            if end - start >= _FEWEST_ROWS:
                yield _table(alike[start:end], rows[start:end], columns)
                start = end
            else:
                yield alike[start]
                start += 1


def _longest_table(rows: list[Row], start: int) -> tuple[int, list[Place]]:
    """Where the table that begins at `start` ends, and the places of its key and value."""
    seen = {place: {value} for place, value in rows[start].items()}
    columns: list[Place] = []
    for end in range(start + 1, len(rows)):
        for place, value in rows[end].items():
            seen[place].add(value)
        if not (with_this_row := _columns(seen, end - start + 1)):
            return end, columns
        columns = with_this_row
    return len(rows), columns


def _leaves(draft: Draft) -> Row:
    def walk(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
        if isinstance(value, str):
            yield place, value
            return
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(child, (*place, key))

    return dict(walk({key: value for key, value in draft.rule.items() if key != "id"}, ()))


def _columns(values: dict[Place, set[str]], row_count: int) -> list[Place]:
    """The places of the key and of the value; or nothing, if rows of these values make no table."""
    varying = [place for place in values if len(values[place]) > 1]
    # A label makes the best key, as it goes into the id.
    labels = [place for place in varying if "label" in place or "unlabel" in place]
    keys = [place for place in labels if len(values[place]) == row_count]
    if not keys or len(varying) > 2:
        return []
    return [keys[0], *(place for place in varying if place != keys[0])]


def _table(drafts: list[Draft], leaves: list[Row], places: list[Place]) -> Draft:
    first = drafts[0]
    rows = [[row[place] for place in places] for row in leaves]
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
