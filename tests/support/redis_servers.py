"""Real Redis processes for tests: one node, a Sentinel group, or a Cluster.

Each is a context manager with `settings`, for a Store, and the same as `variables`, for a process.
"""

import contextlib
import itertools
import shutil

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_cli.stack.redis_install import ensure_redis
from brewhouse_server.settings import RedisSettings
from tests.support.certificates import self_signed
from tests.support.waiting import PATIENCE, block_until

SENTINEL_GROUP = "brewhouse"
_SLOTS = 16384
_THIRDS = (0, _SLOTS // 3, 2 * _SLOTS // 3)


class Reachable:
    """Says how to reach a Redis, from the `_fields` of RedisSettings that differ for it."""

    @property
    def settings(self):
        return RedisSettings(**self._fields())

    @property
    def variables(self):
        return {f"BREWHOUSE_{k.upper()}": str(v) for k, v in self._fields().items() if v}


class RedisNode(Child, Reachable):
    """One server, with `kill`, `stop`, `start`, `pause` and `resume`. Its data outlives a kill.

    `config` holds more lines for redis.conf, and `client` is a blocking client that decodes text.
    """

    def __init__(self, folder, *config, password=None, tls=False, sentinel=False):
        self.port = free_port()
        self.address = f"{LOOPBACK}:{self.port}"
        self.password = password
        self.folder = folder / f"redis-{self.port}"
        self.folder.mkdir(parents=True)
        self.ca_file = None
        lines = [f"bind {LOOPBACK}", f'dir "{self.folder}"', f"port {0 if tls else self.port}"]
        if not sentinel:
            lines += ["appendonly yes", "appendfsync always", 'save ""']
            lines += ["repl-diskless-sync-delay 0", "shutdown-timeout 0"]
        if password:
            lines += [f'requirepass "{password}"']
            lines += [] if sentinel else [f'masterauth "{password}"']
        if tls:
            self.ca_file, key_file = self_signed(self.folder)
            lines += [f"tls-port {self.port}", "tls-auth-clients no"]
            lines += [f'tls-cert-file "{self.ca_file}"', f'tls-key-file "{key_file}"']
        config_file = self.folder / "redis.conf"
        config_file.write_text("\n".join([*lines, *config, ""]))
        command = [ensure_redis(), config_file, *(["--sentinel"] if sentinel else [])]
        super().__init__(f"redis-{self.port}", command, self.folder / "redis.log")
        self.client = redis.Redis(
            LOOPBACK,
            self.port,
            password=password,
            ssl=tls,
            ssl_ca_certs=self.ca_file and str(self.ca_file),
            decode_responses=True,
            socket_timeout=PATIENCE,
            retry=Retry(NoBackoff(), 1),
        )

    def _fields(self):
        return {
            "redis_addresses": self.address,
            "redis_password": self.password,
            "redis_tls": bool(self.ca_file),
            "redis_ca_file": self.ca_file,
        }

    @property
    def is_primary(self):
        return self.running and self.client.info("replication")["role"] == "master"

    def start(self):
        """Starts it, and waits until it answers."""
        super().start()
        block_until(self._answers, f"{self.name} to start", ignoring=redis.ConnectionError)

    def wipe(self):
        """Deletes the data of a node that is not running."""
        shutil.rmtree(self.folder / "appendonlydir")
        (self.folder / "dump.rdb").unlink(missing_ok=True)

    def wait_for_replicas(self, count):
        """Waits until `count` replicas acknowledge a write."""
        with self.client.client() as connection:
            block_until(
                lambda: _acknowledged(connection, count) >= count,
                f"{count} replicas of {self.name}",
            )

    def _answers(self):
        assert self.running, self.log()
        return self.client.ping()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.kill()


class _Group(Reachable):
    def __enter__(self):
        with contextlib.ExitStack() as started:
            self._form(started.enter_context)
            self._started = started.pop_all()
        return self

    def __exit__(self, *_):
        self._started.close()


class SentinelGroup(_Group):
    """A primary, its replicas, and Sentinels that fail over `down_after_ms` after it dies."""

    def __init__(self, folder, *, replicas=1, sentinels=3, password=None, down_after_ms=2500):
        self._folder = folder
        self._counts = replicas, sentinels
        self._down_after_ms = down_after_ms
        self.password = password

    def _form(self, enter):
        replicas, sentinels = self._counts

        def node(*config, **options):
            return enter(RedisNode(self._folder, *config, password=self.password, **options))

        first = node()
        self.nodes = [first, *(node(f"replicaof {LOOPBACK} {first.port}") for _ in range(replicas))]
        first.wait_for_replicas(replicas)
        watch = [
            f"sentinel monitor {SENTINEL_GROUP} {LOOPBACK} {first.port} {sentinels // 2 + 1}",
            f"sentinel down-after-milliseconds {SENTINEL_GROUP} {self._down_after_ms}",
            f"sentinel failover-timeout {SENTINEL_GROUP} 5000",
        ]
        if self.password:
            watch.append(f'sentinel auth-pass {SENTINEL_GROUP} "{self.password}"')
        self.sentinels = [node(*watch, sentinel=True) for _ in range(sentinels)]
        block_until(self._acquainted, "the Sentinels to find the replicas and each other")

    def _acquainted(self):
        views = [sentinel.client.sentinel_master(SENTINEL_GROUP) for sentinel in self.sentinels]
        known = {(view["num-slaves"], view["num-other-sentinels"] + 1) for view in views}
        return known == {self._counts}

    def _fields(self):
        return {
            "redis_mode": "sentinel",
            "redis_addresses": ",".join(sentinel.address for sentinel in self.sentinels),
            "redis_password": self.password,
            "redis_sentinel_password": self.password,
        }

    @property
    def primary(self):
        """The node that the Sentinels name now."""
        sentinel = next(sentinel for sentinel in self.sentinels if sentinel.running)
        port = sentinel.client.sentinel_master(SENTINEL_GROUP)["port"]
        return next(node for node in self.nodes if node.port == port)

    @property
    def replicas(self):
        primary = self.primary
        return [node for node in self.nodes if node is not primary]

    @property
    def failover_is_held(self):
        """Whether any Sentinel that runs is kept from electing, as while a replica is behind."""
        views = [s.client.sentinel_master(SENTINEL_GROUP) for s in self.sentinels if s.running]
        return any(view["quorum"] > len(self.sentinels) for view in views)

    def kill_primary(self):
        """Kills the primary, waits for a new one, and returns the dead node to `start` again."""
        block_until(lambda: not self.failover_is_held, "failover to be released")
        old = self.primary
        old.kill()
        block_until(lambda: self.primary.is_primary, "a failover")
        return old


class RedisCluster(_Group):
    """Three primaries with `replicas` each, which fail over `node_timeout_ms` after one dies."""

    def __init__(
        self, folder, *, replicas=1, password=None, node_timeout_ms=2000, first_slots=_THIRDS
    ):
        self._folder = folder
        self._bounds = (*first_slots, _SLOTS)
        self._replicas = replicas
        self._node_timeout_ms = node_timeout_ms
        self.password = password

    def _form(self, enter):
        config = ["cluster-enabled yes", f"cluster-node-timeout {self._node_timeout_ms}"]
        buses = [free_port() for _ in range(3 * (1 + self._replicas))]
        self.nodes = [
            enter(RedisNode(self._folder, *config, f"cluster-port {bus}", password=self.password))
            for bus in buses
        ]
        primaries = self.nodes[:3]
        for index, node in enumerate(primaries):
            _cluster(node, "ADDSLOTSRANGE", self._bounds[index], self._bounds[index + 1] - 1)
            _cluster(node, "SET-CONFIG-EPOCH", index + 1)
        members = zip(self.nodes, buses, strict=True)
        for (node, _), (other, bus) in itertools.combinations(members, 2):
            _cluster(node, "MEET", LOOPBACK, other.port, bus)
        for replica, primary in zip(self.nodes[3:], itertools.cycle(primaries)):
            block_until(
                lambda r=replica, p=primary: _cluster(r, "REPLICATE", _cluster(p, "MYID")),
                "the nodes to meet",
                ignoring=redis.ResponseError,
            )
        for primary in primaries:
            primary.wait_for_replicas(self._replicas)
        block_until(self._roles_are_known, "every node to know the replicas")
        self.wait_until_healthy()

    def _roles_are_known(self):
        return all(
            _cluster(node, "NODES").count("slave") == 3 * self._replicas for node in self.nodes
        )

    def wait_until_healthy(self):
        running = [node for node in self.nodes if node.running]
        block_until(
            lambda: all("cluster_state:ok" in _cluster(node, "INFO") for node in running),
            "every slot to be served",
        )

    def _fields(self):
        return {
            "redis_mode": "cluster",
            "redis_addresses": ",".join(node.address for node in self.nodes),
            "redis_password": self.password,
            "redis_min_replicas": None if self._replicas else "0",
        }

    @property
    def primaries(self):
        return [node for node in self.nodes if node.is_primary]

    def primary_of(self, key):
        witness = next(node for node in self.nodes if node.running)
        slot = _cluster(witness, "KEYSLOT", key)
        port = next(s[2][1] for s in _cluster(witness, "SLOTS") if s[0] <= slot <= s[1])
        return next(node for node in self.nodes if node.port == port)

    def replicas_of(self, primary):
        return [
            node
            for node in self.nodes
            if node.running and node.client.info("replication").get("master_port") == primary.port
        ]

    @contextlib.contextmanager
    def moving_slot_of(self, key, target=None):
        """Reshards as redis-cli does. The block runs when half of the slot's keys have moved."""
        source = self.primary_of(key)
        target = target or next(node for node in self.primaries if node is not source)
        slot = _cluster(source, "KEYSLOT", key)

        def move(count):
            if keys := _cluster(source, "GETKEYSINSLOT", slot, count):
                source.client.migrate(LOOPBACK, target.port, keys, 0, 60_000, auth=self.password)
            return keys

        _cluster(target, "SETSLOT", slot, "IMPORTING", _cluster(source, "MYID"))
        _cluster(source, "SETSLOT", slot, "MIGRATING", _cluster(target, "MYID"))
        move(_cluster(source, "COUNTKEYSINSLOT", slot) // 2)
        yield
        while move(100):
            pass
        for node in dict.fromkeys([target, source, *self.primaries]):
            _cluster(node, "SETSLOT", slot, "NODE", _cluster(target, "MYID"))
        block_until(lambda: self.primary_of(key) is target, "the move to be known")

    def kill_primary(self, primary):
        """Kills it, waits for a replica to take over, and returns it to `start` again."""
        heirs = self.replicas_of(primary)
        primary.kill()
        block_until(lambda: any(heir.is_primary for heir in heirs), "a failover")
        self.wait_until_healthy()
        return primary


def _acknowledged(connection, count):
    # Unlike a key, this needs no slot, and a primary of either kind passes it to its replicas.
    connection.function_flush()
    return connection.wait(count, 100)


def _cluster(node, *arguments):
    # Split from its subcommand, CLUSTER gets the server's own reply, which redis-py leaves alone.
    return node.client.execute_command("CLUSTER", *arguments)
