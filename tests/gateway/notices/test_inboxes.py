import asyncio
from contextlib import aclosing
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.notice_pb2 import Notice, WatchNoticesRequest
from brewhouse_gateway.notices.handlers import NoticeHandlers
from brewhouse_gateway.notices.inboxes import MOST_NOTICES, Inboxes
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.tasks import stop_task
from tests.gateway.receivers import notice_for
from tests.support.redis_servers import RedisNode


@pytest.fixture
def inboxes(store, clock, monkeypatch):
    monkeypatch.setattr("brewhouse_server.rpc.heartbeat.SILENCE_SECONDS", 0.05)
    return Inboxes(store, clock)


async def watching(inboxes, cursor="", only_new=False, tournament_id=""):
    """The messages of Ada's stream."""
    replies = asyncio.Queue()
    call = SimpleNamespace(
        caller=Caller(player_id="ada"),
        credential=SimpleNamespace(only_tournament_id=tournament_id),
        reply=replies.put,
    )
    request = WatchNoticesRequest(after_cursor=cursor, only_new=only_new)
    handlers = NoticeHandlers(AsyncMock(), inboxes, None, None)
    watch = asyncio.create_task(handlers.watch_notices(request, call))
    watch.add_done_callback(replies.put_nowait)
    try:
        while (reply := await replies.get()) is not watch:
            yield reply
        watch.result()
    finally:
        await stop_task(watch)


async def add(inboxes, count, player_id="ada"):
    added = [notice_for(player_id, version) for version in range(count)]
    await asyncio.gather(*(inboxes.add(notice, "") for notice in added))
    return added


async def until_quiet(inboxes, cursor="", only_new=False):
    """The first message, and the notices up to the next heartbeat."""
    async with aclosing(watching(inboxes, cursor, only_new)) as watch:
        first, rest = await anext(watch), []
        while (message := await anext(watch)).HasField("notice"):
            rest.append(message)
    return first, rest


async def test_resuming_after_any_cursor_gives_exactly_the_rest(inboxes):
    added = await add(inboxes, 3)
    await add(inboxes, 1, "somebody else")
    first, messages = await until_quiet(inboxes)
    for position, message in enumerate([first, *messages]):
        again, rest = await until_quiet(inboxes, message.cursor)
        assert [each.notice for each in rest] == added[position:]
        assert not again.gap


async def test_a_repeated_notice_is_kept_once(inboxes):
    [notice] = await add(inboxes, 1)
    await inboxes.add(notice, "")
    assert len(await inboxes.read("ada")) == 1


async def test_the_ids_that_catch_repeats_are_bounded_in_number_and_age(inboxes, clock):
    await add(inboxes, 1100)
    assert len((await inboxes.traces("ada"))[1]) == 1000
    clock.ahead_ms = 9 * 24 * 3600 * 1000
    [latest] = await add(inboxes, 1)
    assert (await inboxes.traces("ada"))[1] == [latest.id]


async def test_a_player_hears_of_their_turn_though_redis_is_full(tmp_path, clock):
    with RedisNode(tmp_path, "appendfsync no") as redis:
        redis.client.config_set("maxmemory", 1)
        async with Store(redis.settings) as store:
            inboxes = Inboxes(store, clock)
            assert await add(inboxes, 1) == [notice for _, notice in await inboxes.read("ada")]


async def test_only_new_skips_the_past_and_its_cursor_misses_nothing(inboxes):
    await add(inboxes, 2)
    first, rest = await until_quiet(inboxes, only_new=True)
    assert rest == []
    later = await add(inboxes, 1)
    _, rest = await until_quiet(inboxes, first.cursor, only_new=True)
    assert [each.notice for each in rest] == later


async def test_a_watcher_is_woken_without_waiting_for_a_heartbeat(inboxes, monkeypatch):
    monkeypatch.setattr("brewhouse_server.rpc.heartbeat.SILENCE_SECONDS", 3600)
    async with aclosing(watching(inboxes)) as watch:
        await anext(watch)
        for _ in range(3):
            waiting = asyncio.ensure_future(anext(watch))
            [notice] = await add(inboxes, 1)
            assert (await waiting).notice == notice


async def test_a_cursor_older_than_what_is_kept_is_told_of_the_gap(inboxes):
    await add(inboxes, 1)
    [(cursor, _)] = await inboxes.read("ada")
    added = await add(inboxes, MOST_NOTICES + 1)
    first, rest = await until_quiet(inboxes, cursor)
    assert first.gap
    assert [each.notice for each in rest] == added[1:]


@pytest.mark.parametrize("cursor", ["+", "1", "1-1\n", "9" * 30 + "-0", "\u0661-\u0661"])
async def test_a_made_up_cursor_is_refused(inboxes, cursor):
    with pytest.raises(ApiError, match="cursor"):
        await until_quiet(inboxes, cursor)


async def test_a_device_limited_to_a_tournament_sees_only_its_notices(inboxes):
    private, own = notice_for("ada"), notice_for("ada")
    own.your_turn.tournament_id = "cup"
    invitation = Notice(id="invitation", player_id="ada", invitation={"table_id": "table"})
    for notice in (private, invitation, own):
        await inboxes.add(notice, "")
    async with aclosing(watching(inboxes, tournament_id="cup")) as watch:
        sent = [await anext(watch) for _ in range(4)]
    assert [reply.notice for reply in sent if reply.HasField("notice")] == [own]
