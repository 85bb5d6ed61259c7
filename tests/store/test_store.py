import asyncio
import json
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace
from sqlalchemy import func, select, text

from bot.model import (
    DAY,
    HOUR,
    Ask,
    Attribution,
    Clock,
    Event,
    Ledger,
    Person,
    Relevance,
    Repository,
    RuleState,
    Thread,
    Uninstalled,
)
from bot.model.codec import encode
from bot.model.errors import StoreError
from bot.store import (
    clock_jumps,
    indexes,
    intake,
    migrations,
    pacing,
    queue,
    retention,
    rulebooks,
    schema,
    scorecard,
    sweeps,
    thread_records,
)
from bot.store.database import Database
from bot.store.decoding import decode_ledger
from bot.store.intake import Arrival
from bot.store.turns import Capacity


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        yield database


def event(key, number=1, installation=1):
    return Event(key, "comment", Repository(installation, "a/b", installation), Thread(number))


async def admit(database, *events, **judged):
    return await database.run(intake.admit, [Arrival(e, e.key, **judged) for e in events], 0)


async def claim(database, now=0, room=50, busy=None):
    running = [event("", installation=n).repository for n in Counter(busy).elements()]
    return await database.run(queue.lease_jobs, now, Capacity(room, 10, running))


def keys(jobs):
    return [job.work.key for job in jobs]


async def test_the_migrations_build_the_schema_that_a_new_database_gets(database):
    def differences(connection):
        schema.metadata.drop_all(connection)
        connection.execute(text("DROP TABLE alembic_version"))
        migrations.upgrade(connection)
        return compare_metadata(MigrationContext.configure(connection), schema.metadata)

    assert await database.run(differences) == []
    version = text("SELECT version_num FROM alembic_version")
    assert await database.run(lambda connection: connection.scalar(version)) == schema.REVISION


async def test_a_call_that_fails_takes_no_other_with_it(database):
    def fail(connection):
        intake.admit(connection, [Arrival(event("b"), "b")], 0)
        raise LookupError

    first = database.run_brief(intake.admit, [Arrival(event("a"), "a")], 0)
    outcomes = await asyncio.gather(first, database.run_brief(fail), return_exceptions=True)
    assert (outcomes[0], type(outcomes[1])) == (["queued"], LookupError)
    assert await admit(database, event("a"), event("b")) == ["duplicate", "queued"]


async def test_the_event_loop_runs_while_another_process_holds_sqlites_lock(tmp_path):
    with (
        closing(Database(f"sqlite:///{tmp_path / 'db'}")) as database,
        closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as other,
    ):
        await claim(database)
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.05, other.execute, "COMMIT")
        assert await database.run_brief(intake.admit, [Arrival(event("a"), "a")], 0) == ["queued"]


