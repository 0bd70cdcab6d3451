"""Whatever was acknowledged is on every replica that can be promoted, with no setting given."""

import asyncio
import contextlib
import subprocess
import sys

import pytest
import redis

from brewhouse.client import CallError
from brewhouse_cli.stack.secret_files import new_secrets
from tests.support.crowd import Crowd
from tests.support.proxy import Proxy
from tests.support.redis_servers import SENTINEL_GROUP, RedisCluster, RedisNode, SentinelGroup
from tests.support.waiting import block_until, wait_until

pytestmark = pytest.mark.slow


async def name_after_renaming(client, name):
    """The new name if the server acknowledged it, and otherwise None."""
    with contextlib.suppress(CallError):
        return (await client.player.rename_player(display_name=name)).player.display_name


def test_a_redis_with_neither_persistence_nor_a_replica_is_refused(tmp_path):
    with RedisNode(tmp_path, "appendonly no") as node:
        ports = {"BREWHOUSE_GRPC_PORT": "0", "BREWHOUSE_OPS_PORT": "0"}
        engine = subprocess.run(
            [sys.executable, "-m", "brewhouse_cli", "engine"],
            env=new_secrets() | node.variables | ports | {"BREWHOUSE_REDIS_PASSWORD": ""},
            capture_output=True,
            text=True,
            timeout=60,
        )

    assert engine.returncode != 0
    assert "no append-only file and no replica" in engine.stderr


async def test_a_single_redis_waits_for_its_replica_until_that_is_promoted(tmp_path, start_stack):
    with (
        RedisNode(tmp_path) as primary,
        Proxy(primary.port) as link,
        RedisNode(tmp_path, f"replicaof 127.0.0.1 {link.port}") as replica,
        Proxy(primary.port) as address,
    ):
        primary.wait_for_replicas(1)
        stack = start_stack(redis=primary, settings={"BREWHOUSE_REDIS_ADDRESSES": address.address})
        async with stack.client(retry_seconds=0) as client:
            await client.sign_in_as_guest("Before")
            link.refuse()
            assert await name_after_renaming(client, "After") is None

            primary.kill()
            replica.client.replicaof("NO", "ONE")
            address.target_port = replica.port
            me = await wait_until(client.player.get_account, ignoring=CallError)
            assert me.account.player.display_name == "Before"


async def test_a_primary_that_runs_on_through_its_failover_acknowledges_nothing(
    tmp_path, start_stack
):
    with SentinelGroup(tmp_path, replicas=2, down_after_ms=60_000) as group:
        stack = start_stack(redis=group)
        old = group.primary
        async with Crowd(lambda: stack.client(retry_seconds=120), think_seconds=0.1) as players:
            await players.plays_on()
            await wait_until(
                lambda: group.sentinels[0].client.sentinel_failover(SENTINEL_GROUP),
                ignoring=redis.ResponseError,
            )
            await wait_until(lambda: group.primary is not old, "the failover")
            await players.plays_on()

        assert players.rewinds == 0


async def test_play_goes_on_without_a_replica_which_is_then_not_promoted(tmp_path, start_stack):
    with SentinelGroup(tmp_path, replicas=2, down_after_ms=1000) as group:
        stack = start_stack(redis=group)
        primary, (stale, other) = group.primary, group.replicas
        async with Crowd(lambda: stack.client(retry_seconds=120), think_seconds=0.1) as players:
            stale.kill()
            await players.plays_on()

            other.kill()
            primary.kill()
            stale.wipe()
            await asyncio.to_thread(stale.start)

            def long_down():
                views = [one.client.sentinel_master(SENTINEL_GROUP) for one in group.sentinels]
                return stale.is_primary or all(v.get("s-down-time", 0) > 5000 for v in views)

            await wait_until(long_down, "the Sentinels to have had their chance")
            assert not stale.is_primary

            await asyncio.to_thread(primary.start)
            await asyncio.to_thread(other.start)
            await players.plays_on()
            await asyncio.to_thread(group.kill_primary)
            await players.plays_on()

        assert players.rewinds == 0


async def test_a_vote_whose_outcome_is_unknown_keeps_writes_waiting_for_every_replica(
    tmp_path, start_stack
):
    with SentinelGroup(tmp_path, replicas=2, down_after_ms=60_000) as group:
        stack = start_stack(redis=group)
        leader, voter, _ = group.sentinels
        async with stack.client(retry_seconds=0) as client:
            await client.sign_in_as_guest("Before")
            # The leader is cut off with the replica that it may have promoted.
            leader.kill()
            vote = ("IS-MASTER-DOWN-BY-ADDR", "127.0.0.1", group.primary.port, 7, "a" * 40)
            voter.client.execute_command("SENTINEL", *vote)
            group.replicas[0].kill()
            await wait_until(lambda: group.failover_is_held)
            assert [await name_after_renaming(client, "After") for _ in range(3)] == [None] * 3

            await asyncio.to_thread(leader.start)
            await wait_until(lambda: name_after_renaming(client, "After"))


async def test_matchmaking_stays_on_one_node_through_a_resharding(tmp_path, start_stack):
    with RedisCluster(tmp_path, replicas=0) as cluster:
        stack = start_stack(redis=cluster)
        async with stack.client(retry_seconds=0) as client:
            await client.sign_in_as_guest("Host")
            with cluster.moving_slot_of("{mm}"):
                with pytest.raises(CallError) as refusal:
                    await client.matchmaking.create_ticket(player_counts=[2])
                assert refusal.value.reason == "STORE_UNAVAILABLE"
            await wait_until(
                lambda: client.matchmaking.create_ticket(player_counts=[2]), ignoring=CallError
            )

        block_until(lambda: sum(bool(node.client.keys("mm:*")) for node in cluster.nodes) == 1)
