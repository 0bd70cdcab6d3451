"""A full Redis takes nothing new, and what has begun goes on and ends."""

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest
from brewhouse.v1 import history_pb2, matchmaking_pb2, table_pb2
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import called_off, deliver, ended, matched, refused
from tests.support.redis_servers import RedisNode


@pytest.fixture
def redis_server(tmp_path):
    with RedisNode(tmp_path, "appendfsync no") as redis:
        yield redis


@pytest.fixture
def fill(redis_server):
    return lambda: redis_server.client.config_set("maxmemory", 1)


async def test_tickets_are_renewed_cancelled_and_expired_but_not_made(matchmaking, players, fill):
    polling, absent, late = players[:3]
    kept, forgotten = await polling.queue(4), await absent.queue(4)
    fill()
    with refused("STORE_FULL"):
        await late.queue(4)

    matchmaking.clock.advance(60)
    await polling.poll(kept)
    matchmaking.clock.advance(60)
    await matchmaking.matcher.sweep()
    assert (await absent.poll(forgotten)).state == matchmaking_pb2.TICKET_STATE_EXPIRED
    assert (await polling.cancel(kept)).state == matchmaking_pb2.TICKET_STATE_CANCELLED
    await matchmaking.matcher.sweep()
    assert not await matchmaking.store.call("EXISTS", keys.POOLS)


async def test_tables_are_watched_left_and_closed_but_not_joined(matchmaking, players, fill):
    host, guest, late = players[:3]
    table = (await host.ask(table_pb2.CreateTableRequest())).table
    await guest.ask(table_pb2.JoinTableRequest(table_id=table.id))
    fill()
    with refused("STORE_FULL"):
        await late.ask(table_pb2.JoinTableRequest(table_id=table.id))

    await guest.ask(table_pb2.LeaveTableRequest(table_id=table.id))
    async with host.watch(table_pb2.WatchTableRequest(table_id=table.id)) as receive:
        assert len((await receive()).table.seats) == 1
        matchmaking.clock.advance(3600)
        await matchmaking.tables.close_idle()
        assert (await receive()).table.state == table_pb2.TABLE_STATE_CLOSED


async def test_games_that_end_are_rated_listed_and_forgotten(matchmaking, players, fill):
    ada, bo = players[:2]
    await ada.queue()
    game_id = await matched(bo, await bo.queue())
    fill()

    await deliver(
        matchmaking, ended(ada.id, bo.id), called_off(game_id, bo.id, time_ms=matchmaking.clock())
    )
    (game,) = (await ada.ask(history_pb2.ListPlayerGamesRequest())).games
    assert len(game.rating_changes) == 2
    assert not await matchmaking.store.call("EXISTS", keys.match(game_id))


async def test_a_player_is_erased(matchmaking, players, fill):
    ada = players[0]
    await deliver(matchmaking, ended(ada.id, new_id()))
    await ada.queue()
    fill()

    await ada.ask(ErasePlayerDataRequest(player_id=ada.id))
    assert not (await ada.ask(history_pb2.ListPlayerGamesRequest())).games
    assert not (await ada.ask(matchmaking_pb2.GetMyTicketRequest())).HasField("ticket")