async def test_a_newer_database_is_refused(database, database_url):
    await database.run(lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(StoreError, match="newer Followup"):
        Database(database_url)


async def test_replicas_can_start_together(database_url):
    with ThreadPoolExecutor(4) as pool:
        replicas = list(pool.map(Database, [database_url] * 4))
    admitted = await asyncio.gather(*(admit(replica, event("a")) for replica in replicas))
    assert sorted(admitted) == [["duplicate"]] * 3 + [["queued"]]
    for replica in replicas:
        replica.close()


async def test_one_failing_call_does_not_undo_those_committed_with_it(database):
    def failing(connection):
        intake.admit(connection, [Arrival(event("undone", 99), "x")], 0)
        raise ZeroDivisionError

    calls = [admit(database, event("a", 1)), database.run(failing), admit(database, event("b", 2))]
    results = await asyncio.gather(*calls, return_exceptions=True)
    assert isinstance(results[1], ZeroDivisionError)
    assert sorted(keys(await claim(database))) == ["a", "b"]


async def test_a_thread_has_one_job_running_at_a_time_and_in_order(database):
    assert await admit(database, event("a"), event("b"), event("a"), event("c", 2)) == [
        *("queued", "queued", "duplicate", "queued")
    ]
    first, other = await claim(database)
    assert (keys([first, other]), await claim(database)) == (["a", "c"], [])
    await database.run(queue.postpone, first, 5, "later", counts=True)
    assert await claim(database, now=4) == []
    [first] = await claim(database, now=5)
    await database.run(queue.conclude, first, "failed", "cause")
    assert keys(await claim(database, now=5)) == ["b"]
    await database.run(queue.retry, 5, None)
    assert await claim(database, now=5) == []


async def test_replicas_never_claim_the_same_thread(database, database_url):
    await admit(database, *(event(f"e{n}", n % 30, n % 30 % 3) for n in range(90)))
    with closing(Database(database_url)) as other:
        claims = await asyncio.gather(*(claim(d, room=6) for d in [database, other] * 8))
    numbers = [job.work.thread.number for jobs in claims for job in jobs]
    assert sorted(numbers) == list(range(30))


async def test_a_lapsed_lease_passes_on_and_fences_its_old_holder_out(database):
    await admit(database, event("a"))
    [old] = await claim(database)
    await database.run(queue.renew, [old], 5)
    assert await claim(database, now=queue.LEASE + 4) == []
    assert keys(await claim(database, now=queue.LEASE + 5)) == ["a"]
    with pytest.raises(queue.LeaseLost):
        await database.run(queue.save, old, None)


async def test_a_flooded_installation_gets_only_its_share(database):
    await admit(database, *(event(f"e{n}", n) for n in range(100)), event("quiet", 1, 2))
    assert keys(await claim(database, room=1, busy={1: 3})) == ["quiet"]
    assert len(await claim(database, busy={1: 3})) == 7


async def test_an_event_is_idle_only_with_fresh_rules_and_nothing_open(database):
    repository = event("").repository
    revision = await database.run(rulebooks.save, repository, rulebooks.Rulebook(), 99, "")
    quiet = {"relevance": Relevance.IF_WATCHED, "revision": revision}
    asked = Ledger(RuleState(asks=[Ask("ada", ["os"], ["r"], "k", 0)]))
    await database.run(thread_records.save, event("", 2), asked, 0)
    await admit(database, event("running", 3))
    found = await admit(database, event("a", 1), event("b", 2), event("c", 3), **quiet)
    assert found == ["idle", "queued", "queued"]
    await database.run(rulebooks.invalidate, 1)
    assert await admit(database, event("d", 1), **quiet) == ["queued"]
    assert await database.run(rulebooks.save, repository, rulebooks.Rulebook(), 99, revision) == ""


async def test_pacing_keeps_every_window_under_githubs_limits(database):
    def write_flat_out(connection):
        now, writes = 1000.0, []
        while now < 1000 + 1.5 * HOUR:
            if wait := pacing.take_turn(connection, event("").repository, 0, now):
                now = wait.until
            else:
                writes.append(now)
        return writes

    writes = await database.run(write_flat_out)
    for window, least, most in ((60, 70, 80), (HOUR, 480, 500)):
        assert least < max(sum(at <= w <= at + window for w in writes) for at in writes) < most


async def test_a_due_clock_is_taken_once(database):
    waiting = Ledger(RuleState(clocks=[Clock("r", 0, 50, "open", Person())]))
    await database.run(thread_records.save, event(""), waiting, 0)
    assert [len(await database.run(thread_records.take_due, now)) for now in (49, 50, 51)] == [
        0,
        1,
        0,
    ]


async def test_a_row_that_a_frozen_replica_holds_blocks_nobody_for_good(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as database, psycopg.connect(url) as frozen:
        await database.run(pacing.take_turn, event("").repository, 0, 0)
        frozen.execute("SELECT * FROM installations FOR UPDATE")
        with pytest.raises(StoreError, match="lock timeout"):
            await database.run(pacing.take_turn, event("").repository, 0, 0)


async def sizes(database):
    def count(connection):
        tables = {n: t for n, t in schema.metadata.tables.items() if "installation" in t.c}
        return {
            n: connection.scalar(select(func.count()).select_from(t)) for n, t in tables.items()
        }

    return await database.run(count)


async def fill(database, installation):
    own = event(f"e{installation}", 1, installation)
    await admit(database, own)
    await database.run(thread_records.save, own, Ledger(), 0)
    await database.run(thread_records.tally, own.repository, [("r", "fired")], 0)
    await database.run(scorecard.record_delivered, own, [Attribution("close", rule="r")], 0)
    await database.run(pacing.take_turn, own.repository, 0, 0)
    await database.run(sweeps.enrol, [own.repository], 0)
    await database.run(rulebooks.save, own.repository, rulebooks.Rulebook(), 9, "")
    await database.run(indexes.enrol, own.repository)
    await database.run(indexes.note_removals, [replace(own, kind="gone")], 0)


async def test_an_uninstall_empties_every_table_of_that_installation(database):
    await fill(database, 1)
    await fill(database, 2)
    await database.run(retention.forget, Uninstalled(1))
    assert set((await sizes(database)).values()) == {1}


async def test_time_empties_the_tables_but_for_unfinished_work_and_mutes(database):
    await fill(database, 1)
    await database.run(queue.conclude, (await claim(database))[0], "failed")
    await admit(database, event("unfinished", 2))
    await database.run(thread_records.save, event("", 3), Ledger(muted=True), 0)
    await database.run(retention.prune, 500 * DAY)
    left = {table: size for table, size in (await sizes(database)).items() if size}
    kept = ["events", "jobs", "threads", "installations", "sweeps", "indexes"]
    assert left == dict.fromkeys(kept, 1)


def test_a_stored_ledger_keeps_its_format():
    stored = {
        "live": {
            "claims": ["r"],
            "comments": ["k"],
            "asks": [{"login": "a", "facts": ["os"], "rules": ["r"], "key": "k", "asked": 1.0,
                      "comment_id": 2, "labels": ["l"], "given": ["os"], "state": "ended",
                      "closed_thread": True}],
            "clocks": [{"rule": "r", "started": 1.0, "due": 2.0, "kind": "label", "label": "l",
                        "actor": {"login": "a", "bot": True, "this_app": True}, "comment_id": 2}],
            "labelled": {"l": "r"}, "removed": ["m"], "dismissed": ["n"], "spoke": ["r"],
            "closed": True,
        },
        "shadow": {},
        "muted": True,
        "muting_changed": 1.0,
    }  # fmt: skip
    ledger = decode_ledger(json.dumps(stored).encode())
    del stored["live"]["spoke"]  # nothing reads it
    stored["live"]["closed_unanswered"] = stored["live"]["asks"][0].pop("closed_thread")
    assert json.loads(encode(ledger)) == stored


async def test_a_job_that_arrives_as_its_predecessor_ends_is_not_left_behind(postgres):
    url = postgres.new_database()
    with closing(Database(url)) as one, closing(Database(url)) as other:
        await admit(one, event("e0"))
        for n in range(1, 100):
            [job] = await claim(one)
            await asyncio.gather(
                one.run(queue.conclude, job, "quiet"), admit(other, event(f"e{n}"))
            )


async def test_a_flooded_repository_gets_only_its_share_of_its_installation(database):
    quiet = Event("quiet", "comment", Repository(7, "a/quiet", 1), Thread(1))
    await admit(database, *(event(f"e{n}", n) for n in range(100)), quiet)
    assert keys(await claim(database, room=1, busy={1: 3})) == ["quiet"]


async def test_one_person_gets_a_bounded_share_of_an_hours_writes(database):
    def write_flat_out(connection):
        now, writes, repository = 1000.0, 0, event("").repository
        while now < 1000 + HOUR:
            wait = pacing.take_turn(connection, repository, 5, now)
            now, writes = wait.until if wait else now, writes + (not wait)
        return writes, pacing.take_turn(connection, repository, 6, now)

    writes, wait_of_another = await database.run(write_flat_out)
    assert (270 < writes < 280, wait_of_another) == (True, None)


async def test_a_replica_that_was_late_to_see_the_time_go_back_reschedules_its_own_work(database):
    ahead, now = 10 * HOUR, 4 * HOUR
    await database.run(clock_jumps.note_time, ahead, 0)
    assert await database.run(clock_jumps.note_time, now, ahead) == 6 * HOUR  # the first replica
    await database.run(pacing.park, 1, ahead + 5)  # the second, still under the old time
    assert await database.run(clock_jumps.note_time, now + 1, ahead) > 0
    assert await database.run(pacing.take_turn, Repository(1, "acme/net", 1), 0, now + 1) is None
