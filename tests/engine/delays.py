"""Conversations in memory in which an event or a write is held up, or nothing is stored."""

from msgspec.structs import replace

from bot import runner
from bot.model import DueClock, Edit, Ledger, Wakeup
from bot.model.errors import RateLimited
from bot.model.queries import Sources
from bot.replay.simulation import run_without_loop
from bot.runner.unsaved_journal import UnsavedJournal
from tests.engine.conversation import Conversation


class Delayed(Conversation):
    """While a plan is held up, what people do shows in the thread, but is not handled.

    Each deed returns its plan, or its event if that was not handled.
    """

    is_stateless = False

    def __init__(self, *args, **kwargs):
        self.journal = self.work = self._fault = None
        self.after_write = lambda: None
        self._is_held_up = False
        super().__init__(*args, **kwargs)

    @property
    def sent(self):
        """The names of the latest plan's actions that are done."""
        return [task.action.name for task in self.journal.report.tasks if task.state == "done"]

    def hold_up(self, action_type, error=None, *, lands=False):
        """The next write of this type meets this error, or else a rate limit."""
        self._fault = action_type, error or RateLimited("a rate limit", 0), lands

    def resume(self, after=10, **circumstances):
        """Take up the stored plan."""
        self.now += after
        self._attempt(**circumstances)
        return self.sent

    def sweep(self, after):
        self.now += after
        due = self.simulation.due_clock(self.now)
        return self.handle(Wakeup(due.key, due.repository, due.thread.number, due.at))

    def edit_comment(self, text, position=-1):
        """One of the comments that people wrote is edited by its author."""
        old = [c for c in self.memory.posted.values() if not c.author.this_app][position]
        new = replace(old, body=text, updated=self.now + 10)
        edit = Edit(old.author, self.memory.current.title, old.body)
        return self._run("comment", old.author.login, comment=new, edit=edit)

    def miss(self, deed, *args, **kwargs):
        """Someone does something, and its event is not handled."""
        was_held_up, self._is_held_up = self._is_held_up, True
        event = deed(*args, **kwargs)
        self._is_held_up = was_held_up
        return event

    def lose_ledger(self):
        self.simulation.ledger = Ledger(is_unread=True)

    def handle(self, work, **circumstances):
        """`circumstances` are those of the `Attempt`."""
        if self.is_stateless:
            self.lose_ledger()
        self.work, self.journal = work, UnsavedJournal(self.simulation.ledger)
        self._attempt(**circumstances)
        return self.journal.plan

    async def prepare(self, writes):
        pass

    async def send(self, action):
        if self._fault and isinstance(action, self._fault[0]):
            (_, error, lands), self._fault = self._fault, None
            if lands:
                await self.memory.send(action)
            raise error
        comment_id = await self.memory.send(action)
        self.after_write()
        return comment_id

    def _run(self, kind, login, **details):
        self.simulation.run = self._happen
        return super()._run(kind, login, **details)

    def _happen(self, event):
        assert not isinstance(event, DueClock), "use `sweep` instead of `wait`"
        thread = self.memory.current
        created, updated = thread.created or event.at, max(event.at, thread.updated)
        self.memory.current = replace(thread, created=created, updated=updated)
        event = replace(event, thread=self.memory.current)
        if event.comment:
            self.memory.posted[event.comment.id] = event.comment
        return event if self._is_held_up else self.handle(event)

    def _attempt(self, **circumstances):
        async def rules():
            return self.simulation.rules

        journal, self.memory.now = self.journal, self.now
        usual = {"received": self.work.at, "is_stateless": self.is_stateless, "settle_seconds": 100}
        attempt = runner.Attempt(lambda: self.now, **usual | circumstances)
        outcome = run_without_loop(
            runner.process(self.work, rules, Sources(self.memory), self, journal, attempt)
        )
        journal.report, self.simulation.ledger = outcome.report, journal.ledger
        self._is_held_up = outcome.wait is not None


class Stateless(Delayed):
    """As in a workflow, each event recalls the ledger from the thread."""

    is_stateless = True
