"""Follow a label that was renamed. GitHub's timeline keeps its old name, and tells of no change."""

from collections import Counter

from msgspec.structs import replace

from bot.model import Change, Label, Thread


def with_current_names(timeline: list[Change], thread: Thread) -> list[Change]:
    """A rename shows as a label that vanished with no removal, and another that was never set.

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
    """Names of which one holds the other and that fit no third, and then the last two left."""
    alike = [(old, new) for old in old_names for new in new_names if _overlap(old, new)]
    uses = Counter(name for pair in alike for name in pair)
    pairs = {old: new for old, new in alike if uses[old] == uses[new] == 1}
    old_left = [old for old in old_names if old not in pairs]
    new_left = [new for new in new_names if new not in pairs.values()]
    if len(old_left) == len(new_left) == 1:
        pairs[old_left[0]] = new_left[0]
    return pairs


def _overlap(old: Label, new: Label) -> bool:
    return old.casefold() in new.casefold() or new.casefold() in old.casefold()
