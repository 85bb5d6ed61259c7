"""Look up the hits that a rule's templates show."""

from bot.engine.view import View
from bot.model.hits import Hits, Search
from bot.model.queries import SimilarDocs, SimilarThreads
from bot.rules import Rule, hit_values
from bot.rules.verdicts import Verdict

Found = dict[str, Hits]
"""By template variable."""

_QUERIES = {"similar": SimilarThreads, "similar_docs": SimilarDocs}


def look_up(rule: Rule, trigger: View, verdict: Verdict) -> Found:
    search = _search_for(trigger, verdict)
    return {name: trigger.get(_QUERIES[name](search)) for name in sorted(rule.shown_hits)}


def samples(rule: Rule) -> Found:
    """Stand-ins, for telling what the rule would do without a search."""
    return dict.fromkeys(rule.shown_hits, Hits(hit_values.SAMPLES))


def _search_for(trigger: View, verdict: Verdict) -> Search:
    thread = trigger.thread
    if verdict.args:
        title, body = " ".join(verdict.args), ""
    else:
        title, body = thread.title, thread.body if verdict.is_command else trigger.event.body
    docs = trigger.context.rules.docs
    return Search(title, body, thread.number, thread.created, docs, verdict.is_command)
