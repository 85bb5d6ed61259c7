"""The tables. A change here needs a migration; a test compares the two."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

REVISION = "0006"

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)
_SERIAL = BigInteger().with_variant(Integer, "sqlite")
_HOLDS_LANE = text("holds IS NOT NULL")


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


events = Table(
    "events",  # every event received, without its text: for deduplication and the console
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _required("key", Text, unique=True),
    _required("delivery", Text, unique=True),
    _required("received", Double, index=True),
    _required("installation", BigInteger),
    _required("repository_id", BigInteger),
    _required("repository", Text),
    _required("number", BigInteger),
    _required("kind", Text),
    _required("title", Text),
    _required("url", Text),
    _required("outcome", Text),
    Column("rules", Text),  # the ids of those that fired, each between spaces
    Column("report", LargeBinary),
    Column("actor", Text),  # a login
    Column("comment_id", BigInteger),
)

jobs = Table(
    "jobs",  # the events that are not finished, or have failed
    metadata,
    Column("id", _SERIAL, primary_key=True),
    _required("key", Text, unique=True),
    _required("delivery", Text),
    _required("installation", BigInteger),
    _required("repository_id", BigInteger),
    _required("lane", Text),  # the jobs of one lane run one at a time, in order
    Column("holds", Text, unique=True),  # set to its lane while it is the lane's current job
    _required("work", LargeBinary),
    Column("report", LargeBinary),  # the plan and its progress, once there is one
    _required("received", Double),
    Column("not_before", Double),  # also the end of a lease; null once it has failed
    Column("lease", Text),
    _required("attempts", Integer),
    Column("answers", LargeBinary),  # of its costly lookups, which are not made again
    Index(None, "lane", "id"),
    Index(None, "installation", "id"),
    Index(
        "ix_jobs_next",
        *("repository_id", "not_before", "id"),
        sqlite_where=_HOLDS_LANE,
        postgresql_where=_HOLDS_LANE,
    ),
)

threads = Table(
    "threads",  # the ledger
    metadata,
    _key("repository_id", BigInteger),
    _key("number", BigInteger),
    _required("installation", BigInteger),
    _required("repository", Text),
    _required("ledger", LargeBinary),
    _required("watching", Boolean),
    Column("due", Double, index=True),
    Column("expires", Double, index=True),
)

installations = Table(
    "installations",  # rate limits
    metadata,
    _key("installation", BigInteger),
    _required("parked_until", Double),
    _required("minute_debt", Double),
    _required("hour_debt", Double),
)

shares = Table(
    "shares",  # each repository's and each person's part in an installation's writes
    metadata,
    _key("installation", BigInteger),
    _key("kind", Text),  # "repository" or "person"
    _key("holder", BigInteger),  # its id
    _required("debt", Double),
    _required("last_in_line", Double),
)

sweeps = Table(
    "sweeps",  # when to look for idle threads in each repository
    metadata,
    _key("repository_id", BigInteger),
    _required("installation", BigInteger),
    _required("repository", Text),
    _required("due", Double, index=True),
    _required("dormant", Boolean),  # its rules had no idle rule at the last look
    _required("acted", LargeBinary),  # the times of the last hour's threads, as JSON
)

latest_time = Table(
    "latest_time",  # one row, by which to notice that the time was set back
    metadata,
    _key("id", Integer),
    _required("seconds", Double),
)

rulebooks = Table(
    "rulebooks",  # each repository's last good rules files
    metadata,
    _key("repository_id", BigInteger),
    _required("installation", BigInteger),
    _required("repository", Text),
    _required("revision", Text),
    _required("fresh_until", Double),
    _required("broken", Boolean),
    _required("content", LargeBinary),
)

logouts = Table(
    "logouts",  # console sessions that were ended, until they would have expired
    metadata,
    _key("session", Text),
    _required("expires", Double),
)

attributions = Table(
    "deeds",  # what each rule has delivered in a thread
    metadata,
    _key("repository_id", BigInteger),
    _key("number", BigInteger),
    _key("rule", Text),
    _key("action", Text),
    _key("label", Text),
    _required("installation", BigInteger),
    _required("at", Double, index=True),
    Column("undone", Double),  # when a person took it back
)

tallies = Table(
    "tallies",  # how often each rule fired
    metadata,
    _key("repository_id", BigInteger),
    _key("day", Integer),
    _key("rule", Text),
    _key("metric", Text),
    _required("installation", BigInteger),
    _required("count", Integer),
)

indexes = Table(
    "indexes",  # the repositories that have a search index, in any replica
    metadata,
    _key("repository_id", BigInteger),
    _required("installation", BigInteger),
    _required("repository", Text),
    _required("name", Text),  # of its file
)

removals = Table(
    "removals",  # the threads and comments that were deleted there
    metadata,
    _key("repository_id", BigInteger),
    _key("number", BigInteger),
    _key("comment_id", BigInteger),  # 0 for the whole thread
    _required("installation", BigInteger),
    _required("at", Double, index=True),
)

llm_calls = Table(
    "llm_calls",  # the calls to the language model on each day, in UTC
    metadata,
    _key("day", Integer),
    _key("account", BigInteger),  # who caused them, or 0 for everyone together
    _required("calls", Integer),
    _required("paused_until", Double),  # for everyone, after the endpoint's 429
)

beginning = Table(
    "beginning",  # one row: when a service first started on this database
    metadata,
    _key("id", Integer),
    _required("at", Double),
)
