"""How much of real configs does `import` translate, and do its patterns match as in Node.js?

DATA holds checkouts under `configs/`, and exports under `threads/`.
"""

import argparse
import json
import subprocess
from pathlib import Path

from bot.onboarding import foreign_yaml, imported_file, importing
from bot.onboarding.formats import issue_labeler
from bot.onboarding.workflows import steps_in
from bot.replay.explain import explain_example
from bot.rules import Example, Trigger, load_rules

_IN_NODE = """
const {config, texts} = JSON.parse(require("fs").readFileSync(0, "utf8"));
function compile(pattern) {
  const literal = pattern.match(/^\\/(.+)\\/(.*)$/);
  return literal ? new RegExp(literal[1], literal[2]) : new RegExp(pattern);
}
const fits = (label, text) => [config[label]].flat().every((p) => compile(p).test(text));
console.log(JSON.stringify(texts.map((t) => Object.keys(config).filter((l) => fits(l, t)))));
"""


def labels_in_node(config, posts, *, with_title):
    """For each title and body, the labels whose patterns all match."""
    texts = [f"{title}\n\n{body}" if with_title else body for title, body in posts]
    sent = json.dumps({"config": config, "texts": texts}).encode()
    return json.loads(subprocess.check_output(["node", "-e", _IN_NODE], input=sent))


def labels_here(rules, posts):
    examples = (Example(body, Trigger("open"), title=title) for title, body in posts)
    return [list(map(str, explain_example(rules, each).plan.labels)) for each in examples]


def compare_patterns(root, rules, posts):
    for path in foreign_yaml.yaml_files(root / ".github/workflows"):
        for step in steps_in(path, path.name):
            if step.uses == issue_labeler.USES:
                config = foreign_yaml.load(root / step.inputs.text("configuration-path"))
                theirs = labels_in_node(
                    config, posts, with_title=step.inputs.text("include-title") == "1"
                )
                differing = sum(
                    a != b for a, b in zip(theirs, labels_here(rules, posts), strict=True)
                )
                print(f"{root.name}: {sum(map(bool, theirs)):,} get a label, {differing} differ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    lines = (
        line for path in data.glob("threads/*.jsonl") for line in path.read_bytes().splitlines()
    )
    posts = [(t["title"], t["body"] or "") for t in map(json.loads, lines) if "title" in t]
    translated = skipped = 0
    for root in sorted(path for path in data.glob("configs/*") if path.is_dir()):
        result = importing.translate(root)
        translated += sum(
            d.rule.get("when", {}).get("kind") != "pull_request" for d in result.drafts
        )
        skipped += sum(entry.scope == "issue" for entry in result.skipped)
        compare_patterns(root, load_rules(imported_file.rules_file(result)), posts)
    print(f"{len(posts):,} threads. {translated} rules for issues written, {skipped} skipped.")


if __name__ == "__main__":
    main()
