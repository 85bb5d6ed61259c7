"""Rules with `on: {idle: …}`. Their clocks are not stored, but follow from the last update."""

from bot.engine import once
from bot.engine.builder import PlanBuilder, RuleSkipped
from bot.model import MINUTE, Clock, RuleState, Thread
from bot.model.queries import Comments, Timeline
from bot.rules import RuleSet


def clocks_of(thread: Thread, memory: RuleState, rules: RuleSet) -> list[Clock]:
    """One for each rule that covers the thread, whether it is due or not."""
    # A shadow rule or a reaction does not update the thread, but resets its age all the same.
    since = max([thread.updated, *memory.idle.values()])
    return [
        Clock(rule.id, since, since + rule.wait, "idle", thread.reporter)
        for rule in rules.idle_rules
        if thread.state == "open" or rule.covers_closed
    ]


def check_armed(builder: PlanBuilder, rule_id: str) -> None:
    """Raises `RuleSkipped` if the rule has fired, and no person has done anything since."""
    once.read_markers(builder)
    if (fired := builder.memory.idle.get(rule_id)) is None:
        return
    context = builder.context
    activity = [(comment.updated, comment.author) for comment in context.get(Comments())]
    activity += [(change.at, change.actor) for change in context.get(Timeline())]
    if any(at > fired and not who.bot for at, who in activity):
        return
    # An update that neither list explains was an edit of the opening post, or a push.
    if context.thread.updated <= max([fired, *(at for at, _ in activity)]) + MINUTE:
        raise RuleSkipped("it has fired already, and nobody has done anything since")
