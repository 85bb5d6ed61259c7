"""What the App's own comments and changes tell of the ledger."""

from msgspec.structs import replace

from bot.engine import asks, checklists, labels, once, own_labels, rounds, waiting, wording
from bot.engine.builder import Match, PlanBuilder, Request
from bot.engine.marker import Marker, marker_of
from bot.engine.own_labels import LabelChange, every_rule
from bot.engine.recall import causes
from bot.engine.recall.past import Cause, Past
from bot.model import Ask, Change, Comment, Label
from bot.model.actions import AddLabels, Close
from bot.model.codec import deep_copy
from bot.rules.effects import AskFor


def commented(past: Past, comment: Comment) -> None:
    marker = marker_of(comment)
    if marker and marker.key != past.repeats:
        causes.add_due_clocks(past)
        builder = past.clock_builder()
        once.claim_marker(builder, marker, comment)
        causes.note_speakers(past, marker.rules)
        past.memory.last_speakers, past.closes = list(marker.rules), marker.details.closes
        if ask := marker.details.ask or _ask_of_version_1_0(past, marker, comment):
            _asked(past, builder, ask, comment)
    past.add(comment)


def _asked(past: Past, builder: PlanBuilder, shown: Ask, comment: Comment) -> None:
    """The comment shows the ask as it was last revised. Its answers count from that revision."""
    ask = replace(deep_copy(shown), comment_id=comment.id)
    earlier = asks.open_ask(builder, ask.person(past.thread))
    if earlier and earlier.is_answered_by(earlier.given):
        _answered(past, earlier)
        kept = [LabelChange("label", label) for label in ask.labels if label in earlier.labels]
        own_labels.follow(builder, every_rule, kept)
    elif earlier:
        earlier.state = "replaced"
        if not earlier.handed_over:
            asks.restart_clocks(builder, earlier, ask)
    past.memory.asks.append(ask)


def _ask_of_version_1_0(past: Past, marker: Marker, comment: Comment) -> Ask | None:
    """Its marker has no details, so they are taken from the checklist and the rules."""
    login, titles = wording.read_checklist(comment.body)
    facts = {past.rules.fact_named(title) or title: is_given for title, is_given in titles.items()}
    if not facts:
        return None
    rules = [past.rules.rules[rule] for rule in marker.rules if rule in past.rules.rules]
    effects = {r.id: effect for r in rules for effect in r.effects if isinstance(effect, AskFor)}
    ask = Ask(login, list(facts), list(effects or marker.rules), marker.key, comment.created)
    ask.given = [fact for fact, is_given in facts.items() if is_given]
    bystanders = (c.author for c in past.comments if not c.author.is_same(past.thread.reporter))
    if not any(person.is_named(login) for person in bystanders):
        ask.labels = list(dict.fromkeys(label for e in effects.values() for label in e.labels))
    return ask


def revised(past: Past, comment: Comment) -> None:
    """If the ask's label is still to come off, it stays open, so that the planner sees to that."""
    builder = past.clock_builder()
    for ask in past.memory.open_asks:
        if ask.comment_id == comment.id and ask.is_answered_by(ask.given):
            on = (label for label in ask.labels if label in past.thread.labels)
            if not any(checklists.is_for_ask(builder, ask, label) for label in on):
                _answered(past, ask)


def _answered(past: Past, ask: Ask) -> None:
    ask.state = "answered"
    past.memory.stop_clocks(ask.labels)


def changed(past: Past, change: Change) -> None:
    causes.add_due_clocks(past)
    memory, label = past.memory, Label(change.subject)
    asking = [ask for ask in memory.open_asks if label in ask.labels]
    if change.kind == "label":
        _labelled(past, change, asking)
    elif change.kind == "unlabel":
        _unlabelled(past, change, [ask for ask in asking if not ask.handed_over])
    else:
        match = causes.explain(past, change)
        if change.kind == "close":
            _closed(past, match)
        elif change.kind == "reopen":
            _reopened(past)
        past.add(change)


def _labelled(past: Past, change: Change, asking: list[Ask]) -> None:
    label, memory = Label(change.subject), past.memory
    is_expected = any(not ask.handed_over for ask in asking)
    match = None if is_expected else causes.explain(past, change)
    is_askers = match is not None and label in match.requested.ask_labels
    is_commanded = match is not None and match.is_command and not is_askers
    rule_id = match.rule.id if match else ""
    if asking:
        rule_id = asking[0].rules[0]
    labels.remember_added(memory, [label], Request(AddLabels((label,)), rule_id, is_commanded))
    if is_commanded:
        memory.removed_by_command.discard(label)
    past.add(change)
    builder = past.builder("label", change.actor, label=label)
    rounds.start(builder, label)
    if match and is_askers and not asking:
        _checklist_was_deleted(past, match)
    was_set_by_a_rule = match is not None and not (is_askers or is_commanded)
    if (
        is_expected
        or (asking and is_askers)
        or was_set_by_a_rule
        or label not in past.rules.ask_labels
    ):
        own_labels.follow(builder, every_rule, [LabelChange("label", label)])
    _may_trigger_rules(past, builder)


def _checklist_was_deleted(past: Past, match: Match) -> None:
    """Only its label is left. That waives the facts."""
    person, requested = asks.person_asked(match), match.requested
    facts = requested.facts + requested.optional_facts
    ask = Ask(person.login, facts, [match.rule.id], "", past.fetched.now, account=person.id)
    ask.state = "ended"
    past.memory.asks.append(ask)


def _unlabelled(past: Past, change: Change, asking: list[Ask]) -> None:
    label = Label(change.subject)
    match = causes.explain(past, change)
    for ask in asking:
        shown = next((c for c in past.comments if c.id == ask.comment_id), None)
        if ask.is_answered_by(ask.given) and shown and shown.updated <= change.at:
            _answered(past, ask)
        elif not match:
            _handed_over(past, ask)
    if match and match.is_command and not past.rules.is_status(label):
        past.memory.removed_by_command.add(label)
    past.add(change)
    builder = past.builder("unlabel", change.actor, label=label)
    own_labels.follow(builder, every_rule, [LabelChange("unlabel", label)])
    _may_trigger_rules(past, builder)


def _may_trigger_rules(past: Past, builder: PlanBuilder) -> None:
    if "self" in past.rules.labels_from:
        past.causes.append(Cause(builder.context))
        own_labels.start_clocks_of_removal(builder, builder.context, every_rule)


def _reopened(past: Past) -> None:
    memory = past.memory
    ask = asks.open_ask(past.clock_builder(), past.thread.reporter)
    if ask and memory.closed_unanswered:
        _handed_over(past, ask)
    memory.closed = memory.closed_unanswered = False


def _handed_over(past: Past, ask: Ask) -> None:
    ask.handed_over = True
    past.memory.stop_clocks(ask.labels)


def _closed(past: Past, match: Match | None) -> None:
    memory = past.memory
    memory.closed, memory.closed_unanswered = True, past.closes == "unanswered"
    if match and not past.closes:
        close = next(action for action in match.requested.actions if isinstance(action, Close))
        waiting.note_close(past.clock_builder(), match, close)
    past.closes = None
