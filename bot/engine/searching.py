"""Look up the hits that a rule's templates show."""

from msgspec.structs import replace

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
    search = trigger.post_to_search_for(is_command=verdict.is_command)
    words = " ".join(verdict.args)
    return replace(search, title=words, body="", subject=f"words {words}") if words else search
