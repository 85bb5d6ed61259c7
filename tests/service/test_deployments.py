"""Databases as they are really deployed: behind a pooler, frozen, full or read-only."""

import asyncio
import os
import shutil
import signal
import sqlite3
import time
from contextlib import closing

import psycopg
import pytest

from benchmarks import processes
from bot.service import receiver
from bot.store.database import Database
from tests.world import HINT


async def test_it_works_behind_pgbouncer_in_transaction_mode(world, postgres, require):
    program = require(shutil.which("pgbouncer", path=f"{os.defpath}:/usr/sbin"), "PgBouncer")
    async with processes.pgbouncer(program, postgres.new_database()) as url:
        await world.start(HINT, DATABASE_URL=url)
        issues = [world.github.open_issue(world.repo, "ada", "A", "cache") for _ in range(40)]
        await world.settle()
        assert {entry["status_code"] for entry, _ in world.github.hooks.log} == {202}
        assert [len(world.replies(issue)) for issue in issues] == [1] * 40
        with psycopg.connect(url) as other_client:
            assert other_client.execute("SHOW lock_timeout").fetchone() == ("0",)
        await world.stop()


async def test_a_providers_unknown_parameter_is_named(world, postgres):
    world.rules_file.write_text(HINT)
    run = await world.run("serve", DATABASE_URL=f"{postgres.new_database()}?pgbouncer=true")
    assert (run.status, 'invalid connection option "pgbouncer"' in run.err) == (1, True)


async def test_a_frozen_database_gives_503_and_the_event_is_answered_once_later(
    world, postgres, monkeypatch
):
    monkeypatch.setattr(receiver, "STORE_SECONDS", 0.2)
    await world.start(HINT, DATABASE_URL=postgres.new_database())
    hooks = world.github.hooks
    with postgres.frozen():
        issue = world.github.open_issue(world.repo, "ada", "A", "cache")
        await hooks.flush()
    entry, webhook = hooks.log[-1]
    monkeypatch.undo()
    hooks.queue(webhook)
    await world.settle()
    assert (entry["status_code"], len(world.replies(issue))) == (503, 1)


async def test_a_frozen_database_does_not_keep_the_service_from_stopping(world, postgres):
    world.rules_file.write_text(HINT)
    process = await world.launch("serve", DATABASE_URL=postgres.new_database())
    while b"listening" not in (line := await process.stderr.readline()):
        assert line
    with postgres.frozen():
        process.send_signal(signal.SIGTERM)
        await asyncio.wait_for(process.communicate(), 60)
    assert process.returncode == 0


async def test_it_is_not_ready_while_the_database_cannot_be_written(world):
    await world.start(HINT)
    with closing(sqlite3.connect(world.folder / "followup.db", isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON installations "
            "BEGIN SELECT RAISE(FAIL, 'disk full'); END"
        )
    async with world.http.get(f"{world.service.url}/readyz") as response:
        assert response.status == 503


async def test_it_refuses_to_start_on_a_read_only_database(world, postgres):
    url = postgres.new_database()
    await world.start(HINT, DATABASE_URL=url)
    run = await world.run("serve", DATABASE_URL=f"{url}?options=-cdefault_transaction_read_only=on")
    assert (run.status, "read-only" in run.err) == (1, True)


@pytest.mark.parametrize("chunked", [False, True])
async def test_a_stranger_cannot_post_a_large_login_form(world, chunked):
    await world.start(HINT, FOLLOWUP_CONSOLE_TOKEN="a-console-token-for-tests")
    url, form = f"{world.service.url}/console/login", b"token=" + b"x" * 10_000
    async with world.http.post(url, data=form, chunked=chunked or None) as response:
        assert response.status == 413


async def test_a_replica_goes_by_the_databases_time(postgres, monkeypatch):
    with closing(Database(postgres.new_database())) as replica:
        true_time = time.time()
        monkeypatch.setattr(time, "time", lambda: true_time + 6 * 3600)
        monkeypatch.setattr("bot.store.database.time", time.time)
        await replica.follow_time()
        assert abs(replica.now() - true_time) < 3600
