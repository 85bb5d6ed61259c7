"""Time the planner: against the number of rules, and on the worst comments that we can think of."""

import argparse
import time
from pathlib import Path

from benchmarks import load
from bot.replay.simulation import stage
from bot.rules import Example, load_rules

LONGEST = 262_144
ROOT = Path(__file__).parents[1]
TRIGGER = "Segmentation fault, same here. MXNET_MKLDNN_CACHE_SIZE\n/followup unmute\n"
HARD = {
    "prose": "The model trains well until the second epoch. ",
    "quote marks": ">",
    "nested quotes": ">>>>\n\n",
    "list items": "- a\n",
    "nested lists": "- - - - a\n\n",
    "inline code": "`a` ",
    "backticks": "` `` ``` ",
    "emphasis": "*a _b [c ",
    "escapes": "\\_&amp;",
    "tags": "<b>a",
    "open tags": "<pre><a b='",
    "comments": "a <!-- ",
    "headings": "# a\n",
    "prompts": ">>> a\n\n",
    "table": "a|b\n-|-\n",
    "fields": "os: \n",
    "mail": "On 1 wrote: From: ",
    "names": "mxnet version is the python ubuntu/ ",
    "addresses": "http://a/b/",
    "headers": "From: a\nTo: b\nDate ",
    "dumps": "mxnet info--- version ",
    "checklists": "- [ ] Python version ~~ e.g. ",
    "digits": "1.",
    "spaces": " ",
    "line breaks": "\n",
    "near misses": "xMXNET_MKLDNN_CACHE_SIZE",
    "commands": "@mxnet-label-bot add [a, b]\n",
    "versions": "on 1.2.3, v4 and master ",
    "version fields": "### mxnet version\n\nabc 1\n",
    "nested keys": "a:\n b:\n  version: x\n",
    "systems": "linux/amd64 not windows ",
    "links": "[a](b(",
    "punctuation": "-*'\n",
    "CJK": "内存mxnet泄漏",
}


def hard_comment(unit, length=LONGEST):
    return (TRIGGER + unit * (length // len(unit)))[:length]


def seconds(rules, texts):
    staged = [stage(rules, Example(text)) for text in texts]
    start = time.perf_counter()
    for simulation, event in staged:
        simulation.run(event)
    return time.perf_counter() - start


def by_rule_count(export):
    comments = load.real_comments(export)
    patterns = list(load.patterns(comments, 1000))
    base = None
    for number in (10, 100, 1000):
        rules = load_rules(load.rules_file(patterns[:number]))
        each = min(seconds(rules, comments) for _ in range(3)) / len(comments)
        base = base or each
        print(f"{number:5} rules: {each * 1e6:5.0f} µs a comment, {each / base:.1f} times")


def by_length():
    rules = load_rules((ROOT / "rules.yaml").read_bytes())
    print(f"{'':14} {LONGEST // 4:8,} {LONGEST:8,} characters")
    for name, unit in HARD.items():
        texts = (hard_comment(unit, length) for length in (LONGEST // 4, LONGEST))
        short, long = (min(seconds(rules, [text]) for _ in range(3)) for text in texts)
        print(f"{name:14} {short:7.3f}s {long:7.3f}s  {long / short:.1f} times")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, nargs="?", help="JSON Lines of threads with comments")
    if export := parser.parse_args().export:
        by_rule_count(export)
    by_length()
