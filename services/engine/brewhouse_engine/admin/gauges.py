"""Measures the whole deployment, for the gauges that no single call moves."""

import asyncio
from dataclasses import dataclass

from brewhouse_engine import metrics
from brewhouse_engine.deployment.identity import read_identity
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_server.store import Store
from brewhouse_server.store.checks import replicas_in, server_infos

GAUGE_SECONDS = 2.0


@dataclass
class Gauges:
    store: Store
    indexes: Indexes

    async def measure(self) -> None:
        # INFO comes first, since it is answered even while other calls wait for replicas.
        infos = await server_infos(self.store)
        fullest = max(infos, key=lambda info: int(info["used_memory"]))
        metrics.REDIS_MEMORY.set(int(fullest["used_memory"]))
        metrics.REDIS_MEMORY_LIMIT.set(int(fullest.get("maxmemory", 0)))
        metrics.REDIS_REPLICAS.set(min(len(replicas_in(info)) for info in infos))
        unfinished, broken, identity = await asyncio.gather(
            self.indexes.count_unfinished(), self.indexes.count_broken(), read_identity(self.store)
        )
        metrics.LIVE_GAMES.set(unfinished)
        metrics.BROKEN_GAMES.set(broken)
        metrics.LAST_BACKUP.set(identity.last_backup_ms / 1000)
