"""How new rules depart from old ones, thread by thread."""

from dataclasses import dataclass
from typing import Any

from bot.engine.wording import without_footer
from bot.model import Thread
from bot.model.actions import PostComment
from bot.replay.advisers import NO_ADVISERS, Advisers
from bot.replay.backtest import Backtest, Firing
from bot.replay.history import History

NEWLY, NO_LONGER = "Newly replies", "No longer replies"
REWORDED, OTHER_ACTIONS = "Replies differently", "Labels or acts differently"


@dataclass(frozen=True, slots=True)
class Response:
    """What the live rules, or the shadow rules, did about one event."""

    on: str
    at: float
    shadow: bool
    rules: list[str]
    text: str | None
    actions: list[str]

    @property
    def words(self) -> str:
        """Without the footer, which changes when a rule is renamed."""
        return without_footer(self.text or "")


@dataclass(frozen=True, slots=True)
class DifferingThread:
    thread: Thread  # without its body
    kind: str
    rules: list[str]  # those that are to blame
    old: list[Response]
    new: list[Response]


class Difference:
    def __init__(self, old: Backtest, new: Backtest) -> None:
        self.old = old
        self.threads: list[DifferingThread] = []
        before, after = (
            {(rule.id, rule.fingerprint) for rule in side.rules.rules.values()}
            for side in (old, new)
        )
        self._changed = {rule for rule, _ in before ^ after}

    def add(
        self, history: History, firings: list[Firing], advisers: Advisers = NO_ADVISERS
    ) -> DifferingThread | None:
        old, new = _responses(self.old.add(history, advisers)), _responses(firings)
        if not (kind := _kind(old, new, shadow=False) or _kind(old, new, shadow=True)):
            return None
        differing = [r for r in old if not _is_in(r, new)] + [r for r in new if not _is_in(r, old)]
        involved = {rule for response in differing for rule in response.rules}
        thread = Thread(history.thread.number, history.thread.title, url=history.thread.url)
        # If no rule changed, a fact or a setting did.
        blamed = sorted((involved & self._changed) or involved)
        self.threads.append(DifferingThread(thread, kind, blamed, old, new))
        return self.threads[-1]

    @property
    def by_kind(self) -> dict[str, list[DifferingThread]]:
        kinds = NEWLY, NO_LONGER, REWORDED, OTHER_ACTIONS
        return {kind: [each for each in self.threads if each.kind == kind] for kind in kinds}

    @property
    def summary(self) -> str:
        newly, no_longer, reworded, others = map(len, self.by_kind.values())
        return (
            f"The change newly replies in {newly:,} of {self.old.threads:,} threads, "
            f"no longer in {no_longer:,}. It replies differently in {reworded:,}, "
            f"and only labels or acts differently in {others:,}."
        )


def _responses(firings: list[Firing]) -> list[Response]:
    responses = []
    for firing in firings:
        event, plan = firing.event, firing.plan
        for shadow, rules, text, actions in (
            (False, plan.fired, plan.reply, plan.actions),
            (True, plan.shadow_fired, plan.shadow_reply, plan.shadow_actions),
        ):
            if rules and actions:
                others = [str(a) for a in actions if not isinstance(a, PostComment)]
                responses.append(Response(event.kind, event.at, shadow, rules, text, others))
    return responses


def _effect(response: Response) -> tuple[Any, ...]:
    return response.at, response.shadow, response.words, sorted(response.actions)


def _is_in(response: Response, responses: list[Response]) -> bool:
    return _effect(response) in map(_effect, responses)


def _kind(old: list[Response], new: list[Response], *, shadow: bool) -> str | None:
    sides = [[r for r in side if r.shadow == shadow] for side in (old, new)]
    said, says = ([(r.at, r.words) for r in side if r.text] for side in sides)
    if says and not said:
        return NEWLY
    if said != says:
        return REWORDED if says else NO_LONGER
    did, does = (sorted((r.at, action) for r in side for action in r.actions) for side in sides)
    return OTHER_ACTIONS if did != does else None
