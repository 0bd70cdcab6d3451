"""The calls that wait on a link, which decide when it is full.

A move is sent at once. Reads take turns, so that a move finds only a few of them ahead of it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

_MOST_UNANSWERED = 500
_PART_OPEN_TO_READS = 0.8
_CHEAP_TURNS, _COSTLY_TURNS = 32, 4
_LONGEST_TURN_SECONDS = 0.25


class Backlog:
    def __init__(self) -> None:
        self.unanswered: set[int] = set()
        """The calls that have heard nothing since their last request."""
        self._cheap_turns = asyncio.Semaphore(_CHEAP_TURNS)
        self._costly_turns = asyncio.Semaphore(_COSTLY_TURNS)
        self._reads_waiting = 0

    @property
    def full(self) -> bool:
        """Whether a further request would only lengthen the wait of all."""
        return len(self.unanswered) >= _MOST_UNANSWERED

    @property
    def full_for_reads(self) -> bool:
        return len(self.unanswered) + self._reads_waiting >= _MOST_UNANSWERED * _PART_OPEN_TO_READS

    async def take_turn(self, *, costly: bool) -> Callable[[], None]:
        """Waits for a turn, and gives the function that ends it.

        A turn also ends by itself, so that a read which waits for a slow disk holds up no other.
        """
        turns = self._costly_turns if costly else self._cheap_turns
        await turns.acquire()

        ended = False

        def end() -> None:
            nonlocal ended
            if not ended:
                ended = True
                timer.cancel()
                turns.release()

        timer = asyncio.get_running_loop().call_later(_LONGEST_TURN_SECONDS, end)
        return end

    @asynccontextmanager
    async def reading(self, *, costly: bool) -> AsyncIterator[None]:
        """A unary read, in its turn."""
        self._reads_waiting += 1
        try:
            end_turn = await self.take_turn(costly=costly)
        finally:
            self._reads_waiting -= 1
        try:
            yield
        finally:
            end_turn()
