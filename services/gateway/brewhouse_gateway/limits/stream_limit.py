"""Counts open streams across replicas. The places of a replica that dies free themselves."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from brewhouse.ids import new_id
from brewhouse_gateway import keys, metrics
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Script, Store

RENEW_SECONDS = 20

_HOLD = Script.beside(__file__, "hold.lua")
_PLACE_MS = 45_000
_RETRY_SECONDS = 5
_BATCH = 200


class StreamLimit:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._held: dict[str, tuple[str, int]] = {}

    @asynccontextmanager
    async def hold(self, holder: str, most: int) -> AsyncIterator[None]:
        """One of `holder`'s places, or TOO_MANY_STREAMS."""
        stream = new_id()
        self._held[stream] = holder, most
        try:
            if not await self._take(stream):
                metrics.LIMIT_REFUSALS.labels("streams").inc()
                raise AdmissionReason.TOO_MANY_STREAMS.error(
                    f"At most {most} streams can be open at once.", _RETRY_SECONDS
                )
            yield
        finally:
            del self._held[stream]
            # If Redis is away, the place runs out instead.
            with suppress(ApiError):
                await self._store.call("ZREM", keys.open_streams(holder), stream)

    async def renew(self) -> None:
        streams = list(self._held)
        for start in range(0, len(streams), _BATCH):
            await asyncio.gather(*map(self._take, streams[start : start + _BATCH]))

    async def _take(self, stream: str) -> bool:
        if stream not in self._held:
            return False
        holder, most = self._held[stream]
        arguments = (stream, most, self._clock(), _PLACE_MS)
        return bool(await self._store.run(_HOLD, [keys.open_streams(holder)], arguments))
