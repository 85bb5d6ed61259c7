"""Score the fact finders against labelled texts, beside one regex per fact.

DATA holds `facts-labelled.jsonl` and the exports that its ids point into. A third of the labels,
chosen by a hash of the id, is held out: `--mistakes` never shows those.
"""

import argparse
import json
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

from bot.reading.document import Document
from bot.reading.facts import BUILT_IN, Sheet, VersionOf

PACKAGES = {
    "mxnet": ["mxnet", "mxnet-*"],
    "tensorflow": ["tensorflow", "tf"],
    "opencv": ["opencv", "cv2"],
    "datasets": ["datasets"],
    "bitcoin-gui": ["bitcoin core", "bitcoin"],
}


@cache
def threads(path):
    with path.open(encoding="utf-8") as lines:
        return {thread["number"]: thread for thread in map(json.loads, lines)}


def document(data, text_id):
    project, number, index = re.fullmatch(r"(.+)#(\d+)(?:/(\d+))?", text_id).groups()
    thread = threads(data / f"{project}.jsonl")[int(number)]
    if index:
        return project, Document(thread["comments"][int(index)]["body"] or "")
    return project, Document(thread["body"] or "", thread["title"], opening=True)


def one_regex(fact, project, text):
    names = "|".join(name for name in PACKAGES[project] if "*" not in name)
    pattern = {
        "os": r"\b(ubuntu|centos|debian|linux|windows|mac ?os|os ?x)\b",
        "python": r"python\W{0,3}(version\W{0,5})?[23]\.\d",
        "package": rf"({names})\W{{0,3}}(version\W{{0,5}})?v?\d+\.\d",
    }[fact]
    return re.search(pattern, text, re.IGNORECASE)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--mistakes", action="store_true", help="list those of the tuning part")
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], action="append")
    options = parser.parse_args()
    packages = {name: VersionOf(names, the_project=True) for name, names in PACKAGES.items()}
    counts = Counter()
    for line in (options.data / "facts-labelled.jsonl").read_text(encoding="utf-8").splitlines():
        labels = json.loads(line)
        part = "tuning" if zlib.crc32(labels["id"].encode()) % 3 else "held-out"
        project, text = document(options.data, labels["id"])
        finders = {name: BUILT_IN[name].find for name in ("os", "python")}
        for fact, find in (finders | {"package": packages[project]}).items():
            label, evidence = labels[fact]
            if label not in ("stated", "absent"):
                continue
            found = find(Sheet(text))
            baseline = one_regex(fact, project, f"{text.title}\n\n{text.body}")
            for where in (part, "all"):
                counts[where, label] += 1
                counts[where, label, "Followup"] += bool(found) != (label == "stated")
                counts[where, label, "one regex"] += bool(baseline) != (label == "stated")
            if options.mistakes and part == "tuning" and bool(found) != (label == "stated"):
                print(labels["id"], fact, label, repr(evidence), found)
    for part in options.part or ["tuning", "held-out", "all"]:
        for reader in ("Followup", "one regex"):
            rates = [
                f"{verb} {counts[part, label, reader]}/{counts[part, label]} {label} "
                f"({counts[part, label, reader] / counts[part, label]:.1%})"
                for verb, label in (("asks for", "stated"), ("overlooks", "absent"))
            ]
            print(f"{part:9} {reader:10}", ", ".join(rates))


if __name__ == "__main__":
    main()
