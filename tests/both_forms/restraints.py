"""What the manual promises, checked against all that happened in a thread, one webhook at a time.

It is written from the manual, and shares no code with the engine.
"""

import re
from collections import Counter

OWN = ("followup[bot]", "github-actions[bot]")
STATUSES = ("needs-info", "waiting", "attention", "stale")
VOLUNTEERED = {"environment", "same-here", "hint", "each-time", "stale", "close-stale"}
MARKER = re.compile(r"<!-- followup:1 key=(\S+) to=(\S*) rules=(\S*) -->")


class Restraints:
    def __init__(self):
        self.spoke = Counter()
        self._keys = set()
        self._removed = set()
        self._closed_by = None
        self._is_muted = False
        self._reporter_has_replied = False
        self._wrote_since_stale = False
        self._last_rules = []

    def check(self, payload):
        sender, action = payload["sender"]["login"], payload["action"]
        if sender in OWN:
            self._check_write(action, payload)
        elif not sender.endswith("[bot]"):
            self._note(sender, action, payload)
        label = payload.get("label", {}).get("name")
        if (action, label) == ("labeled", "stale"):
            self._wrote_since_stale = False
        if (action, label) == ("labeled", "needs-info"):
            self._reporter_has_replied = False
        if action == "closed":
            self._closed_by = sender

    def _note(self, sender, action, payload):
        body = payload.get("comment", {}).get("body", "")
        if action == "unlabeled" and payload["label"]["name"] not in STATUSES:
            self._removed.add(payload["label"]["name"])
        if action == "created" and body.startswith("/followup") and sender in ("ada", "mae"):
            self._is_muted = body == "/followup mute"
        if action == "created":
            self._wrote_since_stale |= not self._is_muted
            self._reporter_has_replied |= sender == "ada" and not body.startswith("/followup")
        if action == "deleted":  # a workflow cannot know what a deleted comment said or did
            self._is_muted &= not body.startswith("/followup")
            self._wrote_since_stale = self._reporter_has_replied = False
            for rule in MARKER.search(body)[3].split(",") if MARKER.search(body) else ():
                self.spoke[rule] -= 1

    def _check_write(self, action, payload):
        issue = payload["issue"]
        labels = [label["name"] for label in issue["labels"]]
        if action == "created":
            self._check_reply(payload["comment"]["body"])
        elif action == "labeled":
            assert payload["label"]["name"] not in self._removed, "a person removed that label"
        elif action == "reopened":
            assert self._closed_by in OWN, "a person's close stands"
        elif action == "locked":
            assert issue["state"] == "closed", "its rule locks only closed threads"
        elif action == "closed":
            is_stale = "stale" in labels and "pinned" not in labels and not self._wrote_since_stale
            is_unanswered = "needs-info" in labels and "no-answer" in self._last_rules
            assert is_stale or is_unanswered or "waiting" in labels, "a close without grounds"

    def _check_reply(self, body):
        key, to, rules = MARKER.search(body).groups()
        self._last_rules = rules = rules.split(",")
        assert key not in self._keys, "an event is answered once"
        assert not to.endswith("[bot]") or rules == ["steps"], "a bot's text is never answered"
        assert not (self._is_muted and VOLUNTEERED & set(rules)), "the thread is muted"
        if "no-answer" in rules or "remind" in rules:
            assert not self._reporter_has_replied, "nobody who replied is chased"
        self._keys.add(key)
        self.spoke.update(rules)
        self._reporter_has_replied &= "<!-- checklist -->\n@ada" not in body
        assert self.spoke["hint"] <= 1, "once in a thread"
        assert self.spoke["each-time"] <= 10, "the cap on comments"
