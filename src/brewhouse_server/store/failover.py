"""Lets play go on without a replica, by holding failover for as long as that replica is behind.

A write normally waits for every replica, so the Sentinels may promote any. To wait for fewer, most
Sentinels are first made unable to take part in a failover. They are released only once writes wait
for every replica again, and all have caught up. docs/durability.md has the whole argument.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

import structlog

from brewhouse_server.reasons import describe
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Argument, Script, fields
from brewhouse_server.store.connections import FAILURES, ask, new_connection, unavailable
from brewhouse_server.store.sentinel import Sentinel
from brewhouse_server.store.slots import FENCE_KEY
from brewhouse_server.tasks import note_step
from brewhouse_server.telemetry import metrics

KEEP_SECONDS = 0.5

_SCRIPT = Script.beside(__file__, "failover.lua")
_LEASE_MS = 4000
_SENTINEL_SECONDS = 1.0

_log = structlog.get_logger()


@dataclass
class _Group:
    """What one step found."""

    primary: Address
    state: dict[bytes, bytes]
    """The fence's fields, from before any Sentinel was told anything."""
    size: int
    """How many Sentinels there are, whether they answer or not."""

    def is_majority(self, sentinels: Collection[Sentinel]) -> bool:
        return len(sentinels) > self.size / 2


class FailoverKeeper:
    """Every process has one. Safety does not rest on the lease that lets one of them work."""

    def __init__(self, settings: RedisSettings, find: Callable[[], Awaitable[Address]]) -> None:
        self._settings = settings
        self._find = find
        self._id = secrets.token_hex(8)
        self._sentinels = [Sentinel(settings, Address.parse(a)) for a in settings.redis_addresses]
        self._troubles: set[tuple[Address, str]] = set()
        """Those that have been logged since failover was last released."""

    async def run(self) -> None:
        """Keeps the hold of one primary, until that fails or is replaced."""
        primary = await self._find()
        self._redis = new_connection(self._settings, primary)
        try:
            while await self._find() == primary:
                await self._step(primary)
                note_step()
                await asyncio.sleep(KEEP_SECONDS)
        except FAILURES as error:
            raise unavailable(error) from error
        finally:
            await self._redis.disconnect(nowait=True)
            for sentinel in self._sentinels:
                await sentinel.close()

    async def _step(self, primary: Address) -> None:
        state = fields(await self._run("claim", self._id, _LEASE_MS))
        metrics.FAILOVER_HELD.set(b"held" in state)
        if state[b"keeper"].decode() != self._id:
            return
        reached = await self._each(self._sentinels, Sentinel.open)
        sentinels = list({one.id: one for one in reached if one.primary == primary}.values())
        if not sentinels:
            return
        size = max(len(self._sentinels), *(one.group_size for one in sentinels))
        group = _Group(primary, state, size)
        replicas = max(one.replicas for one in sentinels)
        if len(sentinels) < group.size:
            replicas = max(replicas, int(state.get(b"replicas", 0)))
        await self._ask("HSET", FENCE_KEY, "replicas", replicas)

        held = [b"held" in state, *(one.is_held for one in sentinels)]
        if not await self._in_step(replicas):
            if not all(held):
                await self._hold(group, sentinels)
        elif any(held):
            await self._release(sentinels, replicas)
        else:
            await self._with_no_open_vote(group, sentinels)

    async def _hold(self, group: _Group, sentinels: list[Sentinel]) -> None:
        if not group.is_majority(sentinels) or any(one.is_failing_over for one in sentinels):
            return
        held = await self._with_no_open_vote(group, await self._each(sentinels, Sentinel.hold))
        if group.is_majority(held) and await self._run("hold", group.state.get(b"release", b"")):
            _log.warning("failover is held, since a replica is away or behind")

    async def _release(self, sentinels: list[Sentinel], replicas: int) -> None:
        await self._run("release", secrets.token_hex(8))
        if await self._in_step(replicas) and await self._each(sentinels, Sentinel.release):
            self._troubles.clear()
            _log.info("failover is released, since every replica has caught up")

    async def _with_no_open_vote(self, group: _Group, sentinels: list[Sentinel]) -> list[Sentinel]:
        """Those that have not voted for a Sentinel which could still replace the primary.

        An election is over once it has given a primary, or once every Sentinel is seen at rest.
        """
        seen = await self._each(await self._each(sentinels, Sentinel.read_vote), Sentinel.look)
        at_rest = [one for one in seen if one.primary == group.primary and not one.is_failing_over]
        if len(at_rest) == group.size:
            votes = [word for one in at_rest for word in (b"vote:" + one.id, one.last_vote)]
            await self._ask("HSET", FENCE_KEY, *votes)
            return at_rest
        return [
            one
            for one in at_rest
            if one.last_vote <= max(one.epoch, int(group.state.get(b"vote:" + one.id, 0)))
        ]

    async def _in_step(self, replicas: int) -> bool:
        """Whether that many replicas hold all that came before this connection's last write."""
        wait_ms = int(self._settings.redis_wait_seconds * 1000)
        return bool(await self._ask("WAIT", replicas, wait_ms) >= replicas)

    async def _each(
        self, sentinels: list[Sentinel], action: Callable[[Sentinel], Awaitable[None]]
    ) -> list[Sentinel]:
        """Those for which `action` succeeded."""

        async def succeeds(sentinel: Sentinel) -> bool:
            try:
                async with asyncio.timeout(_SENTINEL_SECONDS):
                    await action(sentinel)
            except FAILURES as error:
                trouble = describe(error)
                if (sentinel.address, trouble) not in self._troubles:
                    _log.warning("sentinel failed", address=str(sentinel.address), error=trouble)
                self._troubles.add((sentinel.address, trouble))
                return False
            return True

        outcomes = await asyncio.gather(*map(succeeds, sentinels))
        return [one for one, succeeded in zip(sentinels, outcomes, strict=True) if succeeded]

    async def _run(self, *arguments: Argument) -> Any:
        return await self._ask("EVAL", _SCRIPT.source, 1, FENCE_KEY, *arguments)

    async def _ask(self, *command: Argument) -> Any:
        seconds = self._settings.redis_timeout_seconds + self._settings.redis_wait_seconds
        async with asyncio.timeout(seconds):
            return await ask(self._redis, *command)
