"""Shares one gateway's attempts in flight, and so its sockets, among the queues."""

import asyncio
from collections import Counter


class AttemptPool:
    """Queues take turns for a first attempt. Further ones get equal shares of half of the pool.

    So however many deliveries the slow receivers have waiting, other queues find room.
    """

    def __init__(self, most: int, most_for_a_queue: int) -> None:
        self._free = asyncio.Semaphore(most)
        self._half = most // 2
        self._most_for_a_queue = most_for_a_queue
        self._held: Counter[str] = Counter()

    async def reserve(self, queue: str) -> int:
        """How many more attempts the queue may start. It waits only if the queue has none."""
        held = self._held
        had = held[queue]
        if not had:
            await self._take(queue)
        share = min(self._most_for_a_queue, self._half // len(held))
        while held[queue] < share and held.total() < self._half and not self._free.locked():
            await self._take(queue)
        return held[queue] - had

    def give_back(self, queue: str, count: int = 1) -> None:
        self._held[queue] -= count
        if not self._held[queue]:
            del self._held[queue]
        for _ in range(count):
            self._free.release()

    async def _take(self, queue: str) -> None:
        await self._free.acquire()
        self._held[queue] += 1
