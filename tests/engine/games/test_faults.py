import asyncio

import pytest

from brewhouse.game.chain import chain_hash
from brewhouse.record import verify
from brewhouse.v1 import game_admin_pb2, game_pb2, log_pb2
from brewhouse_engine.storage import game_logs, keys
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_server.reasons import ApiError
from tests.support.engines import ADMIN, ANN, BOB, refused
from tests.support.proxy import Proxy
from tests.support.redis_servers import RedisNode
from tests.support.stalls import stalled
from tests.support.waiting import wait_until

UNKNOWN_EVENT = b"\x32\x03\xfa\x7f\x00"


def log_key(game_id):
    return keys.partition_of(game_id).log(game_id)


async def append_raw(node, store, game_id, payload):
    last = (await node.entries(game_id))[-1]
    head = chain_hash(last.hash, payload)
    await store.call("XADD", log_key(game_id), f"{last.version + 1}-0", "p", payload, "h", head)


async def eventually(call):
    return await wait_until(call, "the call to succeed", ignoring=ApiError)


async def test_a_retry_after_a_dropped_reply_leaves_one_entry(start_node, redis_server):
    with Proxy(redis_server.port) as proxy:
        node = await start_node(redis_addresses=proxy.address)
        game_id = await node.deal()
        player, game = await node.turn(game_id)
        stream = await node.watch_from_now(game_id)
        proxy.drop_reply(to=game_logs._APPEND.sha.encode())

        with refused("STORE_UNAVAILABLE"):
            await node.submit(game, player, "once")
        pushed = await stream.next()
        retried = await node.submit(game, player, "once")

        assert proxy.dropped_replies == 1
        assert [pushed.entry] == [retried.entry] == (await node.entries(game_id))[3:]
        await node.stop()


async def test_with_the_replica_paused_nobody_hears_of_an_entry(start_node, tmp_path):
    with (
        RedisNode(tmp_path) as primary,
        RedisNode(tmp_path, f"replicaof 127.0.0.1 {primary.port}") as replica,
    ):
        primary.wait_for_replicas(1)
        waits = {"redis_min_replicas": 1, "redis_wait_seconds": 0.3}
        node, other = await start_node(primary, **waits), await start_node(primary, **waits)
        game_id = await node.deal()
        player, game = await node.turn(game_id)
        streams = [await engine.watch_from_now(game_id) for engine in (node, other)]

        replica.pause()

        async def written():
            with refused("STORE_UNAVAILABLE"):
                await node.submit(game, player, "once")
            return primary.client.xlen(log_key(game_id)) == 4

        await wait_until(written, "the entry to reach the primary")
        outcomes = await asyncio.gather(
            *(engine.submit(game, player, "once") for engine in (node, other)),
            *(engine.view(game_id) for engine in (node, other)),
            other.entries(game_id),
            other.ask(game_pb2.GetReceiptRequest(game_id=game_id)),
            other.watch(game_id).next(),
            return_exceptions=True,
        )
        assert {outcome.reason for outcome in outcomes} == {"STORE_UNAVAILABLE"}
        assert [stream.unread for stream in streams] == [[], []]

        replica.resume()
        retried = await eventually(lambda: other.submit(game, player, "once"))
        assert [(await stream.next()).entry for stream in streams] == [retried.entry] * 2
        await asyncio.gather(node.stop(), other.stop())


async def test_a_cache_that_outlived_its_entry_does_not_fork_the_log(node, other, store):
    game_id = await node.deal()
    player, game = await node.turn(game_id)
    stream = await node.watch_from_now(game_id)
    before = await store.call("DUMP", log_key(game_id))
    await node.submit(game, player, action_index=0)
    await stream.next()
    # As after a failover to a replica that lacked entry 4, which another engine then wrote anew.
    await store.call("RESTORE", log_key(game_id), 0, before, "REPLACE")
    await store.call("DEL", keys.partition_of(game_id).followers(game_id))
    await other.submit(game, player, action_index=1)

    await node.resign(game_id, ANN)

    assert verify(await other.export(game_id)).sound
    with refused("AHEAD_OF_LOG"):
        await stream.next()


async def test_play_goes_on_after_a_script_flush_and_a_restart_of_redis(start_node, tmp_path):
    with RedisNode(tmp_path) as redis:
        node = await start_node(redis)
        game_id = await node.deal()
        redis.client.script_flush()
        await node.play(game_id, moves=2)
        player, game = await node.turn(game_id)

        redis.kill()
        with refused("STORE_UNAVAILABLE"):
            await node.submit(game, player, "once")
        with refused("STORE_UNAVAILABLE"):
            await node.engines.check()
        await asyncio.to_thread(redis.start)

        assert (await eventually(lambda: node.submit(game, player, "once"))).entry.version == 6
        await node.stop()


