"""Decide whether one rule fires, and add what it does to the draft."""

from msgspec.structs import replace

from bot.engine import asks, wording
from bot.engine.builder import PlanBuilder
from bot.engine.event_context import EventContext
from bot.engine.marker import marker_of
from bot.engine.policy import MAX_COMMENTS, MAX_PARAGRAPHS, MAX_REPLY_LENGTH
from bot.engine.text_cache import TooCostly
from bot.model import Action, Event, Step
from bot.rules import Rule
from bot.rules.conditions import label_matches
from bot.rules.effects import RequestedActions, RequestedLabel
from bot.rules.templates import RenderError
from bot.rules.verdicts import Unknown, Verdict


class RuleSkipped(Exception):
    """The rule does not fire, for this reason."""


def consider(draft: PlanBuilder, rule: Rule, scene: EventContext) -> None:
    """Fire the rule or say why not. `scene` is the trigger, which for a clock lies in the past."""
    try:
        verdict = triggered(draft, rule, scene)
        wishes = RequestedActions()
        variables = scene.variables(rule, verdict)
        for effect in rule.effects:
            effect.add_to(wishes, variables)
        _resolve_labels(draft, rule, wishes)
        _check_close(draft, wishes)
        _check_speech(draft, rule, scene.event, wishes)
    except (RuleSkipped, RenderError, TooCostly) as reason:
        draft.note(str(reason), rule.id)
        return
    _fire(draft, rule, scene.event, wishes)
    spans = tuple(hit.span for hit in verdict.hits)
    draft.trace.append(Step(rule.id, True, verdict.why or "always", draft.shadow, spans))


def triggered(draft: PlanBuilder, rule: Rule, scene: EventContext) -> Verdict:
    """The rule's conditions hold, newly so after an edit, and it may still fire. Or `RuleSkipped`."""
    if draft.muted and not rule.command:
        raise RuleSkipped("the thread is muted")
    _check_once(draft, rule, scene.event)
    verdict = _verdict(rule, scene)
    if not verdict.holds:
        raise RuleSkipped(verdict.why)
    if (earlier := scene.before_edit()) and _verdict(rule, earlier).holds:
        raise RuleSkipped("it matched before the edit too")
    return verdict


def _verdict(rule: Rule, scene: EventContext) -> Verdict:
    try:
        return rule.condition.check(scene)
    except Unknown as unknown:
        if unknown.need:
            raise
        return Verdict(True, "it may hold later")


def _claims(rule: str, event: Event) -> dict[str, str]:
    """What a firing uses up, for each kind of `once`. A post and its edits are one event."""
    post = event.comment.id if event.comment else "open"
    return {
        "thread": rule,
        "author": f"{rule}@{event.actor.login.casefold()}",
        "event": f"{rule}#{post if event.brings_text else event.key}",
    }


def _check_once(draft: PlanBuilder, rule: Rule, event: Event) -> None:
    if _claims(rule.id, event)[rule.once] in draft.memory.claims:
        raise RuleSkipped(f"once: it has already fired for this {rule.once}")


def _resolve_labels(draft: PlanBuilder, rule: Rule, wishes: RequestedActions) -> None:
    """Put the repository's spelling on a user's labels, and the thread's on removals."""
    named = [wish.name for wish in wishes.labels + wishes.unlabels if wish.from_user]
    spelling = draft.scene.known.need_labels(named)
    unknown = [name for name, spelt in spelling.items() if not spelt]
    names = (spelling[wish.name] if wish.from_user else wish.name for wish in wishes.labels)
    wishes.labels = [RequestedLabel(name) for name in names if name]
    barred = [
        wish.name
        for wish in wishes.labels
        if rule.command
        and draft.is_overruled(Action("label", (wish.name,)))
        and not draft.thread_now().label(wish.name)
    ]
    if wishes.user_picks_labels and (unknown or barred or not wishes.labels):
        wishes.unlabels = []  # a slip in "update [...]" must not strip the thread
    if rule.command and (unknown or barred):
        wishes.paragraphs.append(wording.labels_refused(unknown, barred))
    if wishes.unlabels:
        wishes.unlabels = [
            RequestedLabel(label)
            for label in draft.thread_now().labels
            if any(_names(wish, label) for wish in wishes.unlabels)
        ]


