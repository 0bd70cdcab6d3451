"""Has every Redis node write its files afresh after a deletion, since old ones keep the name."""

from typing import Any

import structlog

from brewhouse.ids import new_id
from brewhouse_gateway import keys
from brewhouse_server.reasons import describe
from brewhouse_server.settings import Address
from brewhouse_server.store import Argument, Store
from brewhouse_server.store.checks import replicas_in
from brewhouse_server.store.connections import FAILURES, ask_once, new_connection

LOOK_SECONDS = 2

# Each rewrite forks Redis and writes all of its data, so deletions share them.
_SECONDS_BETWEEN_REWRITES = 600
_SECONDS_BEFORE_RETRY = 30

_log = structlog.get_logger()


class RedisFiles:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def note_erasure(self) -> None:
        await self._store.call("SET", keys.LAST_ERASURE, new_id())

    async def rewrite(self) -> None:
        """Each node has its own mark, so one that was away has its turn when it is back."""
        store = self._store
        if (erasure := await store.call("GET", keys.LAST_ERASURE)) is None:
            return
        for node in await self._nodes():
            done, resting = keys.rewritten(str(node)), keys.resting(str(node))
            if await store.call("GET", done) == erasure:
                continue
            if not await store.call("SET", resting, "", "NX", "EX", _SECONDS_BEFORE_RETRY):
                continue
            if await self._rewrite(node):
                await store.call("SET", done, erasure)
                await store.call("EXPIRE", resting, _SECONDS_BETWEEN_REWRITES)

    async def _rewrite(self, node: Address) -> bool:
        try:
            # A snapshot can't be deleted from here, so it is replaced. The rewrite queues behind.
            await self._ask(node, "BGSAVE")
            if (await self._info(node, "persistence"))["aof_enabled"] == "1":
                await self._ask(node, "BGREWRITEAOF")
        except FAILURES as error:
            _log.warning("redis did not rewrite its files", node=str(node), error=describe(error))
            return False
        return True

    async def _nodes(self) -> list[Address]:
        nodes = list(await self._store.primaries())
        for reply in await self._store.on_each_primary("INFO", "replication"):
            nodes += replicas_in(_fields(reply))
        return nodes

    async def _info(self, node: Address, section: str) -> dict[str, str]:
        return _fields(await self._ask(node, "INFO", section))

    async def _ask(self, node: Address, *command: Argument) -> Any:
        settings = self._store.settings
        connection = new_connection(settings, node)
        return await ask_once(connection, settings.redis_timeout_seconds, *command)


def _fields(info: bytes) -> dict[str, str]:
    return dict(line.split(":", 1) for line in info.decode().splitlines() if ":" in line)
