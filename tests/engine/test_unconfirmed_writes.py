"""A write may have been made by an earlier attempt, or by an earlier run for the same event."""

import pytest

from bot.model import DAY
from bot.model.actions import AddLabels, Assign, Close, PostComment
from bot.model.errors import PermanentError, TransientError
from bot.runner.attempts import MAX_ATTEMPTS, Attempt, retry_after
from tests.engine.delays import Delayed, Stateless

NO_ANSWER = TransientError("a timeout", unsure=True)
HINT = "rules: {id: r, on: comment, unless: {label: triaged}, then: {reply: See the docs.}}"


def test_a_comment_that_never_arrived_is_sent_again_once_github_has_had_time_to_list_it():
    talk = Delayed(HINT)
    talk.hold_up(PostComment, NO_ANSWER)
    talk.say("ben", "Hello")
    assert (talk.resume(after=90), talk.resume(after=20)) == ([], ["comment"])
    assert len(talk.replies) == 1


@pytest.mark.parametrize("is_listed_late", [False, True])
def test_a_comment_that_arrived_counts_as_sent_though_its_grounds_have_gone(is_listed_late):
    talk = Delayed(HINT)
    talk.hold_up(PostComment, NO_ANSWER, lands=True)
    talk.say("ben", "Hello")
    talk.label("triaged")
    if is_listed_late:
        unlisted = talk.memory.posted.popitem()
        talk.resume()
        talk.memory.posted.update([unlisted])
    assert talk.resume() == ["comment"]


@pytest.mark.parametrize(
    ("then", "failing"),
    [("reply: Bye.", PostComment), ("label: done", AddLabels), ("assign: mae", Assign)],
)
def test_a_lock_waits_for_the_retry_of_any_other_write(then, failing):
    talk = Delayed(f"rules: {{id: r, on: {{label: spam}}, then: {{{then}, lock: yes}}}}")
    talk.hold_up(failing, TransientError("a 502"))
    talk.label("spam")
    assert not talk.memory.current.locked
    assert (len(talk.resume()), talk.memory.current.locked) == (2, True)


def test_a_close_that_arrived_unconfirmed_is_still_reopened_by_an_answer():
    talk = Delayed(
        """
        rules:
          - {id: ask, on: open, then: {ask: {for: os, label: needs-info}}}
          - {id: close, on: {label: needs-info}, after: 1d, then: {close: not_planned}}
        """
    )
    talk.hold_up(Close)
    talk.sweep(2 * DAY)
    talk.hold_up(Close, NO_ANSWER, lands=True)
    talk.resume()
    assert (talk.resume(), talk.state) == (["close"], "closed")
    talk.say("ada", "I was away")
    assert talk.state == "open"


TAGS = """
status_labels: [docs]
rules:
  - {id: tag, on: comment, once: event, when: {words: cache}, then: {label: docs, assign: mae}}
  - {id: untag, on: comment, once: event, when: {words: solved}, then: {unlabel: docs}}
"""


def test_a_run_that_is_repeated_does_not_put_back_what_a_later_event_took_off():
    talk = Stateless(TAGS)
    talk.hold_up(Assign, PermanentError("a 403"))
    talk.say("ben", "cache")
    first = talk.work
    talk.say("ben", "solved")
    talk.handle(first)
    assert (talk.labels, talk.sent) == ([], ["assign"])


def test_a_repeated_run_does_not_take_off_what_a_later_event_put_back():
    talk = Stateless(TAGS, labels=["docs"])
    talk.say("ben", "solved")
    first = talk.work
    talk.say("ben", "cache")
    talk.handle(first)
    assert talk.labels == ["docs"]


def test_a_label_that_was_set_and_taken_off_in_the_second_of_an_event_is_set_for_it():
    talk = Stateless(TAGS)
    talk.say("ben", "cache")
    talk.now -= 10
    talk.say("cal", "solved")
    talk.now -= 10
    talk.say("dan", "cache")
    assert talk.labels == ["docs"]


@pytest.mark.parametrize(
    ("error", "circumstances", "is_retried"),
    [
        (TransientError("a 502"), {"number": MAX_ATTEMPTS - 1}, True),
        (TransientError("a 502"), {"number": MAX_ATTEMPTS}, False),
        (PermanentError("not found", 404), {"is_young": True}, True),
        (PermanentError("not found", 404), {"is_young": False}, False),
    ],
)
def test_retries_come_to_an_end(error, circumstances, is_retried):
    assert bool(retry_after(error, Attempt(lambda: 0, 0, **circumstances))) == is_retried
