"""Rules with `on: {idle: …}`. Their clocks are not stored, but follow from the last update."""

from bot.engine.context import Context, RuleSkipped
from bot.engine.marker import marker_of
from bot.model import MINUTE, Clock, Person, RuleState, Thread
from bot.model.queries import Comments, Timeline
from bot.rules import Rule, RuleSet


def clock_of(rule: Rule, thread: Thread, since: float) -> Clock:
    return Clock(rule.id, since, since + rule.wait, "idle", thread.reporter)


def clocks_of(thread: Thread, state: RuleState, rules: RuleSet) -> list[Clock]:
    """One for each rule that covers the thread, whether it is due or not."""
    # A shadow rule or a reaction does not update the thread, but resets its age all the same.
    since = max([thread.updated, *state.idle.values()])
    return [
        clock_of(rule, thread, since)
        for rule in rules.idle_rules
        if rule.covers(thread) and (thread.state == "open" or rule.covers_closed)
    ]


def check_armed(context: Context, rule_id: str) -> None:
    """Raises `RuleSkipped` if the rule has fired, and no person has done anything since."""
    fired = context.state.idle.get(rule_id)
    if fired is None or was_active_since(context, fired):
        return
    # A later write hides an edit of the opening post. The rule's reply tells what that said then.
    markers = (marker_of(c) for c in context.get(Comments()) if c.created > fired - MINUTE)
    if all(m.details.opening in ("", context.thread.digest) for m in markers if m):
        raise RuleSkipped("it has fired already, and nobody has done anything since")


def was_active_since(context: Context, moment: float, own_write: float = 0) -> bool:
    """Whether a person has done anything. `own_write` is when the App made one not listed yet."""
    is_listed = any(at > moment and not who.bot for at, who in _activity(context))
    return is_listed or has_unexplained_update(context, max(moment, own_write))


def was_updated_by_others(context: Context, moment: float) -> bool:
    """Bots count too, as a bot's comment can hide the push that came before it."""
    is_listed = any(at > moment and not who.this_app for at, who in _activity(context))
    return is_listed or has_unexplained_update(context, moment)


def has_unexplained_update(context: Context, since: float = 0) -> bool:
    """An update that neither list explains was an edit of the opening post, or a push."""
    return context.thread.updated > max([since, *(at for at, _ in _activity(context))]) + MINUTE


def _activity(context: Context) -> list[tuple[float, Person]]:
    comments = [(comment.updated, comment.author) for comment in context.get(Comments())]
    return comments + [(change.at, change.actor) for change in context.get(Timeline())]
