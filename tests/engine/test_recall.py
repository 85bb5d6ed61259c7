"""The thread is the record: deciding from it alone gives the writes that the ledger gives."""

import random
import re
from collections import Counter

import pytest
from msgspec.structs import replace

from bot.engine.marker import read_marker
from bot.model import DAY, DueClock, Ledger, Wakeup
from bot.model.queries import Sources
from bot.replay.simulation import run_without_loop
from bot.runner import Attempt
from bot.runner.deciding import decide
from bot.runner.fetching import Fetcher
from bot.runner.unsaved_journal import UnsavedJournal
from tests.engine.conversation import Conversation

RULES = """
status_labels: [needs-info, waiting, attention, stale]
labels_from: [triager]
facts:
  steps: {title: Steps, section: Steps}
rules:
  - id: environment
    when: {words: crash, author: reporter}
    then: {ask: {for: python, also: os, label: needs-info}}
  - {id: steps, on: {label: bug}, then: {ask: {for: steps, label: needs-info}}}
  - {id: same-here, on: comment, once: author, when: {words: me too}, then: {ask: os}}
  - id: ask
    when: {command: /ask, author: maintainer}
    then: {ask: {for: "{{ args }}", label: needs-info}}
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {state: open}
    unless: {replied: maintainer}
    then: {reply: Any news?}
  - id: no-answer
    on: {label: needs-info}
    after: 21d
    when: {state: open}
    then: {reply: Closing., close: not_planned}
  - {id: hint, when: {words: cache}, then: {reply: See the docs., label: docs}}
  - {id: each-time, once: event, when: {words: ping}, then: {reply: Pong.}}
  - {id: quiet-label, when: {words: slow}, then: {label: performance}}
  - {id: untag, when: {command: /untag, author: maintainer}, then: {unlabel: "{{ args }}"}}
  - {id: tag, when: {command: /tag, author: maintainer}, then: {label: docs}}
  - id: answered
    on: comment
    when: {author: reporter, label: waiting}
    then: {unlabel: waiting, label: attention}
  - {id: give-up, on: {label: waiting}, after: 10d, when: {state: open}, then: {close: not_planned}}
  - {id: thanks, on: close, after: 2d, when: {state: closed}, then: {reply: Thanks.}}
  - {id: stale, on: {idle: 40d}, then: {label: stale}}
  - {id: nudge, on: {idle: 15d}, when: {label: stale}, then: {reply: Still there?}}
  - {id: fresh, on: comment, when: {label: stale}, then: {unlabel: stale}}
"""
TEXTS = [
    *("A crash", "me too", "cache", "ping", "It is slow", "Thanks", "Python 3.12", "On Debian 12"),
    *("/ask os", "/ask cuda, python", "/untag docs", "/untag performance", "/tag", "CUDA 12.1"),
    *("/followup mute", "/followup unmute", "/followup unmute"),
]
LABELS = ["bug", "needs-info", "waiting", "docs", "attention", "stale"]


def visible(actions):
    """A marker's details may differ in what is only kept to save requests."""
    hidden = re.compile(r"<!-- followup-details.*\n")
    return [replace(a, body=hidden.sub("", a.body)) if hasattr(a, "body") else a for a in actions]


def from_recall(simulation, event):
    thread = simulation.thread
    if event.comment:
        thread.posted[event.comment.id] = event.comment
    attempt = Attempt(lambda: event.at, event.at, is_stateless=True)
    if isinstance(event, DueClock):
        event = Wakeup(event.key, event.repository, event.thread.number, event.at)
    fetcher = Fetcher(Sources(thread), attempt, UnsavedJournal(Ledger()))
    return run_without_loop(decide(event, simulation.rules, Ledger(is_unread=True), fetcher))


def told(event):
    if isinstance(event, DueClock):
        return "clock"
    return f"{event.kind} {event.actor.login} {event.label} {event.body!r}"


def described(plan):
    return list(map(str, plan.actions))


def play(seed, seen):
    chance, story = random.Random(seed), []
    talk = Conversation(RULES, chance.choice(["A crash", "A crash on Debian", "It is slow", ""]))
    simulation, run = talk.simulation, talk.simulation.run

    def run_both_ways(event):
        recalled = from_recall(simulation, event)
        stored = run(event)
        story.append(f"{event.at / DAY:.4f} {told(event)}: {stored.fired} {described(stored)}")
        assert visible(recalled.actions) == visible(stored.actions), "\n".join(
            [str(seed), *story, f"recalled: {recalled.trace} {described(recalled)}"]
        )
        seen.update(stored.fired if stored.actions else ())
        return stored

    simulation.run = run_both_ways
    for _ in range(30):
        if "needs-info" in talk.labels and any(
            a.edited and a.handed_over for a in simulation.ledger.live.asks
        ):
            return  # the thread does not tell whether that edit came before the label or after it
        deed, label = chance.random(), chance.choice(LABELS)
        if deed < 0.5:
            talk.say(chance.choice(["ada", "ada", "mae", "mae", "ben"]), chance.choice(TEXTS))
        elif deed < 0.7:
            by = chance.choice(["mae", "mae", "triager[bot]", "other[bot]"])
            (talk.unlabel if label in talk.labels else talk.label)(label, by)
        elif deed < 0.75:
            (talk.close if talk.state == "open" else talk.reopen)()
        elif deed < 0.78:
            talk.edit(talk.memory.current.body + " More.")
        else:
            talk.wait(chance.choice([1, 3, 8, 25, 60]) * DAY + 1)
            sweep = from_recall(simulation, simulation.due_clock(talk.now))
            assert sweep.actions == [], "\n".join(
                [str(seed), *story, f"swept at {talk.now / DAY}: {sweep.trace}"]
            )


@pytest.mark.parametrize("first_seed", [0, 50])
def test_recall_gives_the_writes_of_the_stored_ledger(first_seed):
    seen = Counter()
    for seed in range(first_seed, first_seed + 50):
        play(seed, seen)
    assert set(seen) == set(re.findall(r"id: ([\w-]+)", RULES))


def test_a_label_cannot_break_out_of_a_markers_details():
    talk = Conversation("rules: [{id: a, then: {ask: {for: os, label: '--> @x'}}}]")
    assert talk.replies[0].count("--> @x") == 0
    assert read_marker(talk.replies[0]).details.ask.labels == ("--> @x",)


def test_a_marker_survives_an_edit_that_breaks_its_details_and_line_ends():
    reply = Conversation("rules: [{id: a, then: {ask: os}}]").replies[0]
    marker = read_marker(reply.replace('"ask"', "ask").replace("\n", "\r\n"))
    assert (marker.rules, marker.details.ask) == (("a",), None)


def test_a_reply_of_1_1_whose_text_holds_a_copied_marker_is_read_by_its_own():
    marker = "<!-- followup:1 key={} to=ada rules=a -->".format
    footer = "<sub>Automatic reply from the rule `a`.</sub>"
    assert read_marker(f"Hi\n\n{marker('copied')}\n\n{footer}\n\n{marker('own')}").key == "own"
