"""Put the App's messages together: the checklist, the footer and the frame of a comment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from bot.engine.context import Context
from bot.engine.marker import FOOTER, Marker, read_marker, with_marker, without_markers
from bot.model import Ask
from bot.model.actions import Action, PostComment
from bot.model.entries import Fired
from bot.reading.facts import Fact, Finding
from bot.rules import RuleSet
from bot.rules.quoting import as_code, as_prose

_OPEN, _CLOSE = "<!-- checklist -->", "<!-- /checklist -->"
_CHECKLIST = re.compile(f"{_OPEN}.*{_CLOSE}", re.DOTALL)
_ITEM = re.compile(r"(?P<start>- \[[ x]\] |asked for\. |; )\*\*(?P<title>.+?)\*\*[.:]")


def comment(paragraphs: Sequence[str], marker: Marker, rules: RuleSet) -> str:
    return "\n\n".join([*map(without_markers, paragraphs), _footer(marker, rules), str(marker)])


def with_only(body: str, standing: Sequence[Fired], rules: RuleSet) -> str | None:
    """The reply as it is if just these of its rules speak; `None` if that leaves nothing."""
    marker, ids = read_marker(body), tuple(fired.rule for fired in standing)
    paragraphs = list(dict.fromkeys(text for fired in standing for text in fired.paragraphs))
    if not marker:
        return None
    details, listed = marker.details, _CHECKLIST.search(body)
    if listed and details.ask and set(ids) & set(details.ask.rules):
        paragraphs.append(listed[0])
    else:
        details = structs.replace(details, ask=None)
    marker = replace(marker, rules=ids, details=details)
    return comment(paragraphs, marker, rules) if paragraphs else None


def without_footer(reply: str) -> str:
    return with_marker(FOOTER.sub("", reply), None).rstrip()


def _footer(marker: Marker, rules: RuleSet) -> str:
    key = "policy_footer" if all(map(rules.ignores_mute, marker.rules)) else "footer"
    ids = ", ".join(f"`{rule}`" for rule in marker.rules[:20])
    text = rules.messages.say(key, rules=ids, count=len(marker.rules))
    return f"<sub>{' '.join(text.split())}</sub>"


def checklist(ask: Ask, given: Mapping[str, Finding], context: Context) -> str:
    wanted = [context.rules.facts[name] for name in ask.facts]
    understood = {fact.id: _understood(fact, given[fact.id]) for fact in wanted if fact.id in given}
    reporter = context.thread.reporter.login or "ghost"
    say = partial(context.rules.messages.say, author=ask.login, reporter=reporter)
    if ask.is_complete:
        lines = [f"{say('answered')} {'; '.join(understood.values())}"]
    else:
        lines = [say("ask"), ""]
        for fact in wanted:
            open_item = f"- [ ] **{fact.title}**. {fact.help}".rstrip()
            lines.append(f"- [x] {understood[fact.id]}" if fact.id in given else open_item)
        lines += ["", say("how_to_answer")]
    return "\n".join([_OPEN, *lines, _CLOSE])


def moved(rules: RuleSet) -> str:
    return "\n".join([_OPEN, rules.messages.say("moved"), _CLOSE])


def _understood(fact: Fact, found: Finding) -> str:
    return f"**{fact.title}**: {as_prose(found.value[:80])}"


def revised(body: str, new_checklist: str, ask: Ask, rules: RuleSet) -> str | None:
    """The comment with this checklist and the ask's rules; `None` if no change would show."""
    marker = read_marker(body)
    if not (marker and _CHECKLIST.search(body)):
        return None
    before = marker.details.ask.rules if marker.details.ask else []
    joined = [rule for rule in ask.rules if rule not in before]
    ids = tuple(dict.fromkeys([*marker.rules, *joined]))
    listed = _CHECKLIST.sub(lambda _: new_checklist, body)
    if (listed, ids) == (body, marker.rules):
        return None
    details = structs.replace(marker.details, ask=ask.for_marker())
    marker = replace(marker, rules=ids, details=details)
    return with_marker(FOOTER.sub(lambda _: _footer(marker, rules), listed), marker)


def read_checklist(body: str) -> tuple[str, dict[str, bool]]:
    """Whom a checklist of version 1.0 addresses, and for each fact's title whether it is ticked."""
    found = _CHECKLIST.search(body)
    if not (found and (login := re.search(r"@([\w-]+)", found[0]))):
        return "", {}
    return login[1], {item["title"]: item["start"] != "- [ ] " for item in _ITEM.finditer(found[0])}


def shows_checklist(action: Action) -> bool:
    return isinstance(action, PostComment) and _OPEN in action.body


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{as_code(name[:50])}`" for name in names[:10])


def facts_unknown(unknown: Sequence[str], rules: RuleSet) -> str:
    known = ", ".join(f"`{name}`" for name in rules.facts)
    key = "unknown_facts" if unknown else "no_facts"
    return rules.messages.say(key, names=_listed(unknown), known=known)


def labels_refused(unknown: Sequence[str], removed: Sequence[str], rules: RuleSet) -> str:
    by_key = {"unknown_labels": unknown, "removed_labels": removed}
    return " ".join(
        rules.messages.say(key, names=_listed(names)) for key, names in by_key.items() if names
    )
