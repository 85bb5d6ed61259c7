import pytest

from bot.engine import Context, Lookups, revalidate
from bot.model import (
    Access,
    Change,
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
from bot.model.queries import Comments, CurrentThread, Role, Timeline
from bot.replay.memory_thread import APP
from bot.replay.simulation import REPOSITORY
from bot.rules.ruleset import NO_RULES
from bot.rules.verdicts import NotFetched

ADA, BEN = Person("ada"), Person("ben")
BUG, DOCS = Label("bug"), Label("docs")
THREAD = Thread(1, reporter=ADA)
PLANNED = 100


def revalidated(*actions, kind="open", timeline=(), comments=()):
    """What would still be sent."""
    event = Event("k", kind, REPOSITORY, THREAD, ADA, PLANNED)
    if kind == "clock":
        event = DueClock("k", REPOSITORY, THREAD, PLANNED)
    report = Report(tasks=[Task(action) for action in actions], since=PLANNED)
    answers = {
        Timeline(): timeline,
        Comments(): comments,
        CurrentThread(): THREAD,
        Role("ben"): Access.READ,
    }
    context = Context(event, NO_RULES, Ledger(), Lookups(answers), 200)
    tasks = [revalidate(context, report, task) for task in report.tasks]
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


def test_only_what_is_needed_is_looked_up():
    event = Event("k", "open", REPOSITORY, THREAD)
    task = Task(Close(origin="request"))
    with pytest.raises(NotFetched) as missing:
        revalidate(Context(event, NO_RULES, Ledger(), Lookups(), 0), Report(tasks=[task]), task)
    assert missing.value.query == Timeline()
