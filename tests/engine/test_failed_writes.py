"""What becomes of a write that GitHub refuses, and of the other writes of its plan."""

import pytest

from bot.model import DAY
from bot.model.actions import AddLabels, PostComment, React
from bot.model.errors import PermanentError, TransientError
from tests.engine.delays import Delayed

RULES = "rules: {id: r, on: comment, then: {reply: Hi., label: docs, react: eyes}}"


def test_a_comment_that_surely_did_not_arrive_holds_up_nothing_and_is_retried_at_once():
    talk = Delayed(RULES)
    talk.hold_up(PostComment, TransientError("no connection"))
    talk.say("ben", "Hello")
    assert talk.sent == ["label", "react"]
    assert talk.resume(after=1) == ["comment", "label", "react"]


def test_a_close_waits_for_the_retry_of_the_comment_that_explains_it():
    talk = Delayed("rules: {id: r, on: comment, then: {reply: Bye., close: yes}}")
    talk.hold_up(PostComment, TransientError("no connection"))
    talk.say("ben", "Hello")
    assert (talk.state, talk.resume()) == ("open", ["comment", "close"])


def test_after_a_day_only_the_reply_is_dropped():
    talk = Delayed(RULES)
    talk.hold_up(PostComment)
    talk.say("ben", "Hello")
    assert talk.resume(after=2 * DAY) == ["label", "react"]


@pytest.mark.parametrize(
    ("action", "error", "state"),
    [
        (React, PermanentError("Not Found", 404), "skipped"),
        (React, PermanentError("Validation Failed", 422), "failed"),
        (AddLabels, PermanentError("Not Found", 404), "failed"),
        (AddLabels, PermanentError("This issue was deleted", 410), "skipped"),
    ],
)
def test_a_refused_write_is_a_failure_unless_what_it_was_for_is_gone(action, error, state):
    talk = Delayed(RULES)
    talk.hold_up(action, error)
    talk.say("ben", "Hello")
    assert [task.state for task in talk.journal.report.tasks if task.note] == [state]


def test_a_plan_that_was_stored_before_a_dry_run_began_is_not_sent():
    talk = Delayed(RULES)
    talk.hold_up(PostComment)
    talk.say("ben", "Hello")
    assert (talk.resume(dry_run=True), talk.replies, talk.labels) == ([], [], [])
