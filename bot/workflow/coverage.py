"""Whether an event needs a run at all. A workflow keeps nothing, so it need note nothing."""

from bot.engine import muting, policy
from bot.engine.prefilter import may_act_in
from bot.engine.relevance import has_ask_label, why_passed_over
from bot.model import Event
from bot.rules import RuleSet


def why_not_covered(event: Event, rules: RuleSet) -> str | None:
    kind = event.thread.kind
    in_kind = [r for r in rules.rules.values() if r.mode != "off" and may_act_in(r, kind)]
    if why := policy.why_read_only(event):
        return why
    if policy.is_by_ignored_bot(event, rules):
        return why_passed_over(event, rules)
    if not in_kind:
        return f"no rule acts in {kind.replace('_', ' ')}s"
    candidates = rules.candidates(event, rules.index.candidates(event.thread.title, event.body))
    if any(rule in in_kind and not rule.after for rule in candidates):
        return None
    may_answer = event.kind == "comment" or event.edit is not None
    is_awaited = has_ask_label(event, rules) or any(rule.asks or rule.closes for rule in in_kind)
    if (may_answer and is_awaited) or (event.brings_text and muting.may_hold_command(event.body)):
        return None
    if waiting := [rule.id for rule in candidates if rule in in_kind]:
        return f"a later sweep sees to the wait of {', '.join(waiting)}"
    return why_passed_over(event, rules)
