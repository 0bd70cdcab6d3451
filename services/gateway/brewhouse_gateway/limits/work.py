"""Bounds the work that each caller has in flight on this gateway."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from brewhouse_gateway import metrics
from brewhouse_gateway.reasons import AdmissionReason

_CALLS_AT_ONCE = 32
_BURST_SECONDS = 1


@dataclass(slots=True)
class _Work:
    cost: int = 0
    """Of the calls that run or wait."""
    paid_off_at: float = 0
    """When the costly calls so far would be over, if they ran at the steady pace."""
    running: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_CALLS_AT_ONCE))


class WorkLimit:
    """A caller's calls wait behind their own, so they never fill a queue that others share.

    A rate over a minute can't do this, since a whole minute's calls may come at once.
    """

    def __init__(self, cost_per_second: int) -> None:
        self._cost_per_second = cost_per_second
        self._callers: dict[str, _Work] = {}

    async def run(
        self, caller: str, cost: int, most: int, call: Callable[[], Awaitable[None]]
    ) -> None:
        """Waits until the call may run, or refuses it if the caller has too much in flight."""
        work = self._callers.get(caller) or self._callers.setdefault(caller, _Work())
        if work.cost and work.cost + cost > most:
            metrics.LIMIT_REFUSALS.labels("in_flight").inc()
            raise AdmissionReason.RATE_LIMITED.error(
                "You have too many calls in flight. Wait for their answers.", retry_seconds=1
            )
        work.cost += cost
        try:
            if cost > 1:
                await self._keep_pace(work, cost)
            async with work.running:
                await call()
        finally:
            work.cost -= cost

    async def forget_idle_callers(self) -> None:
        now = time.monotonic()
        self._callers = {
            caller: work
            for caller, work in self._callers.items()
            if work.cost or work.paid_off_at > now
        }

    async def _keep_pace(self, work: _Work, cost: int) -> None:
        now, seconds = time.monotonic(), cost / self._cost_per_second
        start = max(work.paid_off_at, now)
        work.paid_off_at = start + seconds
        try:
            await asyncio.sleep(start - now - _BURST_SECONDS)
        except asyncio.CancelledError:
            work.paid_off_at -= seconds
            raise
