"""Follow a label that was renamed. GitHub's timeline keeps its old name, and tells of no change."""

from difflib import get_close_matches

from msgspec.structs import replace

from bot.model import Change, Label, Thread


def with_current_names(timeline: list[Change], thread: Thread) -> list[Change]:
    """A label that was set and never removed but is not on has become one that was never set.

    If it cannot be told which has become which, each counts as set when the latest of them was.
    """
    latest = {Label(c.subject): c for c in timeline if c.kind in ("label", "unlabel")}
    never_set = [name for name in thread.labels if name not in latest]
    vanished = [
        name
        for name, change in latest.items()
        if change.kind == "label" and change.at <= thread.updated and name not in thread.labels
    ]
    if not (never_set and vanished):
        return timeline
    new_names = _paired(vanished, never_set)
    renamed = [
        replace(change, subject=new_names[old], former_name=old)
        if change.kind in ("label", "unlabel") and (old := Label(change.subject)) in new_names
        else change
        for change in timeline
    ]
    if unpaired := [latest[name] for name in vanished if name not in new_names]:
        last = max(unpaired, key=lambda change: change.at)
        renamed += [
            replace(last, subject=new) for new in never_set if new not in new_names.values()
        ]
    return sorted(renamed, key=lambda change: change.at)


def _paired(old_names: list[Label], new_names: list[Label]) -> dict[Label, Label]:
    """Names that are alike, and the last two if just one of each is left."""
    pairs: dict[Label, Label] = {}
    left = {name.casefold(): name for name in new_names}
    for old in old_names:
        if len(alike := get_close_matches(old.casefold(), left)) == 1:
            pairs[old] = left.pop(alike[0])
    unpaired = [old for old in old_names if old not in pairs]
    if len(unpaired) == len(left) == 1:
        pairs[unpaired[0]] = left.popitem()[1]
    return pairs
