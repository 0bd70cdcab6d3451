"""The faults of Redis. Each blocks until what it broke is whole again."""

import time

import redis

from brewhouse_engine.storage import keys as engine_keys
from brewhouse_matchmaking import keys as mm_keys
from brewhouse_server.clock import system_clock
from brewhouse_server.store.slots import FENCE_KEY
from tests.chaos.faults import frozen
from tests.support.redis_servers import RedisNode, SentinelGroup
from tests.support.waiting import block_until

DOWN_AFTER_MS = 3000


class RedisFaults:
    def __init__(self, servers, disk, ledger, chance):
        self._servers = servers
        self._disk = disk
        self._ledger = ledger
        self._chance = chance
        self._single = isinstance(servers, RedisNode)
        self._sentinel = isinstance(servers, SentinelGroup)
        self._nodes = [servers] if self._single else servers.nodes

    def kinds(self):
        kinds = [
            self.restart_the_primary,
            self.drop_connections_to_redis,
            self.freeze_every_node,
            self.fill_the_disk_of_redis,
        ]
        if self._single:
            return kinds
        return [
            *kinds,
            self.fail_over,
            self.pause_the_replicas,
            self.restart_the_primary_as_it_is_replaced,
            self.bring_back_a_stale_replica if self._sentinel else self.reshard,
        ]

    def freeze_every_node(self):
        with frozen(self._nodes):
            start_ms = system_clock()
            time.sleep(DOWN_AFTER_MS / 1000 + 1)
            self._ledger.outages.append((start_ms, system_clock()))
        self._wait_for_replication()

    def fill_the_disk_of_redis(self):
        """A node that can't write its append-only file exits, and may leave half a command."""
        with self._disk.full():
            block_until(lambda: not all(node.running for node in self._nodes), "a node to exit")
            time.sleep(1)
        self._wait_for_replication()

    def restart_the_primary(self):
        primary, _ = self._shard()
        primary.kill()
        primary.start()
        self._wait_for_replication()

    def fail_over(self):
        """The worst kind: the primary goes on alone for a moment, and then dies."""
        primary, replicas = self._shard()
        for replica in replicas:
            replica.pause()
        primary.client.client_kill_filter(_type="replica")
        time.sleep(0.8)
        primary.kill()
        for replica in replicas:
            replica.resume()

        def heir():
            return next((one for one in replicas if one.is_primary), None)

        # The services may have held failover just before it died, and then it must come back.
        block_until(lambda: heir() or (self._sentinel and self._servers.failover_is_held))
        if self._sentinel and heir():
            block_until(lambda: self._servers.primary is heir(), "the Sentinels to name the heir")
        primary.start()
        if self._sentinel and heir():
            # The Sentinels would do this themselves, ten seconds later.
            primary.client.replicaof("127.0.0.1", heir().port)
        self._wait_for_replication()

    def restart_the_primary_as_it_is_replaced(self):
        """It comes back with its data at about the moment of the election."""
        primary, _ = self._shard()
        primary.kill()
        time.sleep(DOWN_AFTER_MS / 1000 + self._chance.uniform(-0.3, 1.2))
        primary.start()
        self._wait_for_replication()

    def bring_back_a_stale_replica(self):
        """Play goes on without it, and then for a while it is the only node that is up."""
        primary, replicas = self._shard()
        stale, other = self._chance.sample(replicas, 2)
        stale.kill()
        block_until(lambda: primary.client.hexists(FENCE_KEY, "held"), "play to go on without it")
        time.sleep(1.5)
        other.kill()
        primary.kill()
        if self._chance.random() < 0.5:
            stale.wipe()
        stale.start()
        time.sleep(DOWN_AFTER_MS / 1000 + 2)
        primary.start()
        other.start()
        self._wait_for_replication()

    def reshard(self):
        """Moves matchmaking's slot, and that of one partition of the games."""
        self._wait_for_replication()
        for key in (mm_keys.POOLS, self._chance.choice(engine_keys.PARTITIONS).deadlines):
            with self._servers.moving_slot_of(key):
                time.sleep(1)

    def pause_the_replicas(self):
        _, replicas = self._shard()
        with frozen(self._chance.sample(replicas, self._chance.randint(1, len(replicas)))):
            time.sleep(1.5)

    def drop_connections_to_redis(self):
        primary, _ = self._shard()
        for kind in ("pubsub", "normal"):
            primary.client.client_kill_filter(_type=kind)

    def _shard(self):
        self._wait_for_replication()
        if self._single:
            return self._servers, []
        if self._sentinel:
            return self._servers.primary, self._servers.replicas
        primary = self._chance.choice(self._servers.primaries)
        return primary, self._servers.replicas_of(primary)

    def _wait_for_replication(self):
        nodes = self._nodes
        primaries = 1 if self._sentinel or self._single else 3

        def whole():
            for node in nodes:
                node.start()
            links = [node.client.info("replication").get("master_link_status") for node in nodes]
            return (links.count(None), links.count("up")) == (primaries, len(nodes) - primaries)

        block_until(whole, "every replica to be back", ignoring=redis.RedisError)
        if self._sentinel:
            block_until(lambda: not self._servers.failover_is_held, "failover to be released")
        elif not self._single:
            self._servers.wait_until_healthy()