async def test_an_engine_that_loses_redis_hands_its_games_to_another(
    start_node, redis_server, clock
):
    with Proxy(redis_server.port) as proxy:
        sick, well = await start_node(redis_addresses=proxy.address), await start_node()
        games = [await well.deal() for _ in range(8)]
        stream = await sick.watch_from_now(games[0])
        async with EngineRouter([sick.address, well.address], well.settings) as both:
            await wait_until(lambda: len(both._links_for("")) == 2, "links", ignoring=ApiError)
            proxy.refuse()
            for game_id in games:
                await both.ask(game_pb2.GetGameRequest(game_id=game_id), game_pb2.GetGameResponse)

        await sick.tick()
        clock.jump(2)
        with refused("SERVICE_UNAVAILABLE"):
            await stream.next()
        proxy.heal()
        assert (await eventually(lambda: sick.view(games[0]))).version == 3
        await sick.stop()


async def test_a_draining_engine_ends_streams_and_answers_the_calls_that_it_has(node):
    game_id = await node.deal()
    stream = await node.watch_from_now(game_id)
    with stalled(game_id) as stall:
        asking = asyncio.create_task(node.view(game_id))
        await stall.holds(1)
        draining = asyncio.create_task(node.engine.links.drain())
        with refused("SHUTTING_DOWN"):
            await stream.next()
        assert not draining.done()

    await draining
    assert (await asking).version == 3


async def test_a_full_redis_refuses_new_games_and_finishes_old_ones(start_node, tmp_path):
    with RedisNode(tmp_path, "appendfsync no") as redis:
        node = await start_node(redis)
        game_id = await node.deal()
        redis.client.config_set("maxmemory", 1)

        with refused("STORE_FULL"):
            await node.create()
        await node.play(game_id)

        assert verify(await node.export(game_id)).sound
        assert len(redis.client.keys("engine:*:log:*")) == 1
        await node.stop()


async def test_idle_watchers_hold_no_connection_and_outlast_the_timeout(start_node, redis_server):
    node = await start_node(redis_timeout_seconds=0.5, redis_wait_seconds=0.5)
    games = [await node.deal() for _ in range(5)]
    connections = len(redis_server.client.client_list())
    streams = [node.watch(game_id, after_version=3) for game_id in games * 30]
    await asyncio.gather(*(stream.next() for stream in streams))
    await asyncio.sleep(1.2)  # The passing of the timeout is the thing under test.

    for game_id in games:
        await node.play(game_id, moves=1)

    assert {(await stream.next()).entry.version for stream in streams} == {4}
    assert len(redis_server.client.client_list()) <= connections + 1


async def test_an_unknown_event_is_never_skipped(node, store, clock):
    game_id = await node.deal()
    known = log_pb2.EntryContent(version=4, time_ms=clock.now, action={"end_turn": {}})
    await append_raw(node, store, game_id, known.SerializeToString() + UNKNOWN_EVENT)

    with refused("LOG_TOO_NEW"):
        await node.view(game_id)
    with refused("LOG_TOO_NEW"):
        await node.resign(game_id, ANN)
    assert await store.call("XLEN", log_key(game_id)) == 4
    readable = (await node.play(await node.deal(), moves=1)).id
    for request in (game_pb2.ListLiveGamesRequest(), game_pb2.ListMyGamesRequest()):
        assert [game.id for game in (await node.ask(request, ANN)).games] == [readable]


@pytest.mark.parametrize("damage", ["payload", "seed"])
async def test_a_broken_game_is_reported_holds_up_no_other_and_can_be_called_off(
    node, other, store, clock, redis_server, damage
):
    broken, sound = await node.deal(), await node.deal()
    if damage == "payload":
        await append_raw(node, store, broken, b"\xff")
    else:
        await store.call("DEL", keys.partition_of(broken).seed(broken))
    await node.stop()
    with refused("LOG_BROKEN"):
        await other.resign(broken, BOB)
    clock.run(900, redis_server)

    assert (await other.watch(sound).rest())[-1].game.HasField("result")
    listing = game_admin_pb2.ListBrokenGamesRequest()
    assert list((await other.ask(listing, ADMIN)).problems) == [broken]
    inspected = await other.ask(game_admin_pb2.InspectGameRequest(game_id=broken), ADMIN)
    assert (inspected.summary.version, bool(inspected.problem)) == (3, damage == "payload")
    for _ in range(2):
        ended = await other.ask(game_admin_pb2.CallOffGameRequest(game_id=broken), ADMIN)
        assert ended.result.reason == log_pb2.END_REASON_CALLED_OFF
    assert not (await other.ask(listing, ADMIN)).problems
    assert not (await other.ask(game_pb2.ListMyGamesRequest(), ANN)).games


async def test_an_append_that_cannot_finish_writes_nothing(node, store):
    game_id = await node.deal()
    await store.call("SET", keys.partition_of(game_id).finished, "not a sorted set")

    with refused("INTERNAL"):
        await node.resign(game_id, ANN)

    assert (await node.view(game_id)).version == 3
