"""The calls that wait on a link, which decide when its next batch goes, and when it is full.

A move is sent at once. Reads take turns, so that a move finds only a few of them ahead of it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

_MOST_UNANSWERED = 500
_PART_OPEN_TO_READS = 0.8
_CHEAP_TURNS, _COSTLY_TURNS = 32, 4
_LONGEST_TURN_SECONDS = 0.25
_FEWEST_WORTH_GATHERING = 4
_GATHERED_FOR_EACH_IN_HAND = 5
_SECONDS_FOR_A_CALL = 0.001
_LONGEST_GATHER_SECONDS = 0.025


class Backlog:
    def __init__(self) -> None:
        self._gathered: set[int] = set()
        """Those whose last request is in the next batch."""
        self._in_hand: set[int] = set()
        """Those that have heard nothing since the server was sent their last request."""
        self._ripe = asyncio.Event()
        self._cheap_turns = asyncio.Semaphore(_CHEAP_TURNS)
        self._costly_turns = asyncio.Semaphore(_COSTLY_TURNS)
        self._reads_waiting = 0
        self._reads_sent = 0

    @property
    def full(self) -> bool:
        """Whether a further request would only lengthen the wait of all."""
        return len(self._in_hand) + len(self._gathered) >= _MOST_UNANSWERED

    @property
    def full_for_reads(self) -> bool:
        calls = len(self._in_hand) + len(self._gathered) + self._reads_waiting
        return calls >= _MOST_UNANSWERED * _PART_OPEN_TO_READS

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
        self._reads_sent += 1
        try:
            yield
        finally:
            self._reads_sent -= 1
            end_turn()

    def add(self, call: int) -> None:
        self._gathered.add(call)
        if self._is_ripe():
            self._ripe.set()

    def hand_over(self) -> None:
        self._in_hand |= self._gathered
        self._gathered.clear()

    def settle(self, calls: Iterable[int]) -> None:
        self._in_hand.difference_update(calls)
        if self._is_ripe():
            self._ripe.set()

    def forget(self, call: int) -> None:
        """For a call that has ended, which may be before its request was sent."""
        self._gathered.discard(call)
        self.settle([call])

    async def let_gather(self) -> None:
        """Waits until the server is about to run out of work, since large batches cost it less."""
        if self._is_ripe():
            return
        self._ripe.clear()
        seconds = min(len(self._in_hand) * _SECONDS_FOR_A_CALL, _LONGEST_GATHER_SECONDS)
        timer = asyncio.get_running_loop().call_later(seconds, self._ripe.set)
        try:
            await self._ripe.wait()
        finally:
            timer.cancel()

    def _is_ripe(self) -> bool:
        # Reads don't count, or a move would be held back until they were answered.
        in_hand, gathered = len(self._in_hand) - self._reads_sent, len(self._gathered)
        return in_hand < _FEWEST_WORTH_GATHERING or gathered >= _GATHERED_FOR_EACH_IN_HAND * in_hand
