"""Measures the whole deployment, for the gauges that no single call moves."""

from brewhouse_engine import metrics
from brewhouse_engine.wiring import Engine
from brewhouse_server.store.checks import server_infos

GAUGE_SECONDS = 2.0


async def measure(engine: Engine) -> None:
    # INFO comes first, since it is answered even when too few replicas are left for other calls.
    infos = await server_infos(engine.store)
    fullest = max(infos, key=lambda info: int(info["used_memory"]))
    metrics.REDIS_MEMORY.set(int(fullest["used_memory"]))
    metrics.REDIS_MEMORY_LIMIT.set(int(fullest.get("maxmemory", 0)))
    metrics.REDIS_REPLICAS.set(min(int(info.get("connected_slaves", 0)) for info in infos))
    metrics.LIVE_GAMES.set(await engine.indexes.count_unfinished())
    metrics.BROKEN_GAMES.set(await engine.indexes.count_broken())
