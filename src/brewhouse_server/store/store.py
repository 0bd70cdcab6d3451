"""Sends each command to the primary that holds its key."""

import asyncio
from collections.abc import AsyncGenerator, Coroutine, Sequence
from functools import cache
from typing import Any, Self

from redis import exceptions

from brewhouse_server.reasons import CommonReason
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.batcher import Batcher
from brewhouse_server.store.commands import Argument, Command, Script, key_of
from brewhouse_server.store.connections import unavailable
from brewhouse_server.store.failover import KEEP_SECONDS, FailoverKeeper
from brewhouse_server.store.signals import Signals
from brewhouse_server.store.slots import FENCE_KEY, FENCE_PREFIX, key_beside, key_in_slot
from brewhouse_server.store.topology import Topology, TopologyFinder
from brewhouse_server.tasks import start_loop, stop_task

_MOST_ATTEMPTS = 5
_PASSING_TROUBLES = (
    exceptions.AskError,
    exceptions.ReadOnlyError,
    exceptions.TryAgainError,
    exceptions.ClusterDownError,
    exceptions.MasterDownError,
)
_PASSING_CODES = ("BUSY", "MISCONF", "NOREPLICAS", "UNBLOCKED")


class Store:
    """Every reply, to a read too, reflects only writes that a failover would keep.

    Replies are raw: bytes, integers, lists and None. A command that fails with STORE_UNAVAILABLE
    may still have run. Commands must not block, since they share a connection.
    """

    def __init__(self, settings: RedisSettings) -> None:
        self.settings = settings
        self.signals = Signals(settings, self._any_primary)
        self._finder = TopologyFinder(settings)
        self._topology: Topology | None = None
        self._finding: asyncio.Task[Topology] | None = None
        self._batchers: dict[Address, Batcher] = {}
        self._keeping: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        if self.settings.redis_mode == "sentinel" and self.settings.replicas_to_wait_for:
            keeper = FailoverKeeper(self.settings, self._any_primary)
            self._keeping = start_loop("failover", keeper.run, KEEP_SECONDS, lasting=True)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.signals.close()
        for task in filter(None, (self._keeping, self._finding)):
            await stop_task(task)
        for batcher in self._batchers.values():
            await batcher.close()

    def call(self, *command: Argument) -> Coroutine[Any, Any, Any]:
        return self._execute(command, key_of(command))

    def run(
        self, script: Script, keys: Sequence[Argument], arguments: Sequence[Argument] = ()
    ) -> Coroutine[Any, Any, Any]:
        """Runs a script. On a Cluster, all the keys that it touches must share a slot."""
        if keys and self.settings.redis_mode == "cluster":
            # While a slot moves, its keys are on two nodes. Redis then refuses any script that
            # declares a missing key, so this one keeps a script from running on half of them.
            script, keys = _ignoring_last_key(script), (*keys, f"{key_beside(keys[0])}:never")
        command = ("EVALSHA", script.sha, len(keys), *keys, *arguments)
        return self._execute(command, keys[0] if keys else None, None, script)

    async def publish(self, channel: str, message: bytes = b"") -> None:
        await self.call("PUBLISH", channel, message)

    async def primaries(self) -> list[Address]:
        return (await self._find()).primaries

    async def on_each_primary(self, *command: Argument) -> list[Any]:
        return [await self._execute(command, None, address) for address in await self.primaries()]

    async def scan(self, pattern: str) -> AsyncGenerator[bytes, None]:
        """Every key that matches, possibly more than once, but for the store's own."""
        for address in await self.primaries():
            cursor = None
            while cursor != b"0":
                command = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
                cursor, keys = await self._execute(command, None, address)
                for key in keys:
                    if not key.startswith(FENCE_PREFIX.encode()):
                        yield key

    async def check(self) -> None:
        """Raises unless every primary answers, and has its replicas."""
        shards = (await self._find()).shards
        slots = {shard.primary: shard.first_slot for shard in shards}.values()
        keys = map(key_in_slot, slots) if len(slots) > 1 else [FENCE_KEY]
        await asyncio.gather(*(self.call("EXISTS", key) for key in keys))

    async def _execute(
        self,
        command: Command,
        key: Argument | None,
        address: Address | None = None,
        script: Script | None = None,
    ) -> Any:
        address = address or (self._topology or await self._find()).primary_of(key)
        for _ in range(_MOST_ATTEMPTS):
            batcher = self._batchers.get(address) or self._open_batcher(address)
            reply = await batcher.submit(command, key)
            if not isinstance(reply, exceptions.ResponseError):
                return reply
            if script and isinstance(reply, exceptions.NoScriptError):
                command = ("EVAL", script.source, *command[2:])
                continue
            if not isinstance(reply, exceptions.MovedError):
                raise self._translate(reply)
            address = Address(reply.host or address.host, reply.port)
            self._forget_topology()
        raise unavailable()

    def _translate(self, refusal: exceptions.ResponseError) -> Exception:
        if isinstance(refusal, exceptions.OutOfMemoryError):
            return CommonReason.STORE_FULL.error("The server's store is full.", retry_seconds=30)
        if isinstance(refusal, _PASSING_TROUBLES) or str(refusal).startswith(_PASSING_CODES):
            self._forget_topology()
            return unavailable(refusal)
        return refusal

    def _open_batcher(self, address: Address) -> Batcher:
        batcher = self._batchers[address] = Batcher(self.settings, address, self._forget_topology)
        return batcher

    def _forget_topology(self) -> None:
        self._topology = None

    async def _any_primary(self) -> Address:
        return (await self._find()).primaries[0]

    async def _find(self) -> Topology:
        if self._topology is None:
            if self._finding is None or self._finding.done():
                self._finding = asyncio.create_task(self._finder.find())
                self._finding.add_done_callback(lambda done: done.cancelled() or done.exception())
            # `shield` would log a failure as an error, once one caller has given up.
            await asyncio.wait([finding := self._finding])
            self._topology = finding.result()
        return self._topology


@cache
def _ignoring_last_key(script: Script) -> Script:
    first_line, rest = script.source.split("\n", 1)
    return Script.of(f"{first_line}\ntable.remove(KEYS) {rest}")
