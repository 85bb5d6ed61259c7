"""The App's own words: the checklist, the footer and the frame of a comment."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from bot.engine.marker import FOOTER, Marker, read_marker, with_marker, without_markers
from bot.model import Ask
from bot.model.actions import Action, PostComment
from bot.model.entries import Fired
from bot.reading.facts import Fact, Finding
from bot.rules.quoting import as_code, as_prose

_OPEN, _CLOSE = "<!-- checklist -->", "<!-- /checklist -->"
_CHECKLIST = re.compile(f"{_OPEN}.*{_CLOSE}", re.DOTALL)
_ITEM = re.compile(r"(?P<start>- \[[ x]\] |asked for\. |; )\*\*(?P<title>.+?)\*\*[.:]")


def comment(paragraphs: Sequence[str], marker: Marker) -> str:
    return "\n\n".join([*map(without_markers, paragraphs), _footer(marker), str(marker)])


def with_only(body: str, rules: Sequence[Fired]) -> str | None:
    """The reply as it is if just these of its rules speak; `None` if that leaves nothing."""
    marker, ids = read_marker(body), tuple(fired.rule for fired in rules)
    paragraphs = list(dict.fromkeys(text for fired in rules for text in fired.paragraphs))
    if not marker:
        return None
    details, listed = marker.details, _CHECKLIST.search(body)
    if listed and details.ask and set(ids) & set(details.ask.rules):
        paragraphs.append(listed[0])
    else:
        details = structs.replace(details, ask=None)
    return comment(paragraphs, replace(marker, rules=ids, details=details)) if paragraphs else None


def without_footer(reply: str) -> str:
    return FOOTER.sub("", with_marker(reply, None)).rstrip()


def _footer(marker: Marker) -> str:
    rules = ", ".join(f"`{rule}`" for rule in marker.rules[:20])
    noun = "rules" if len(marker.rules) > 1 else "rule"
    return (
        f"<sub>Automatic reply from the {noun} {rules}. The reporter or a maintainer can stop "
        "these here with `/followup mute`.</sub>"
    )


def checklist(ask: Ask, facts: Mapping[str, Fact], given: Mapping[str, Finding]) -> str:
    wanted = [facts[name] for name in ask.facts]
    understood = {fact.id: _understood(fact, given[fact.id]) for fact in wanted if fact.id in given}
    if ask.is_complete:
        lines = [f"@{ask.login} gave us what we asked for. {'; '.join(understood.values())}"]
    else:
        lines = [f"@{ask.login}, to look into this we need a few more details:", ""]
        for fact in wanted:
            open_item = f"- [ ] **{fact.title}**. {fact.help}".rstrip()
            lines.append(f"- [x] {understood[fact.id]}" if fact.id in given else open_item)
        lines += ["", "Reply here or edit your post, and this list will update itself."]
    return "\n".join([_OPEN, *lines, _CLOSE])


def moved() -> str:
    return "\n".join([_OPEN, "This list of questions continues in a later comment.", _CLOSE])


def _understood(fact: Fact, found: Finding) -> str:
    return f"**{fact.title}**: {as_prose(found.value[:80])}"


def revised(body: str, new_checklist: str, ask: Ask) -> str | None:
    """The comment with this checklist and the ask's rules; `None` if no change would show."""
    marker = read_marker(body)
    if not (marker and _CHECKLIST.search(body)):
        return None
    before = marker.details.ask.rules if marker.details.ask else []
    joined = [rule for rule in ask.rules if rule not in before]
    rules = tuple(dict.fromkeys([*marker.rules, *joined]))
    listed = _CHECKLIST.sub(lambda _: new_checklist, body)
    if (listed, rules) == (body, marker.rules):
        return None
    details = structs.replace(marker.details, ask=ask.for_marker())
    marker = replace(marker, rules=rules, details=details)
    return with_marker(FOOTER.sub(lambda _: _footer(marker), listed), marker)


def read_checklist(body: str) -> tuple[str, dict[str, bool]]:
    """Whom the comment's checklist addresses, and for each fact's title whether it is ticked."""
    found = _CHECKLIST.search(body)
    if not (found and (login := re.search(r"@([\w-]+)", found[0]))):
        return "", {}
    return login[1], {item["title"]: item["start"] != "- [ ] " for item in _ITEM.finditer(found[0])}


def shows_checklist(action: Action) -> bool:
    return isinstance(action, PostComment) and _OPEN in action.body


def _listed(names: Sequence[str]) -> str:
    return " or ".join(f"`{as_code(name[:50])}`" for name in names[:10])


def facts_unknown(unknown: Sequence[str], known: Sequence[str]) -> str:
    problem = f"I cannot ask for {_listed(unknown)}." if unknown else "Name what I should ask for."
    return f"{problem} I know: {', '.join(f'`{name}`' for name in known)}."


def labels_refused(unknown: Sequence[str], barred: Sequence[str]) -> str:
    sentences = [f"This repository has no label named {_listed(unknown)}."] if unknown else []
    if barred:
        sentences.append(f"I don't put back {_listed(barred)}, as a person took that off here.")
    return " ".join(sentences)


def partly_searched() -> str:
    return "I have not read all of this repository yet, so I searched only a part of it."