def _check_close(draft: PlanBuilder, wishes: RequestedActions) -> None:
    """A rule that may not close must not announce that it does."""
    for action in wishes.actions:
        if action.kind == "close" and draft.is_overruled(action):
            raise RuleSkipped("a person has reopened the thread since")


def _names(wish: RequestedLabel, label: str) -> bool:
    if wish.from_user:
        return wish.name.casefold() == label.casefold()
    return label_matches(wish.name, label)


def _check_speech(draft: PlanBuilder, rule: Rule, event: Event, wishes: RequestedActions) -> None:
    """Hold back a rule whose words would be unwanted or one too many."""
    if wishes.facts:
        wishes.facts = asks.still_missing(draft, event.writer, wishes.facts)
        if reason := asks.why_not_ask(draft, event.writer, wishes.facts):
            raise RuleSkipped(reason)
    if not (wishes.paragraphs or wishes.facts):
        return
    _recall_comments(draft)
    _check_once(draft, rule, event)
    if not wishes.paragraphs and asks.open_ask(draft, event.writer):
        return
    if not (reason := _why_not_speak(draft, wishes)):
        return
    if not rule.command or wishes.facts or wishes.actions:
        raise RuleSkipped(reason)
    draft.note(f"the reply to a command is left out: {reason}")
    wishes.paragraphs = []


def _why_not_speak(draft: PlanBuilder, wishes: RequestedActions) -> str | None:
    paragraphs = draft.paragraphs + wishes.paragraphs
    if draft.muted:
        return "the thread is muted"
    if draft.scene.event.key in draft.memory.comments:
        return "this event was answered already"
    if len(draft.memory.comments) >= MAX_COMMENTS:
        return f"the thread has had its {MAX_COMMENTS} comments"
    if len(paragraphs) > MAX_PARAGRAPHS or sum(map(len, paragraphs)) > MAX_REPLY_LENGTH:
        return "the comment is long enough already"
    return None


def _recall_comments(draft: PlanBuilder) -> None:
    """Learn from the App's own comments, in case the database has lost them."""
    if draft.shadow:
        return
    for marker in filter(None, map(marker_of, draft.scene.known.need_comments())):
        draft.memory.comments.add(marker.key)
        for rule in marker.rules:
            draft.memory.claims |= {rule, f"{rule}@{marker.login.casefold()}"}


def _fire(draft: PlanBuilder, rule: Rule, event: Event, wishes: RequestedActions) -> None:
    memory = draft.memory
    claims = _claims(rule.id, event)
    memory.claims |= {claims["thread"], claims["author"], claims[rule.once]}
    draft.tallies.append((rule.id, "shadow" if draft.shadow else "fired"))
    if wishes.paragraphs:
        draft.paragraphs += [text for text in wishes.paragraphs if text not in draft.paragraphs]
        draft.speakers.append(rule.id)
    if wishes.facts:
        asks.add_ask(draft, rule, event.writer, wishes)
    _change_labels(draft, rule, wishes)
    for action in wishes.actions:
        reacts_to = event.comment.id if event.comment and action.kind == "react" else 0
        draft.want(replace(action, comment_id=reacts_to), rule.id)
        if action.kind == "close" and (rule.after or wishes.facts):
            ask = asks.open_ask(draft, event.thread.reporter)
            if ask and event.thread.state == "open":
                ask.closed_thread = True


def _change_labels(draft: PlanBuilder, rule: Rule, wishes: RequestedActions) -> None:
    """A command is a person's decision: other rules do not put back what it took off."""
    dismissed = draft.memory.dismissed
    for wish in wishes.unlabels:
        draft.want(Action("unlabel", (wish.name,)), rule.id)
        if rule.command:
            dismissed.add(wish.name.casefold())
    for wish in wishes.labels:
        if rule.command:
            dismissed.discard(wish.name.casefold())
        if wish.name.casefold() in dismissed:
            draft.note(f"label {wish.name}: left out, because a person has decided otherwise")
        elif rule.command or wishes.unlabels or not draft.scene.thread.label(wish.name):
            draft.want(Action("label", (wish.name,)), rule.id)
