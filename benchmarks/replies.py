"""Replay real threads through the shipped rules, and compare the replies with judged ones.

DATA holds the exports under `threads/`, and `cases/replies-judged.jsonl`. The MXNet rules are used
for MXNet, and the starter for the other projects. `--sample` prints replies to be judged.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "mxnet": None,
    "rust": "rust, rustc",
    "datasets": "datasets",
    "bitcoin-gui": "bitcoin core, bitcoin",
}


def would_be_replies(data, project):
    with tempfile.TemporaryDirectory() as folder:
        rules = ROOT / "rules.yaml"
        if names := PACKAGES[project]:
            rules = Path(folder, "rules.yaml")
            starter = (ROOT / "bot/data/starter.yaml").read_text()
            rules.write_text(starter.replace("[my-package]", f"[{names}]"))
        export = data / f"threads/{project}.jsonl"
        command = [sys.executable, "-m", "bot", "backtest", export, "--rules", rules]
        result = json.loads(subprocess.check_output([*command, "--json", "--replies"]))
    return [comment | {"export": export.name} for comment in result["comments"]]


def is_same(reply, judged):
    same_place = all(reply[key] == judged[key] for key in ("export", "number", "on"))
    return same_place and judged["rule"] in reply["rules"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--sample", type=int, help="print this many that were not judged yet")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    lines = (options.data / "cases/replies-judged.jsonl").read_bytes().splitlines()
    judged = [json.loads(line) for line in lines]
    replies = [reply for project in PACKAGES for reply in would_be_replies(options.data, project)]
    if options.sample:
        fresh = [reply for reply in replies if not any(is_same(reply, old) for old in judged)]
        for reply in random.Random(options.seed).sample(fresh, min(options.sample, len(fresh))):
            print(json.dumps(reply))
        return
    print(dict(Counter((reply["export"], reply["on"]) for reply in replies)))
    for kind, verdicts in (("welcome", ["glad"]), ("unwelcome", ["needless", "wrong"])):
        cases = [case for case in judged if case["verdict"] in verdicts]
        sent = [case["number"] for case in cases if any(is_same(r, case) for r in replies)]
        print(f"{len(sent)} of {len(cases)} {kind} replies are still sent: {sent}")


if __name__ == "__main__":
    main()
