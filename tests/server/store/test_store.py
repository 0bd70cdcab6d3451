import asyncio

import pytest
from redis.exceptions import ResponseError

from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Script, Store
from brewhouse_server.store.checks import UnfitStoreError, wait_until_fit
from brewhouse_server.store.connections import unavailable
from brewhouse_server.store.topology import TopologyFinder
from brewhouse_server.tasks import stop_task
from tests.support.engines import refused
from tests.support.proxy import Proxy
from tests.support.redis_servers import SENTINEL_GROUP, RedisCluster, RedisNode, SentinelGroup
from tests.support.waiting import wait_until


@pytest.fixture
def increment(tmp_path):
    (tmp_path / "increment.lua").write_text('#!lua\nreturn redis.call("INCR", KEYS[1])')
    return Script.beside(str(tmp_path / "module.py"), "increment.lua")


async def eventually(call):
    return await wait_until(call, "Redis to be back", ignoring=ApiError)


async def test_commands_of_one_tick_share_a_round_trip_and_fail_apart(store, redis_server):
    await store.call("SET", "text", "a")
    reads = redis_server.client.info("stats")["total_reads_processed"]

    *counts, wrong = await asyncio.gather(
        *(store.call("INCR", "count") for _ in range(100)),
        store.call("INCR", "text"),
        return_exceptions=True,
    )

    assert counts == list(range(1, 101))
    assert isinstance(wrong, ResponseError)
    assert redis_server.client.info("stats")["total_reads_processed"] - reads < 10


async def test_a_write_whose_reply_is_lost_is_not_sent_again(redis_server):
    with Proxy(redis_server.port) as proxy:
        settings = redis_server.settings.model_copy(update={"redis_addresses": [proxy.address]})
        async with Store(settings) as store:
            proxy.drop_reply(to=b"INCR")
            with refused("STORE_UNAVAILABLE"):
                await store.call("INCR", "count")

            assert await store.call("GET", "count") == b"1"


async def test_a_connection_that_closed_while_idle_costs_no_command(store, redis_server):
    connection = await store.call("CLIENT", "ID")
    redis_server.client.client_kill_filter(_id=connection)
    async with Store(redis_server.settings) as other:
        await other.call("PING")  # By its reply, the event loop has seen the first one close.

    assert await store.call("INCR", "count") == 1


async def test_a_silent_redis_is_given_up_on_and_its_late_reply_reaches_nobody(redis_server):
    redis_server.client.mset({"first": 1, "second": 2})
    with Proxy(redis_server.port) as proxy:
        hasty = {"redis_timeout_seconds": 0.2, "redis_wait_seconds": 0.1}
        changes = {"redis_addresses": [proxy.address], **hasty}
        async with Store(redis_server.settings.model_copy(update=changes)) as store:
            await eventually(lambda: store.call("PING"))
            proxy.stall_replies()
            with refused("STORE_UNAVAILABLE"):
                await store.call("GET", "first")
            proxy.heal()

            assert await eventually(lambda: store.call("GET", "second")) == b"2"


async def test_a_password_and_tls_are_used_and_a_wrong_password_is_named(tmp_path):
    with RedisNode(tmp_path, password="open sesame", tls=True) as redis:
        async with Store(redis.settings) as store:
            await wait_until_fit(store, "engine", 1)
            with store.signals.listen("channel") as wakeup:
                assert await wakeup.wait(60)
        async with Store(redis.settings.model_copy(update={"redis_ca_file": None})) as store:
            with refused("STORE_UNAVAILABLE"):
                await store.call("PING")
        async with Store(redis.settings.model_copy(update={"redis_password": None})) as store:
            with pytest.raises(UnfitStoreError, match="BREWHOUSE_REDIS_PASSWORD"):
                await wait_until_fit(store, "engine", 1)


async def test_an_evicting_redis_is_refused(tmp_path):
    with RedisNode(tmp_path, "maxmemory-policy allkeys-lru") as redis:
        async with Store(redis.settings) as store:
            with pytest.raises(UnfitStoreError, match="noeviction"):
                await wait_until_fit(store, "engine", 1)


