"""Count what rules would have done, in memory that does not grow with the history."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.model import Event, Plan, Repository, Thread
from bot.reading.document import Document
from bot.replay.history import History, Replay
from bot.replay.regulars import Regulars
from bot.replay.review import counted
from bot.replay.simulation import REPOSITORY
from bot.rules import RuleSet

SAMPLES = 3
_CONTEXT = 40
_ALWAYS_UNKNOWN = (
    "History does not tell when a text was edited or a label was set, so texts are read as they "
    "last stood, threads start without labels, and no rule that waits for a person's label fires. "
    "Any label that a command names is taken to exist, and maintainers are guessed from their "
    "association. A regular is known only by the threads in this history. Assignees and "
    "milestones are the last ones, and there is no `latest` release."
)
_MOST_COMMENTS_FROM_GH = 100
_GAPS = {
    "cut": "Threads with exactly 100 comments: {:,}. `gh issue list` stops there, so later ones "
    "may be missing. To replay them, give owner/repo.",
    "anonymous": "Comments without an author: {:,}. Each is a new bystander's and answers no ask.",
    "orphaned": "Threads without an author: {:,}. No one in them is the reporter or can be asked.",
    "undated": "Threads without a date: {:,}. No clock runs in them.",
    "unlisted": "Comments that the export counts but does not hold: {:,}. To replay them, use "
    "`gh issue list --json comments,…`, or give owner/repo.",
}


@dataclass(frozen=True, slots=True)
class Firing:
    """An event on which rules fired."""

    event: Event
    plan: Plan
    excerpts: dict[str, str]  # by rule


@dataclass(slots=True)
class RuleScore:
    fired: int = 0
    threads: int = 0
    samples: list[tuple[int, str]] = field(default_factory=list)


class Backtest:
    def __init__(
        self,
        rules: RuleSet,
        now: float,
        repository: Repository = REPOSITORY,
        regulars: Regulars | None = None,
    ) -> None:
        self._regulars = regulars
        self.rules = rules
        self.threads = self.events = self.replies = self.asks = self.answered = 0
        self.replies_by_clock = 0
        self._gaps: Counter[str] = Counter()
        self.scores = {rule.id: RuleScore() for rule in rules.rules.values() if rule.mode != "off"}
        self._now = now
        self._repository = repository

    def add(self, history: History) -> list[Firing]:
        replay = Replay(history, self.rules, self._repository, self._regulars)
        firings = []
        for event, plan in replay.plans(self._now):
            self.events += event.brings_text
            self.replies += plan.reply is not None
            self.replies_by_clock += plan.reply is not None and event.kind == "clock"
            if plan.fired or plan.shadow_fired:
                firings.append(Firing(event, plan, self._excerpts(event, plan)))
        self.threads += 1
        self._gaps.update(
            anonymous=history.anonymous,
            undated=not history.is_dated,
            unlisted=history.unlisted,
            cut=len(history.comments) == _MOST_COMMENTS_FROM_GH,
            orphaned=not history.thread.reporter.login,
        )
        asks = replay.simulation.ledger.live.asks
        self.asks += len(asks)
        self.answered += sum(ask.state == "answered" for ask in asks)
        for rule, times in Counter(r for firing in firings for r in firing.excerpts).items():
            score = self.scores[rule]
            score.fired += times
            score.threads += 1
            if len(score.samples) < SAMPLES:
                excerpt = next(f.excerpts[rule] for f in firings if rule in f.excerpts)
                score.samples.append((history.thread.number, excerpt))
        return firings

    @property
    def never_fired(self) -> list[str]:
        return [rule for rule, score in self.scores.items() if not score.fired]

    @property
    def ranking(self) -> list[tuple[str, RuleScore]]:
        fired = ((rule, score) for rule, score in self.scores.items() if score.fired)
        return sorted(fired, key=lambda pair: -pair[1].fired)

    @property
    def summary(self) -> str:
        share = (self.replies - self.replies_by_clock) / max(1, self.events)
        replies = "1 reply" if self.replies == 1 else f"{self.replies:,} replies"
        clocks = f", and {self.replies_by_clock:,} after a wait" if self.replies_by_clock else ""
        return (
            f"{counted(self.threads, 'thread')}, {counted(self.events, 'event')}, {replies} "
            f"(to {share:.1%} of events{clocks}). "
            f"{self.answered:,} of {self.asks:,} asks were later answered."
        )

    @property
    def caveat(self) -> str:
        """What this history cannot tell."""
        gaps = (_GAPS[gap].format(count) for gap, count in self._gaps.items() if count)
        return " ".join([_ALWAYS_UNKNOWN, *gaps])

    def _excerpts(self, event: Event, plan: Plan) -> dict[str, str]:
        document = Document(event.body, event.thread.title, ignore=self.rules.ignore)
        excerpts = {}
        for step in plan.trace:
            if step.fired and step.rule:
                text = document.body[: 2 * _CONTEXT] if event.comment else document.title
                for span in step.spans[:1] if event.brings_text else ():
                    whole = document.title if span.in_title else document.body
                    end = min(span.end, span.start + 2 * _CONTEXT) + _CONTEXT
                    text = whole[max(0, span.start - _CONTEXT // 2) : end]
                excerpts[step.rule] = " ".join(text.split())
        return excerpts


@dataclass(slots=True)
class Shift:
    """The threads in which one kind of thing changed."""

    count: int = 0
    examples: list[tuple[Thread, list[str]]] = field(default_factory=list)  # with their rules

    def add(self, thread: Thread, rules: Iterable[str]) -> None:
        self.count += 1
        if len(self.examples) < 2 * SAMPLES:
            self.examples.append((thread, sorted(set(rules))))


class Difference:
    """How new rules depart from old ones, thread by thread."""

    def __init__(self, old: Backtest) -> None:
        self.old = old
        self.newly, self.no_longer = Shift(), Shift()
        self.reworded, self.other_actions = Shift(), Shift()

    def add(self, history: History, new: list[Firing]) -> None:
        old = self.old.add(history)
        said, says = _replies(old), _replies(new)
        fired, fires = ({rule for f in side for rule in f.plan.fired} for side in (old, new))
        if said != says:
            shift = self.reworded if said and says else self.newly if says else self.no_longer
            speakers = (r for f in new + old if f.plan.reply for r in f.plan.fired)
            shift.add(history.thread, fired ^ fires or speakers)
        elif _other_actions(old) != _other_actions(new):
            self.other_actions.add(history.thread, fired ^ fires or fires)

    @property
    def shifts(self) -> dict[str, Shift]:
        return {
            "Newly replies": self.newly,
            "No longer replies": self.no_longer,
            "Replies differently": self.reworded,
            "Labels or acts differently": self.other_actions,
        }

    @property
    def summary(self) -> str:
        return (
            f"The change newly replies in {self.newly.count:,} of {self.old.threads:,} threads, "
            f"no longer in {self.no_longer.count:,}. It replies differently in "
            f"{self.reworded.count:,}, and only labels or acts differently in "
            f"{self.other_actions.count:,}."
        )


def _replies(firings: list[Firing]) -> list[tuple[float, str]]:
    """When and what, without the marker."""
    return [(f.event.at, f.plan.reply.rpartition("</sub>")[0]) for f in firings if f.plan.reply]


def _other_actions(firings: list[Firing]) -> list[str]:
    return sorted(str(action) for firing in firings for action in firing.plan.actions)
