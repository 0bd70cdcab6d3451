"""The calls that wait on a link, which decide when its next batch goes, and when it is full."""

import asyncio
from collections.abc import Iterable

_MOST_UNANSWERED = 500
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

    @property
    def full(self) -> bool:
        """Whether a further request would only lengthen the wait of all."""
        return len(self._in_hand) + len(self._gathered) >= _MOST_UNANSWERED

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
        in_hand, gathered = len(self._in_hand), len(self._gathered)
        return in_hand < _FEWEST_WORTH_GATHERING or gathered >= _GATHERED_FOR_EACH_IN_HAND * in_hand
