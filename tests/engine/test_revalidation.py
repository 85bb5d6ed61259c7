import pytest

from bot.engine import Context, Lookups, revalidate
from bot.model import (
    Access,
    Change,
    Clock,
    Comment,
    DueClock,
    Event,
    Label,
    Ledger,
    Person,
    Report,
    Task,
    Thread,
)
from bot.model.actions import AddLabels, Assign, Close, Lock, PostComment, RemoveLabel
from bot.model.entries import Fired
from bot.model.plans import Grounds
from bot.model.queries import Comments, CurrentThread, Role, Timeline
from bot.replay.memory_thread import APP
from bot.replay.simulation import REPOSITORY
from bot.rules import load_rules
from tests.trying import rule

ADA, BEN = Person("ada"), Person("ben")
BUG, DOCS = Label("bug"), Label("docs")
THREAD = Thread(1, reporter=ADA)
PLANNED = 100


def revalidated(*actions, kind="open", timeline=(), comments=()):
    """What would still be sent."""
    event, clock = Event("k", kind, REPOSITORY, THREAD, ADA, PLANNED), None
    if kind == "clock":
        event, clock = DueClock("k", REPOSITORY, THREAD, PLANNED), Clock("r", 1, 2, "open", ADA)
    tasks = [Task(action) for action in actions]
    report = Report(tasks=tasks, since=PLANNED, grounds=Grounds([Fired("r", clock=clock)]))
    answers = {
        Timeline(): timeline,
        Comments(): comments,
        CurrentThread(): THREAD,
        Role("ben"): Access.READ,
    }
    context = Context(event, load_rules(rule()), Ledger(), Lookups(answers), 200)
    tasks = [revalidate(context, report, task) for task in tasks]
    return [str(task.action) for task in tasks if task.state == "pending"]


@pytest.mark.parametrize(
    ("action", "kind", "subject"),
    [
        (Close(), "reopen", ""),
        (Lock(), "unlock", ""),
        (RemoveLabel(BUG), "label", "BUG"),
        (Assign(("mae",)), "unassign", "Mae"),
    ],
    ids=str,
)
def test_an_action_yields_only_to_a_later_change_by_someone_else(action, kind, subject):
    assert revalidated(action, timeline=[Change(kind, BEN, PLANNED + 1, subject)]) == []
    for change in (Change(kind, BEN, PLANNED - 1, subject), Change(kind, APP, 150, subject)):
        assert revalidated(action, timeline=[change]) == [str(action)]


def test_the_labels_that_nobody_removed_are_still_added():
    timeline = [Change("unlabel", BEN, 1, "Bug")]
    assert revalidated(AddLabels((BUG, DOCS)), timeline=timeline) == ["label docs"]


def test_a_close_that_was_overruled_is_not_announced():
    timeline = [Change("reopen", BEN, 150)]
    assert revalidated(PostComment("Closing"), Close(), timeline=timeline) == []


@pytest.mark.parametrize(("author", "sent"), [(ADA, []), (BEN, ["comment"])])
def test_a_reply_yields_to_a_mute_that_is_still_queued(author, sent):
    comments = [Comment(1, author, "/followup mute", 150, 150)]
    assert revalidated(PostComment("Hello"), comments=comments) == sent


@pytest.mark.parametrize(("author", "sent"), [(ADA, []), (BEN, ["comment"])])
def test_a_reminder_yields_to_the_reporter(author, sent):
    comments = [Comment(1, author, "Still here", 150, 150)]
    assert revalidated(PostComment("Any news?"), kind="clock", comments=comments) == sent