async def test_data_of_a_later_format_is_refused(store):
    await wait_until_fit(store, "engine", 2)
    await wait_until_fit(store, "gateway", 1)

    with pytest.raises(UnfitStoreError, match="format 2"):
        await wait_until_fit(store, "engine", 1)


@pytest.mark.slow
async def test_a_sentinel_failover_keeps_every_answered_write(tmp_path, increment):
    with SentinelGroup(tmp_path, replicas=2, password="secret") as group:
        async with Store(group.settings) as store:
            with store.signals.listen("channel") as wakeup:
                for _ in range(10):
                    await store.run(increment, ["count"])
                await wakeup.wait(60)
                await asyncio.to_thread(group.kill_primary)

                assert await eventually(lambda: store.call("GET", "count")) == b"10"
                assert await eventually(lambda: store.run(increment, ["other"]))
                assert await wakeup.wait(60)


@pytest.mark.slow
async def test_a_primary_that_is_being_replaced_is_not_used_though_it_answers(tmp_path):
    with SentinelGroup(tmp_path, replicas=2, down_after_ms=60_000) as group:
        old = group.primary
        for replica in group.replicas:
            replica.pause()
        # With no replica answering, the failover stays under way.
        group.sentinels[-1].client.sentinel_failover(SENTINEL_GROUP)

        async with Store(group.settings) as store:
            with refused("STORE_UNAVAILABLE"):
                await store.primaries()
        assert old.is_primary


@pytest.mark.slow
async def test_a_cluster_waits_on_the_right_node_and_survives_a_flush_and_a_failover(
    tmp_path, increment
):
    keys = [f"count:{number}" for number in range(30)]
    with RedisCluster(tmp_path, password="secret") as cluster:
        async with Store(cluster.settings) as store:
            await asyncio.gather(*(store.run(increment, [key]) for key in keys))
            await store.on_each_primary("SCRIPT", "FLUSH")
            assert {await store.run(increment, [key]) for key in keys} == {2}
            assert len({key async for key in store.scan("count:*")}) == len(keys)

            primary = cluster.primary_of(keys[0])
            elsewhere = next(key for key in keys if cluster.primary_of(key) is not primary)
            (replica,) = cluster.replicas_of(primary)
            replica.pause()
            with refused("STORE_UNAVAILABLE"):
                await store.call("GET", keys[0])
            replica.resume()
            assert await eventually(lambda: store.call("GET", elsewhere)) == b"2"

            dead = await asyncio.to_thread(cluster.kill_primary, primary)
            with refused("STORE_UNAVAILABLE"):
                await store.check()
            await asyncio.to_thread(dead.start)
            for key in keys:
                assert await eventually(lambda key=key: store.call("GET", key)) == b"2"


@pytest.mark.slow
async def test_a_slot_that_is_moving_is_refused_while_its_neighbours_are_served(
    tmp_path, increment
):
    with RedisCluster(tmp_path) as cluster:
        async with Store(cluster.settings) as store:
            source = cluster.primary_of("count")
            neighbour = next(n for n in range(99) if cluster.primary_of(n) is source)
            await store.run(increment, ["count"])

            with cluster.moving_slot_of("count"):
                served, *halted = await asyncio.gather(
                    store.call("INCR", neighbour),
                    store.run(increment, ["count"]),
                    store.call("SET", "{count}:new", 1),
                    return_exceptions=True,
                )

            assert (served, {one.reason for one in halted}) == (1, {"STORE_UNAVAILABLE"})
            assert await eventually(lambda: store.run(increment, ["count"])) == 2
            assert cluster.primary_of("count") is not source


async def test_an_outage_is_no_crash_once_a_caller_has_given_up(store, monkeypatch):
    asked, down, crashes = asyncio.Event(), asyncio.Event(), []

    async def find(_):
        asked.set()
        await down.wait()
        raise unavailable()

    monkeypatch.setattr(TopologyFinder, "find", find)
    monkeypatch.setattr(asyncio.get_running_loop(), "call_exception_handler", crashes.append)
    async with Store(store.settings) as fresh:
        leaving, staying = (asyncio.create_task(fresh.call("PING")) for _ in range(2))
        await asked.wait()
        await stop_task(leaving)
        down.set()
        with refused("STORE_UNAVAILABLE"):
            await staying

    assert crashes == []
