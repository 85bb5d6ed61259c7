"""Count what rules would have done, in memory that does not grow with the history."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bot.model import Comment, DueClock, Event, Label, Plan, Repository, Span
from bot.model.releases import version_in
from bot.replay.advisers import NO_ADVISERS, Advisers, Consultation
from bot.replay.highlights import document_of
from bot.replay.history import History, Replay
from bot.replay.regulars import Regulars
from bot.replay.review import counted
from bot.replay.simulation import REPOSITORY
from bot.rules import RuleSet

SAMPLES = 3
_CONTEXT = 40
_ALWAYS_UNKNOWN = (
    "History does not tell when a text was edited or a label was set, so texts are read as they "
    "last stood. {} "
    "Any label that a command names is taken to exist, and maintainers are guessed from their "
    "association. A regular is known only by the threads in this history. Assignees and "
    "milestones are the last ones, and `latest` is {}."
)
_WITH_LABELS = "A thread's last labels are taken as set by its reporter when it was opened."
_WITHOUT_LABELS = (
    "Threads start without labels, so no rule that depends on a person's label fires; see --labels."
)
_MOST_COMMENTS_FROM_GH = 100
_GAPS = {
    "cut": f"Threads with exactly {_MOST_COMMENTS_FROM_GH} comments: {{:,}}. `gh issue list` stops "
    "there, so later ones may be missing. To replay them, give owner/repo.",
    "anonymous": "Comments without an author: {:,}. Each is a new bystander's and answers no ask.",
    "orphaned": "Threads without an author: {:,}. No one in them is the reporter or can be asked.",
    "undated": "Threads without a date: {:,}. No clock runs in them.",
    "unlisted": "Comments that the export counts but does not hold: {:,}. To replay them, use "
    "`gh issue list --json comments,…`, or give owner/repo.",
}


@dataclass(frozen=True, slots=True)
class Firing:
    """An event on which rules fired, or on which the App followed up, as on an answer."""

    event: Event | DueClock
    plan: Plan
    excerpts: dict[str, str]  # by rule
    consultations: list[Consultation]
    comment: Comment | None  # that set it off, even if that was before a wait


@dataclass(slots=True)
class RuleScore:
    fired: int = 0
    threads: int = 0
    samples: list[tuple[int, str]] = field(default_factory=list)
    labelled: int = 0  # threads in which it set a label that is not a passing one
    ended_with_label: int = 0  # those of them that had the label in the end
    missed: int = 0  # threads that ended with one of its labels, which it did not set
    missed_samples: list[int] = field(default_factory=list)
    chased: int = 0  # times that it reminded or closed
    after_maintainer: int = 0  # those of them when a maintainer had written already
    pointed: int = 0  # times that it fired for a hit that the language model picked
    maintainers_linked: int = 0  # those of them where maintainers linked a thread or a page
    same_target: int = 0  # and those where they linked that very hit

    @property
    def verdict(self) -> str:
        """What history says of the rule, where it can say anything."""
        parts = []
        if self.labelled:
            parts.append(f"{self.ended_with_label:,} of {self.labelled:,} ended up with its label.")
        if self.missed:
            numbers = ", ".join(f"#{number}" for number in self.missed_samples)
            parts.append(
                f"It missed {counted(self.missed, 'thread')} with its label, as {numbers}."
            )
        if self.chased:
            parts.append(
                f"A maintainer had already written in {self.after_maintainer:,} of {self.chased:,}."
            )
        if self.pointed:
            parts.append(
                f"Maintainers linked the same target for {self.same_target:,} of its "
                f"{counted(self.pointed, 'pointer')}, and something else for "
                f"{self.maintainers_linked - self.same_target:,}."
            )
        return " ".join(parts)


class Backtest:
    def __init__(
        self,
        rules: RuleSet,
        now: float,
        repository: Repository = REPOSITORY,
        regulars: Regulars | None = None,
        *,
        with_labels: bool = False,
        latest: str = "",
    ) -> None:
        self._latest = version_in(latest)
        self._setting: dict[Label, list[str]] = defaultdict(list)  # the rules that volunteer each
        for rule in rules.rules.values():
            is_unasked = rule.mode != "off" and not rule.condition.has_command
            for label in rule.labels_set if is_unasked else ():
                if not (label in rules.ask_labels or rules.is_status(label)):
                    self._setting[label].append(rule.id)
        self._with_labels = with_labels
        self._regulars = regulars
        self.rules = rules
        self.threads = self.events = self.replies = self.asks = self.answered = 0
        self.replies_by_clock = 0
        self.idle: list[str] = []  # the rules that lack a language model
        self._has_seen_labels = False
        self._gaps: Counter[str] = Counter()
        self.scores = {rule.id: RuleScore() for rule in rules.rules.values() if rule.mode != "off"}
        self._now = now
        self._repository = repository

    def add(self, history: History, advisers: Advisers = NO_ADVISERS) -> list[Firing]:
        replay = Replay(
            history, self.rules, self._repository, self._regulars, with_labels=self._with_labels
        )
        replay.simulation.advisers = advisers
        replay.simulation.thread.latest = self._latest
        self.idle = self.rules.idle_without_model if advisers.picker.why_idle else []
        firings = []
        for event, plan in replay.plans(self._now):
            self.events += event.brings_text
            self.replies += plan.reply is not None
            self.replies_by_clock += plan.reply is not None and event.kind == "clock"
            if plan.fired or plan.shadow_fired or plan.actions or plan.shadow_actions:
                asked = replay.simulation.consultations.get(event.key, [])
                comment = event.comment or replay.simulation.thread.posted.get(plan.post)
                excerpts = self._excerpts(event, comment, plan)
                firings.append(Firing(event, plan, excerpts, asked, comment))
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
        self._has_seen_labels |= bool(history.thread.labels)
        if history.has_labels:
            self._score_labels(history, firings)
        self._score_chasing(history, firings)
        self._score_pointers(history, firings)
        return firings

    def _score_labels(self, history: History, firings: list[Firing]) -> None:
        requested: dict[str, set[Label]] = defaultdict(set)
        for firing in firings:
            for attribution in firing.plan.attributions + firing.plan.shadow_attributions:
                label = Label(attribution.label)
                is_passing = label in self.rules.ask_labels or self.rules.is_status(label)
                if attribution.action == "label" and not is_passing:
                    requested[attribution.rule].add(label)
        for rule, labels in requested.items():
            self.scores[rule].labelled += 1
            self.scores[rule].ended_with_label += labels.issubset(history.thread.labels)
        missing = {
            rule
            for label in history.thread.labels
            for rule in self._setting.get(label, ())
            if label not in requested.get(rule, ())
        }
        for rule in missing.difference(self.idle):
            self.scores[rule].missed += 1
            if len(self.scores[rule].missed_samples) < SAMPLES:
                self.scores[rule].missed_samples.append(history.thread.number)

    def _score_chasing(self, history: History, firings: list[Firing]) -> None:
        for firing in firings:
            for rule in (self.rules.rules[name] for name in firing.excerpts):
                if rule.closes or (rule.wait and rule.speaks):
                    score = self.scores[rule.id]
                    score.chased += 1
                    score.after_maintainer += history.first_by_maintainer < firing.event.at

    def _score_pointers(self, history: History, firings: list[Firing]) -> None:
        for firing in firings:
            if hit := next(filter(None, (each.pointer for each in firing.consultations)), None):
                # The service backtests pull requests, and loads the search only for a rule.
                from bot.replay.maintainers_links import maintainers_linked

                has_any, has_same = maintainers_linked(history, hit)
                for name in (name for name in firing.excerpts if self.rules.rules[name].points):
                    self.scores[name].pointed += 1
                    self.scores[name].maintainers_linked += has_any
                    self.scores[name].same_target += has_same

    @property
    def never_fired(self) -> list[str]:
        silent = (rule for rule, score in self.scores.items() if not score.fired)
        return [rule for rule in silent if rule not in self.idle]

    @property
    def ranking(self) -> list[tuple[str, RuleScore]]:
        fired = ((rule, score) for rule, score in self.scores.items() if score.fired)
        return sorted(fired, key=lambda pair: -pair[1].fired)

    @property
    def summary(self) -> str:
        share = (self.replies - self.replies_by_clock) / max(1, self.events)
        replies = "1 reply" if self.replies == 1 else f"{self.replies:,} replies"
        sentences = [
            f"{counted(self.threads, 'thread')}, {counted(self.events, 'event')}, {replies}.",
            f"{share:.1%} of events got a reply at once.",
        ]
        if self.replies_by_clock:
            sentences.append(f"Replies after a wait: {self.replies_by_clock:,}.")
        if self.asks:
            sentences.append(f"{self.answered:,} of {self.asks:,} asks were later answered.")
        if self.asks and self._gaps["anonymous"]:
            sentences.append("Comments without an author answer none.")
        return " ".join(sentences)

    @property
    def caveat(self) -> str:
        """What this history cannot tell."""
        gaps = [_GAPS[gap].format(count) for gap, count in self._gaps.items() if count]
        if any(score.labelled for score in self.scores.values()) and not self._has_seen_labels:
            gaps.append("None of these threads has a label, so the labels' scores say nothing.")
        labels = _WITH_LABELS if self._with_labels else _WITHOUT_LABELS
        latest = f"always {self._latest}" if self._latest else "unknown; see --latest"
        return " ".join([_ALWAYS_UNKNOWN.format(labels, latest), *gaps])

    def _excerpts(
        self, event: Event | DueClock, comment: Comment | None, plan: Plan
    ) -> dict[str, str]:
        document = document_of(comment, event.thread, self.rules)
        excerpts = {}
        for step in plan.trace:
            if step.fired and step.rule:
                text = document.body[: 2 * _CONTEXT] if comment else document.title
                if step.spans:
                    span = step.spans[0]
                    text = _around(span, document.title if span.in_title else document.body)
                excerpts[step.rule] = " ".join(text.split())
        return excerpts


def _around(match: Span, text: str) -> str:
    """The match with a little before and after it. It starts with a whole word where it can."""
    start = max(0, match.start - _CONTEXT // 2)
    space = text.find(" ", start, match.start)
    if start > 0 and space >= 0:
        start = space + 1
    return text[start : min(match.end, match.start + 2 * _CONTEXT) + _CONTEXT]
