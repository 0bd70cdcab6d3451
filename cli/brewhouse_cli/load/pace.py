"""When the next move is made."""

import asyncio
import math
import time

UNPACED = math.inf


class Pace:
    """Hands out evenly spaced times for moves, each to the game that has waited longest."""

    def __init__(self) -> None:
        self._rate = 0.0
        self._next = 0.0
        self._going = asyncio.Event()
        self._line = asyncio.Lock()

    def set(self, moves_per_second: float) -> None:
        """0 pauses, and UNPACED lets each game move as soon as it can."""
        self._rate, self._next = moves_per_second, time.perf_counter()
        if moves_per_second:
            self._going.set()
        else:
            self._going.clear()

    async def wait(self) -> float:
        """Returns the time that the move's latency counts from.

        If every game was busy when the move was due, that is the due time. A slow server would
        otherwise slow the load down, and so hide most of its own delay.
        """
        free = time.perf_counter()
        if self._rate == UNPACED:
            return free
        async with self._line:
            while not self._rate:
                await self._going.wait()
            due = self._next
            self._next += 1 / self._rate
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            return due if due < free and self._rate != UNPACED else time.perf_counter()
