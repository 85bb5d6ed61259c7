"""Shadow mode: the planner runs as usual, on a simulated thread, and nothing is sent.

The simulated thread is the real one plus what the shadow rules would have done to it so far, which
the shadow half of the ledger remembers.
"""

import dataclasses

from msgspec.structs import replace

from bot.engine.event_context import EventContext
from bot.engine.marker import Marker
from bot.model import Comment, Ledger, Person, RuleState, Step, Tally


def simulate(real: EventContext, memory: RuleState) -> EventContext:
    thread = real.thread.with_labels(memory.labelled)
    if memory.closed:
        thread = replace(thread, state="closed")
    fetched = dataclasses.replace(real.fetched, simulated_comments=_deliver_checklists(memory))
    return EventContext(replace(real.event, thread=thread), fetched, real.rules)


def _deliver_checklists(memory: RuleState) -> list[Comment]:
    """Give each open ask a comment, which holds only its marker, and return those comments."""
    app, comments = Person(bot=True, this_app=True), []
    for number, ask in enumerate(memory.open_asks, 1):
        ask.comment_id = -number  # no real comment has a negative id
        marker = Marker(ask.key, ask.login, tuple(ask.rules))
        comments.append(Comment(ask.comment_id, app, str(marker)))
    return comments


def stop_clocks_of_finished_asks(before: Ledger, after: Ledger) -> None:
    """A shadow rule may be waiting on a live ask's label. It stops when that ask is over."""
    for earlier, ask in zip(before.live.asks, after.live.asks, strict=False):
        was_waiting = earlier.state == "open" and not earlier.handed_over
        if was_waiting and (ask.state in ("answered", "ended") or ask.handed_over):
            after.shadow.stop_clocks(ask.labels)


def marked(trace: list[Step]) -> list[Step]:
    return [replace(step, shadow=True) for step in trace]


def counted(tallies: list[Tally]) -> list[Tally]:
    """Nobody can answer or undo what was not sent, so only the firings are counted."""
    return [(rule, "shadow") for rule, metric in tallies if metric == "fired"]
