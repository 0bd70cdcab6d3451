"""Has every Redis node write its files afresh after a deletion, since old ones keep the name."""

from functools import partial

import structlog

from brewhouse.ids import new_id
from brewhouse_gateway import keys
from brewhouse_server.reasons import describe
from brewhouse_server.settings import Address
from brewhouse_server.store import Store
from brewhouse_server.store.checks import parse_info, replicas_in
from brewhouse_server.store.connections import FAILURES, ask_node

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
        ask = partial(ask_node, self._store.settings, node)
        try:
            # A snapshot can't be deleted from here, so it is replaced. The rewrite queues behind.
            await ask("BGSAVE")
            if parse_info(await ask("INFO", "persistence"))["aof_enabled"] == "1":
                await ask("BGREWRITEAOF")
        except FAILURES as error:
            _log.warning("redis did not rewrite its files", node=str(node), error=describe(error))
            return False
        return True

    async def _nodes(self) -> list[Address]:
        nodes = list(await self._store.primaries())
        for reply in await self._store.on_each_primary("INFO", "replication"):
            nodes += replicas_in(parse_info(reply))
        return nodes
