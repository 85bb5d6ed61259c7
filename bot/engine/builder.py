"""The actions for one event, while rules are still adding to them."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.engine import wording
from bot.engine.event_context import EventContext
from bot.engine.marker import Marker
from bot.engine.policy import can_be_overruled, caught_up, permitted
from bot.model import Action, Memory, Metric, Step, Thread

_ORDER = ("comment", "revise", "unlabel", "label", "assign", "react", "reopen", "close", "lock")


@dataclass(slots=True)
class PlanBuilder:
    """There are two for each event: one for the live rules and one for those in shadow mode."""

    scene: EventContext
    memory: Memory
    since: float
    shadow: bool = False
    muted: bool = False
    paragraphs: list[str] = field(default_factory=list)
    checklist: str = ""
    speakers: list[str] = field(default_factory=list)  # the rules behind the comment
    missing: list[str] = field(default_factory=list)
    trace: list[Step] = field(default_factory=list)
    tallies: list[tuple[str, Metric]] = field(default_factory=list)
    _wanted: list[tuple[str, Action]] = field(default_factory=list)

    def note(self, why: str, rule: str = "", *, fired: bool = False) -> None:
        self.trace.append(Step(rule, fired, why, self.shadow))

    def tally(self, rules: list[str], metric: Metric) -> None:
        if not self.shadow:
            self.tallies += [(rule, metric) for rule in rules]

    def want(self, action: Action, rule: str = "") -> None:
        """Add an action. Labels come one at a time, and a later revision replaces an earlier."""
        if action.kind == "revise":
            same = ("revise", action.comment_id)
            self._wanted = [(r, a) for r, a in self._wanted if (a.kind, a.comment_id) != same]
        self._wanted.append((rule, action))

    def thread_now(self) -> Thread:
        return caught_up(self.scene.thread, self.scene.known.need_changes())

    def is_overruled(self, action: Action) -> bool:
        if action.kind == "label" and action.values[0].casefold() in self.memory.removed:
            return True
        return permitted(action, self.scene.known.need_changes(), self.since) is None

    def finish(self) -> list[Action]:
        """The actions in the order to run them, written into the memory as done."""
        actions: list[Action] = []
        if paragraphs := [*self.paragraphs, *filter(None, [self.checklist])]:
            event = self.scene.event
            marker = Marker(event.key, event.actor.login, tuple(dict.fromkeys(self.speakers)))
            actions.append(Action("comment", body=wording.comment(paragraphs, marker)))
            self.memory.comments.add(event.key)
            self.memory.spoke = list(marker.rules)
        spoken = bool(actions)
        kept = {a.values[0].casefold() for _, a in self._wanted if a.kind == "label"}
        seen = set()
        for rule, wanted in sorted(self._wanted, key=lambda pair: _ORDER.index(pair[1].kind)):
            name = ",".join(wanted.values).casefold()
            identity = wanted.kind, name if wanted.kind not in ("close", "lock") else ""
            if (*identity, wanted.comment_id) in seen or (
                wanted.kind == "unlabel" and name in kept
            ):
                continue
            seen.add((*identity, wanted.comment_id))
            if action := self._polite(wanted):
                self._remember(action, rule)
                explained = spoken and (action.needs_comment or action.kind in ("close", "lock"))
                _append(actions, replace(action, needs_comment=explained))
        return actions

    def _polite(self, action: Action) -> Action | None:
        if not can_be_overruled(action):
            return action
        changes, thread = self.scene.known.need_changes(), self.thread_now()
        if _already_so(action, thread):
            return None
        closers = [change.actor.this_app for change in changes if change.kind == "close"]
        if action.kind == "reopen" and not (closers[-1] if closers else self.memory.closed):
            self.note("not reopened: it was not this App that closed the thread")
            return None
        if self.is_overruled(action):
            self.note(f"{action}: left out, because a person has decided otherwise")
            return None
        return permitted(action, changes, self.since)

    def _remember(self, action: Action, rule: str) -> None:
        if action.kind == "label":
            self.memory.labelled[action.values[0].casefold()] = rule
        elif action.kind == "unlabel":
            self.memory.labelled.pop(action.values[0].casefold(), None)
        elif action.kind in ("close", "reopen"):
            self.memory.closed = action.kind == "close"


def _already_so(action: Action, thread: Thread) -> bool:
    if action.kind == "label":
        return thread.label(action.values[0]) is not None
    return (action.kind, thread.state) in (("close", "closed"), ("reopen", "open"))


def _append(actions: list[Action], action: Action) -> None:
    """Labels that can go together go in one request."""
    for position, earlier in enumerate(actions):
        if earlier.kind == action.kind == "label" and earlier.needs_comment == action.needs_comment:
            actions[position] = replace(earlier, values=earlier.values + action.values)
            return
    actions.append(action)
