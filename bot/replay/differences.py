"""How new rules depart from old ones, thread by thread."""

from dataclasses import dataclass
from typing import Any

from bot.engine.wording import without_footer
from bot.model import Thread
from bot.model.actions import PostComment, ReviseComment
from bot.replay.advisers import NO_ADVISERS, Advisers
from bot.replay.backtest import Backtest, Firing
from bot.replay.history import History

KINDS = {
    "newly_replies": "Newly replies",
    "no_longer_replies": "No longer replies",
    "replies_differently": "Replies differently",
    "acts_differently": "Labels or acts differently",
}

_POST_KEPT = 1_500  # characters


@dataclass(frozen=True, slots=True)
class Response:
    """What the live rules, or the shadow rules, did about one event."""

    on: str
    at: float
    shadow: bool
    rules: list[str]  # none if the App only followed up, as on an answer
    text: str | None
    actions: list[str]
    revisions: list[str]  # the checklists that it updated, as they then read

    @property
    def words(self) -> str:
        """Without the footer, which changes when a rule is renamed."""
        return without_footer(self.text or "")


@dataclass(frozen=True, slots=True)
class Post:
    author: str
    text: str


@dataclass(frozen=True, slots=True)
class DifferingThread:
    thread: Thread  # without its body
    kind: str
    rules: list[str]  # those that are to blame
    old: list[Response]
    new: list[Response]
    post: Post  # the first on which they differ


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
        earlier = self.old.add(history, advisers)
        old, new = _responses(earlier), _responses(firings)
        if not (kind := _kind(old, new, shadow=False) or _kind(old, new, shadow=True)):
            return None
        differing = [r for r in old if not _is_in(r, new)] + [r for r in new if not _is_in(r, old)]
        # A follow-up has no rule of its own, and comes of those that fired before it.
        involved = {rule for response in differing for rule in response.rules}
        involved = involved or {rule for response in old + new for rule in response.rules}
        first = min(response.at for response in differing or new)
        comment = next(each.comment for each in earlier + firings if each.event.at == first)
        author = comment.author if comment else history.thread.reporter
        post = Post(author.login, (comment or history.thread).body[:_POST_KEPT])
        thread = Thread(history.thread.number, history.thread.title, url=history.thread.url)
        # If no rule changed, a fact or a setting did.
        blamed = sorted((involved & self._changed) or involved)
        self.threads.append(DifferingThread(thread, kind, blamed, old, new, post))
        return self.threads[-1]

    @property
    def by_kind(self) -> dict[str, list[DifferingThread]]:
        return {kind: [each for each in self.threads if each.kind == kind] for kind in KINDS}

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
            if actions:
                others = [str(a) for a in actions if not isinstance(a, PostComment)]
                revised = [without_footer(a.body) for a in actions if isinstance(a, ReviseComment)]
                responses.append(
                    Response(event.kind, event.at, shadow, rules, text, others, revised)
                )
    return responses


def _effect(response: Response) -> tuple[Any, ...]:
    return (
        response.at,
        response.shadow,
        response.words,
        sorted(response.actions),
        response.revisions,
    )


def _is_in(response: Response, responses: list[Response]) -> bool:
    return _effect(response) in map(_effect, responses)


def _kind(old: list[Response], new: list[Response], *, shadow: bool) -> str | None:
    sides = [[r for r in side if r.shadow == shadow] for side in (old, new)]
    said, says = ([(r.at, r.words) for r in side if r.text] for side in sides)
    if says and not said:
        return "newly_replies"
    if said != says:
        return "replies_differently" if says else "no_longer_replies"
    did, does = (sorted((r.at, action) for r in side for action in r.actions) for side in sides)
    if did != does:
        return "acts_differently"
    revised, revises = ([(r.at, r.revisions) for r in side if r.revisions] for side in sides)
    return "replies_differently" if revised != revises else None
