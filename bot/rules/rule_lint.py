"""Whole rules that load, but probably do not do what was meant."""

import re
from collections.abc import Iterator

from bot.model.actions import Hide
from bot.rules.faults import Fault
from bot.rules.ruleset import RuleSet

_STATUS_WORDS = re.compile(
    r"""
    \b (?: needs? | a?waiting | pending | stale | inactive | blocked | unconfirmed | on.hold
         | no.(?:response|activity|recent) | more.info\w* | info\w*.(?:needed|requested|required)
         | in.progress | triage ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def of_rules(rules: RuleSet) -> list[Fault]:
    return [*_of_statuses(rules), *_of_model_rules(rules), *_of_examples(rules), *_of_kinds(rules)]


def _of_statuses(rules: RuleSet) -> Iterator[Fault]:
    for rule in rules.rules.values():
        if rule.mode == "off" or rule.once == rule.once_as_command or rule.condition.has_command:
            continue  # its `once` was chosen, or it is a command
        if all(trigger.kind in ("idle", "open") for trigger in rule.on):
            continue
        for label in rule.watched_labels:
            if _STATUS_WORDS.search(label.replace("_", " ")) and not rules.is_status(label):
                yield Fault(
                    rule.at,
                    f"{rule.id} acts only once in a thread, but the label {str(label)!r} looks "
                    "like one that comes and goes; list it under `status_labels`, or set `once`",
                )
                break


def _of_model_rules(rules: RuleSet) -> Iterator[Fault]:
    for rule in rules.model_rules:
        if drastic := [e.writes.__name__.lower() for e in rule.effects if e.is_drastic]:
            yield Fault(
                rule.at,
                f"{rule.id} may {drastic[0]} on a language model's word, which can be wrong and "
                "which a post can try to steer; let it reply or label, and leave that to a person",
            )


def _of_examples(rules: RuleSet) -> Iterator[Fault]:
    for example in (example for rule in rules.rules.values() for example in rule.examples):
        slug, is_bot, _ = example.author.removeprefix("@").lower().partition("[bot]")
        is_followed = slug in rules.labels_from and example.on.kind in ("label", "unlabel")
        if is_bot and example.fires and not is_followed:
            yield Fault(
                example.at,
                f"{example.author} is a bot, and bots are never answered, so this would not fire "
                "on GitHub; only the labels of an App under `labels_from` set rules off",
            )


def _of_kinds(rules: RuleSet) -> Iterator[Fault]:
    for rule in rules.rules.values():
        if rule.writes(Hide) and all(on.kind not in ("comment", "edit") for on in rule.on):
            yield Fault(rule.at, f"{rule.id} hides nothing, as no comment sets it off")
        if rule.reads_discussions and not rule.covers_discussions:
            yield Fault(
                rule.at,
                f"{rule.id} tests what only a discussion has, but does not act in discussions; "
                "add `kind: discussion` to its `when`",
            )
