import pytest

from brewhouse.game.chain import pledge_of
from brewhouse.game.signing import vouched_for
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.record import verify
from brewhouse.v1 import game_pb2
from brewhouse_engine.storage import keys
from brewhouse_gateway.notices.news import from_game_news
from brewhouse_server.settings import SettingsError
from tests.support.engines import ANN, BOB, refused, signing_key


async def pledge(node, game_id, entropy=None):
    value = pledge_of(game_id, 0, entropy or ANN.encode())
    return await node.ask(game_pb2.PledgeEntropyRequest(game_id=game_id, pledge=value), ANN)


async def last_news(store, game_id):
    [(_, (_, news))] = await store.call(
        "XREVRANGE", keys.partition_of(game_id).outbox, "+", "-", "COUNT", 1
    )
    return news


async def is_awaited(node, player):
    [game] = (await node.ask(game_pb2.ListMyGamesRequest(), player)).games
    return game.your_move


async def test_a_pledge_is_made_once_and_its_player_is_told_when_to_reveal(node, store):
    game_id = await node.create()
    first = await pledge(node, game_id)
    assert [seat.pledged for seat in first.game.seats] == [True, False]
    assert not await is_awaited(node, ANN)
    with refused("ALREADY_PLEDGED"):
        await pledge(node, game_id, bytes(32))

    await node.join(game_id, BOB)
    [notice] = from_game_news(await last_news(store, game_id))
    assert (notice.player_id, notice.reveal_due.game_id) == (ANN, game_id)
    assert await is_awaited(node, ANN)
    with refused("PLEDGE_NOT_OPENED"):
        await node.join(game_id, ANN, bytes(32))
    assert (await node.join(game_id, ANN)).game.HasField("board")
    assert (await pledge(node, game_id)).receipt == first.receipt


async def test_one_who_pledged_and_waited_is_not_counted_absent(node, clock, redis_server, store):
    game_id = await node.create(no_show_policy="NO_SHOW_POLICY_PLAY_ON")
    await pledge(node, game_id)
    clock.run(91, redis_server)
    await node.tick()
    ended = GameNews.FromString(await last_news(store, game_id)).ended
    assert (ended.absent_player_ids, ended.result.standings[0].player_id) == ([BOB], ANN)


async def listed(node):
    reply = await node.ask(game_pb2.ListKeysRequest())
    return sorted(reply.keys, key=lambda key: key.create_time_ms)


async def test_the_first_key_vouches_for_a_game_from_two_rotations_later(start_node, clock):
    for filler in (b"a", b"b", b"c"):
        clock.jump(1)
        node = await start_node(signing_key=signing_key(filler))
    first, second, third = await listed(node)
    assert (first.retire_time_ms, third.retire_time_ms) == (second.create_time_ms, 0)
    game_id = await node.deal()
    await node.resign(game_id, ANN)
    assert verify(await node.export(game_id), keys=[first]).key.id == third.id

    wary = await start_node(signing_key=signing_key(b"c"), revoked_keys=[second.id])
    assert vouched_for([first], await listed(wary)) == [first]
    with pytest.raises(SettingsError, match="rotate it first"):
        await start_node(signing_key=signing_key(b"c"), revoked_keys=[third.id])


async def test_redis_alone_gives_nobody_the_key(start_node, store):
    await start_node(signing_key=signing_key(b"a"))
    assert b"a" * 8 not in await store.call("GET", keys.WRAPPED_SIGNER)
    node = await start_node(signing_key=signing_key(b"b"), service_token="u" * 32)
    assert not any(key.HasField("endorsement") for key in await listed(node))
