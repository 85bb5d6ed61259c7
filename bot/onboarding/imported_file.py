"""A translation as a rules file, and as a report for the terminal."""

from collections import Counter
from collections.abc import Iterator

from bot.onboarding.folding import folded
from bot.onboarding.translation import Draft, Translation
from bot.onboarding.writing import comment, dump, without_empty
from bot.rules.loader import MAX_LISTED

_ALWAYS = (
    "Followup ignores what bots do and write; to act on an App's labels, add it to `labels_from`.",
    "A label that a person removed is not put back, unless it is under `status_labels`.",
    "An event gets one comment, with a footer. A maintainer can mute a thread.",
    "Nothing is done in a locked thread.",
)
_IF_USED = {
    "reopen": "Only what Followup itself closed is reopened.",
    "after": "In the App, a wait with `after` starts when Followup first sees the thread.",
    "idle": "An `idle` rule acts once for each quiet spell, and on at most 30 threads an hour.",
}


def rules_file(result: Translation) -> str:
    head = introduction(result) + dump(without_empty({"version": "1", **settings(result)}))
    return head + (f"\nrules:\n{entries(result)}" if result.drafts else "\nrules: []\n")


def introduction(result: Translation, indent: int = 0) -> str:
    text = comment("Followup's rules, translated by `followup import`.", indent)
    for heading, items in sections(result):
        text += " " * indent + "#\n" + comment(heading, indent)
        text += "".join(comment(item, indent, bullet=True) for item in items)
    return text


def settings(result: Translation) -> dict[str, list[str]]:
    return {
        "status_labels": _status_labels(result),
        "labels_from": ["self"] if result.follows_own_labels else [],
    }


def entries(result: Translation) -> str:
    """What stands under `rules`."""
    return "\n".join(
        comment(f"From {draft.file}: {draft.source}", 2) + dump([draft.rule], 2)
        for draft in _with_distinct_ids(list(folded(result.drafts)))
    )


def _status_labels(result: Translation) -> list[str]:
    """If there are too many, those that some rule takes off again come first."""
    removed = str([draft.rule["then"].get("unlabel") for draft in result.drafts])
    labels = [label for label in result.status_labels if "*" not in label]
    return sorted(labels, key=lambda label: repr(label) not in removed)[:MAX_LISTED]


def _with_distinct_ids(drafts: list[Draft]) -> Iterator[Draft]:
    taken: Counter[str] = Counter()
    for draft in drafts:
        name = base = draft.rule["id"].strip("-")
        while taken[name]:
            taken[base] += 1
            name = f"{base}-{taken[base]}"
        taken[name] += 1
        yield Draft(draft.file, draft.source, draft.rule | {"id": name})


def sections(result: Translation) -> Iterator[tuple[str, list[str]]]:
    """What the reader should know, each under its heading."""
    if result.skipped:
        yield "Not translated:", [f"{s.file}, {s.what}: {s.why}" for s in result.skipped]
    if result.left_alone:
        yield "Left alone, though they also run on issues or discussions:", result.left_alone
    if not result.drafts:
        return
    keys = {key for draft in result.drafts for key in draft.keys}
    used = [note for key, note in _IF_USED.items() if key in keys]
    if any("discussion" in str(draft.rule.get("when", {}).get("kind")) for draft in result.drafts):
        used.append("Discussions need the `discussions: write` permission, and their events.")
    yield "Where Followup behaves differently:", [*_ALWAYS, *used, *result.differences]
    places = [
        f"in {file}, the step {' and '.join(f'`{step}`' for step in steps)}" if steps else file
        for file, steps in result.replaced.items()
    ]
    rest = " What is not translated stops with them." if result.skipped else ""
    yield f"Remove these when Followup takes over, so that nothing is said twice.{rest}", places
