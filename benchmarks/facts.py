"""Score the fact reader against labelled texts, given only each package's names.

DATA holds `cases/facts-many-projects.jsonl`, and `threads/facts-labelled.jsonl` beside the exports
that its ids point into. Of the first, every third project in alphabetical order is kept aside. Of
the second, a third of the texts is, chosen by a hash of the id. `--mistakes` never shows those.
"""

import argparse
import json
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.replay.explain import explain_example
from bot.rules import Example, Trigger, load_rules

PACKAGES = {
    "mxnet": ("mxnet", "mxnet-*"),
    "tensorflow": ("tensorflow", "tf"),
    "opencv": ("opencv", "cv2"),
    "datasets": ("datasets",),
    "bitcoin-gui": ("bitcoin core", "bitcoin"),
}


@dataclass
class Case:
    id: str
    part: str
    names: tuple
    example: Example
    labels: dict  # fact -> [label, evidence, and perhaps the value]


def json_lines(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def many_projects(data):
    rows = json_lines(data / "cases/facts-many-projects.jsonl")
    aside = sorted({row["project"] for row in rows})[2::3]
    for row in rows:
        part = "kept aside" if row["project"] in aside else "tuned on"
        labels = {fact: row[fact] for fact in ("os", "package")}
        example = Example(row["text"], Trigger("open"))
        yield Case(row["id"], f"20 projects, {part}", tuple(row["names"]), example, labels)


def five_projects(data):
    threads = {
        project: {t["number"]: t for t in json_lines(data / f"threads/{project}.jsonl")}
        for project in PACKAGES
    }
    for row in json_lines(data / "threads/facts-labelled.jsonl"):
        project, number, index = re.fullmatch(r"(.+)#(\d+)(?:/(\d+))?", row["id"]).groups()
        thread = threads[project][int(number)]
        if index:
            example = Example(thread["comments"][int(index)]["body"] or "")
        else:
            example = Example(thread["body"] or "", Trigger("open"), title=thread["title"])
        part = "tuned on" if zlib.crc32(row["id"].encode()) % 3 else "kept aside"
        labels = {fact: row[fact] for fact in ("os", "python", "package")}
        yield Case(row["id"], f"5 projects, {part}", PACKAGES[project], example, labels)


@cache
def rules_for(names):
    return load_rules(json.dumps({"facts": {"package": {"version_of": names}}, "rules": []}))


def is_same_version(found, labelled):
    """The label may list several, as in "1.5 / master", and spell one more or less exactly."""
    found = found.lower()
    versions = [version.strip().removeprefix("v") for version in labelled.lower().split("/")]
    numbers = re.search(r"\d+(\.\d+)+", found)
    return any(found in v or v in found or (numbers and numbers[0] in v) for v in versions)


def mistake(finding, fact, label, value=None):
    if label == "absent":
        return "overlooks" if finding else None
    if not finding:
        return "asks"
    is_wrong = fact == "package" and value and finding.sure
    return "wrong" if is_wrong and not is_same_version(finding.value, value) else None


def score(case, counts, show_mistakes):
    explained = explain_example(rules_for(case.names), case.example)
    findings = {fact.id: reading.finding for fact, reading in explained.readings}
    for fact, (label, evidence, *value) in case.labels.items():
        if label not in ("stated", "absent"):
            continue
        finding = findings.get(fact)
        kind = mistake(finding, fact, label, *value)
        counts.update([label, kind])
        if label == "stated" and fact == "package" and value and finding:
            counts["read" if finding.sure else "unsure"] += 1
        if kind and show_mistakes:
            read = finding and (finding.value, finding.evidence[:80], finding.sure)
            print(kind, case.id, fact, repr(evidence), value, read)


def share(count, total):
    return f"{count}/{total} ({count / total:.1%})" if total else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--mistakes", action="store_true", help="list them, for the tuning parts")
    parser.add_argument("--aside", action="store_true", help="also score the parts kept aside")
    options = parser.parse_args()
    parts = defaultdict(Counter)
    for case in [*many_projects(options.data), *five_projects(options.data)]:
        is_tuning = case.part.endswith("tuned on")
        if is_tuning or options.aside:
            score(case, parts[case.part], options.mistakes and is_tuning)
    for part, counts in sorted(parts.items()):
        print(
            f"{part:24} asks for {share(counts['asks'], counts['stated'])} stated,",
            f"overlooks {share(counts['overlooks'], counts['absent'])} absent,",
            f"wrong version {share(counts['wrong'], counts['read'])},",
            f"unsure of {counts['unsure']}",
        )


if __name__ == "__main__":
    main()
