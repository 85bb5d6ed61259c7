"""Random conversations end alike in the App and in a workflow, and break no restraint.

Set CONVERSATIONS to play more of them.
"""

import json
import os
import random
import re
from contextlib import asynccontextmanager

import pytest

from bot.model import DAY, MINUTE
from bot.sandbox import serving
from tests.both_forms.restraints import OWN, Restraints
from tests.forms import AppForm, WorkflowForm
from tests.world import World

RULES = """
status_labels: [needs-info, waiting, attention, stale]
labels_from: [triager]
facts:
  steps: {title: Steps, section: Steps}
rules:
  - id: environment
    when: {words: crash, author: reporter}
    then: {ask: {for: python, also: os, label: needs-info}}
  - {id: steps, on: {label: Bug}, then: {ask: {for: steps, label: needs-info}}}
  - {id: same-here, on: comment, once: author, when: {words: me too}, then: {ask: os}}
  - id: ask
    when: {command: /ask, author: maintainer}
    then: {ask: {for: "{{ args }}", label: needs-info}}
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {state: open, missing: [python, cuda, steps]}
    unless: {replied: maintainer}
    then: {reply: Any news?}
  - id: no-answer
    on: {label: needs-info}
    after: 21d
    when: {state: open, missing: [python, cuda, steps]}
    then: {reply: Closing., close: not_planned}
  - {id: hint, when: {words: cache}, unless: {label: pinned}, then: {reply: See it., label: docs}}
  - {id: each-time, once: event, when: {words: ping}, then: {reply: Pong.}}
  - {id: untag, when: {command: /untag, author: maintainer}, then: {unlabel: "{{ args }}"}}
  - {id: tag, when: {command: /tag, author: maintainer}, then: {label: docs}}
  - id: answered
    on: comment
    when: {author: reporter, label: waiting}
    then: {unlabel: waiting, label: attention}
  - {id: give-up, on: {label: waiting}, after: 10d, when: {state: open}, then: {close: not_planned}}
  - id: stale
    on: {idle: 40d}
    unless: {label: [pinned, stale]}
    then: {reply: Stale., label: stale}
  - {id: fresh, on: [comment, edit, reopen], when: {label: stale}, then: {unlabel: stale}}
  - id: close-stale
    on: {idle: 15d}
    when: {label: stale}
    unless: {label: pinned}
    then: {reply: Expired., close: not_planned}
  - {id: lock, on: {idle: 100d}, when: {state: closed}, then: {lock: resolved}}
"""
TEXTS = [
    *("A crash", "me too", "cache", "ping", "Thanks", "Python 3.12", "On Debian 12", "CUDA 12.1"),
    *("/ask os", "/ask cuda, python", "/untag docs", "/tag"),
    *("/followup mute", "/followup unmute", "/followup unmute"),
]
LABELS = ["Bug", "needs-info", "waiting", "docs", "attention", "stale", "pinned"]
WRITES = ["POST .*/comments$", "POST .*/labels$", "DELETE ", "PATCH ", "PUT "]
STEPS = 25


def random_deed(chance):
    """What someone does, as data, so that both forms are given the same."""
    kind = chance.choices(
        ["comment", "label", "state", "edit", "edit comment", "delete"], [50, 25, 6, 5, 3, 3]
    )[0]
    by = chance.choice(["ada", "ada", "ada", "mae", "mae", "ben", "other[bot]"])
    if kind == "label":
        return kind, chance.choice(["mae", "mae", "triager[bot]"]), chance.choice(LABELS)
    return kind, by, chance.choice(TEXTS) if kind == "comment" else chance.random()


class Play:
    def __init__(self, form, issue):
        self.form, self.issue = form, issue
        self.is_recallable = True  # nothing has happened that "What is recalled" excepts
        self._has_edited = False

    def act(self, kind, by, what):
        issue, act = self.issue, self.form.act
        if kind == "comment" and not issue.locked:
            act("comment", issue, by, what)
        elif kind == "label":
            self.is_recallable &= not (self._has_edited and what == "needs-info")
            act("unlabel" if what in issue.labels else "label", issue, what, by)
        elif kind == "state":
            act("close" if issue.state == "open" else "reopen", issue, "mae")
        elif kind == "edit":
            self._has_edited = True
            act("edit", issue, f"{issue.body} More.")
        elif kind != "comment" and issue.comments:
            comment = issue.comments[int(what * len(issue.comments))]
            if kind == "delete":
                self.is_recallable &= comment.body == "Thanks" and comment.author != "ada"
                act("delete", comment, "mae")
            elif comment.author in OWN:
                act("edit", comment, f"{comment.body}\n\nEdit: a note.", by="mae")
            elif not comment.body.startswith("/"):
                act("edit", comment, f"{comment.body} (edited)")

    def visible(self):
        hidden = re.compile(r"<!-- followup.*")
        replies = [hidden.sub("", reply) for reply in self.form.replies(self.issue)]
        return self.issue.state, self.issue.locked, sorted(self.issue.labels), replies


@asynccontextmanager
async def playing(form_type, folder, opening):
    folder.mkdir()
    world, restraints, history = World(folder), Restraints(), []
    async with serving(world.github):
        form = form_type(world)
        await form.start(RULES)
        queue = world.github.hooks.queue
        world.github.hooks.queue = lambda webhook: (history.append(webhook), queue(webhook))
        try:
            yield Play(form, await form.open(opening))
        finally:
            await world.stop()
    for webhook in history:
        restraints.check(json.loads(webhook.body))


@pytest.mark.parametrize("seed", range(int(os.environ.get("CONVERSATIONS", "24"))))
async def test_a_random_conversation(seed, tmp_path):
    chance = random.Random(seed)
    opening = chance.choice(["A crash", "A crash on Debian", "The cache", ""])
    async with (
        playing(AppForm, tmp_path / "app", opening) as app,
        playing(WorkflowForm, tmp_path / "workflow", opening) as workflow,
    ):
        for _ in range(STEPS):
            deed, meanwhile = random_deed(chance), random_deed(chance)
            days = chance.choice([1, 3, 8, 16, 25, 45, 110]) if chance.random() < 0.3 else 0
            held_up = chance.choice(WRITES) if chance.random() < 0.4 else None
            print("step:", f"{days} days pass" if days else deed, held_up and (held_up, meanwhile))
            for play in (app, workflow):
                await take_step(play, deed, days, held_up, meanwhile)
                print(
                    "step:    ",
                    type(play.form).__name__,
                    *play.visible()[:3],
                    len(play.issue.comments),
                )
            if app.is_recallable and not await has_dropped_a_wait(app.form.world):
                assert workflow.visible() == app.visible()


async def take_step(play, deed, days, held_up, meanwhile):
    form, issue = play.form, play.issue
    if held_up:
        form.hold_up(held_up, lambda: play.act(*meanwhile))
    if days:
        # A workflow does not sweep a closed thread in order to hand its ask over.
        play.is_recallable &= not (issue.state == "closed" and "needs-info" in issue.labels)
        await form.wait(days * DAY + 20 * MINUTE)
    else:
        play.act(*deed)
        await form.settle()
    form.hold_up_nothing()


async def has_dropped_a_wait(world):
    """A workflow cannot know that it did, and decides anew at its next sweep."""
    clocks = [event for event in await world.events() if event.kind == "clock"]
    return any(task.state == "skipped" for event in clocks for task in event.report.tasks)
