import io
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlencode

import pytest

from bot.sandbox.hooks import Webhook
from tests.world import HINT


@pytest.fixture
async def held(world):
    """An issue, and the webhook of a matching comment on it that has not been sent."""
    await world.start(HINT)
    issue = await world.open()
    world.github.hooks.held = True
    world.github.comment(issue, "ben", "the cache é")
    return issue, world.github.hooks.take()[0]


async def post(world, webhook, **headers):
    sent = {k: v for k, v in (world.github.hooks.headers(webhook) | headers).items() if v}
    url = world.github.app.webhook_url
    async with world.http.post(url, data=io.BytesIO(webhook.body), headers=sent) as response:
        await world.settle()
        return response.status


def changed(webhook, change):
    payload = json.loads(webhook.body)
    change(payload)
    return replace(webhook, body=json.dumps(payload).encode())


@pytest.mark.parametrize("signature", ["", "sha256=" + "0" * 64, "sha1=abc", "sha256=é", "x"])
async def test_a_wrong_signature_gets_401(world, held, signature):
    assert await post(world, held[1], **{"X-Hub-Signature-256": signature}) == 401
    assert world.writes() == []


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"action": "created"}', b'{"a":' + b"[" * 100_000],
    ids=lambda body: repr(body[:20]),
)
async def test_a_malformed_body_gets_400(world, held, body):
    assert await post(world, replace(held[1], body=body)) == 400


@pytest.mark.parametrize("header", ["X-GitHub-Event", "X-GitHub-Delivery"])
async def test_a_missing_header_gets_400(world, held, header):
    assert await post(world, held[1], **{header: ""}) == 400


async def test_a_number_beyond_the_database_gets_400(world, held):
    assert await post(world, changed(held[1], lambda p: p["issue"].update(number=2**70))) == 400


@pytest.mark.parametrize(("excess", "status", "replies"), [(0, 202, 1), (1, 413, 0)])
async def test_the_limit_is_25_megabytes(world, held, excess, status, replies):
    issue, webhook = held
    body = webhook.body.ljust(25 * 1024 * 1024 + excess)
    assert await post(world, replace(webhook, body=body)) == status
    assert len(world.replies(issue)) == replies


async def test_form_encoding_works(world, held):
    issue, webhook = held
    form = replace(webhook, body=urlencode({"payload": webhook.body}).encode())
    assert await post(world, form, **{"Content-Type": "application/x-www-form-urlencoded"}) == 202
    assert len(world.replies(issue)) == 1


@pytest.mark.parametrize("action", ["pinned", "unpinned", "deleted"])
async def test_other_things_done_to_a_comment_trigger_nothing(world, held, action):
    assert await post(world, changed(held[1], lambda p: p.update(action=action))) == 202
    assert world.writes() == []


async def test_an_event_that_is_not_used_is_acknowledged(world, held):
    assert await post(world, Webhook("ping", None, b'{"zen": "x", "issue": 3}')) == 202


async def test_null_bodies_and_deleted_users_are_ordinary(world):
    await world.start(HINT)
    issue = await world.open(None, by=None)
    await world.say(issue, None, None)
    await world.say(issue, None, "cache")
    assert world.replies(issue)[0].startswith("@ghost see")
    assert await world.events(outcome="failed") == []


async def test_nul_and_lone_surrogates_are_survived(world, database_url):
    await world.start(HINT, DATABASE_URL=database_url)
    issue = await world.open("\0 cache \ud83d 😀 \\u0000", title="\0\udc00")
    assert len(world.replies(issue)) == 1


async def test_a_replay_under_a_new_guid_is_a_duplicate_even_weeks_later(world, held):
    issue, webhook = held
    await world.start(HINT.replace("when:", "once: event\n    when:"))
    await post(world, webhook)
    await world.wait(20 * 86400)
    events = len(await world.events())
    assert await post(world, replace(webhook, guid="another")) == 202
    assert (len(world.replies(issue)), len(await world.events())) == (1, events)


async def test_a_store_that_cannot_be_written_gives_503_and_the_redelivery_works(world, held):
    issue, webhook = held
    with closing(sqlite3.connect(world.folder / "followup.db", isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON jobs BEGIN SELECT RAISE(FAIL, 'disk full'); END"
        )
        assert await post(world, webhook) == 503
        database.execute("DROP TRIGGER full")
    assert await post(world, webhook) == 202
    assert len(world.replies(issue)) == 1


async def test_only_the_named_owners_are_served(world):
    await world.start(HINT, FOLLOWUP_OWNERS="Other, third")
    ours = await world.open("cache", repo=world.github.create_repo("other/x"))
    theirs = await world.open("cache")
    assert (len(world.replies(ours)), world.replies(theirs)) == (1, [])
    assert {event.repository for event in await world.events()} == {"other/x"}
