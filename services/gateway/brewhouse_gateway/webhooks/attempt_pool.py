"""Shares one gateway's attempts in flight, and so its sockets, among the apps."""

import asyncio
from collections import Counter


class AttemptPool:
    """Apps queue for their first attempt. Further ones get equal shares of half of the pool.

    So however many deliveries the slow receivers have waiting, other apps find room.
    """

    def __init__(self, most: int, most_for_an_app: int) -> None:
        self._free = asyncio.Semaphore(most)
        self._half = most // 2
        self._most_for_an_app = most_for_an_app
        self._held: Counter[str] = Counter()

    async def reserve(self, app_id: str) -> int:
        """How many more attempts the app may start. It waits only if the app has none."""
        held = self._held
        had = held[app_id]
        if not had:
            await self._take(app_id)
        share = min(self._most_for_an_app, self._half // len(held))
        while held[app_id] < share and held.total() < self._half and not self._free.locked():
            await self._take(app_id)
        return held[app_id] - had

    def give_back(self, app_id: str, count: int = 1) -> None:
        self._held[app_id] -= count
        if not self._held[app_id]:
            del self._held[app_id]
        for _ in range(count):
            self._free.release()

    async def _take(self, app_id: str) -> None:
        await self._free.acquire()
        self._held[app_id] += 1
