"""The types that every layer shares.

The store keeps many of them as JSON: a field may be added, with a default, but never renamed.
"""

from bot.model.ask import Ask
from bot.model.conversation import Access, Change, Comment, Person, Repository, StoredFile, Thread
from bot.model.durations import DAY, HOUR, MINUTE, Now
from bot.model.events import (
    RULES_PATH,
    DueClock,
    Edit,
    Event,
    EventKind,
    Relevance,
    RulesProposed,
    RulesPushed,
    ThreadWork,
    Uninstalled,
    Wakeup,
    Work,
)
from bot.model.label import Label
from bot.model.ledger import Clock, Ledger, RuleState
from bot.model.plans import Attribution, Grounds, Metric, Plan, Report, Span, Step, Tally, Task
