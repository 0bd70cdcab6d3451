"""The one clock that every replica of every service goes by."""

import time
from typing import NamedTuple

import structlog

from brewhouse_server.clock import Clock, system_clock
from brewhouse_server.store import Script, Store
from brewhouse_server.store.slots import FENCE_PREFIX
from brewhouse_server.telemetry import metrics

SYNC_SECONDS = 1.2

_KEY = f"{FENCE_PREFIX}clock"
_READ = Script.beside(__file__, "shared_clock.lua")
_SMALLEST_STEP_MS = 500
_WORRYING_SKEW_MS = 2_000
_DOUBT_MS = 60_000
"""How long a step of Redis's clock must last before it is believed."""
_SLOWING = 0.05
_MOST_SLOWED_AWAY_MS = 2 * 3_600_000

_log = structlog.get_logger()


def _monotonic_clock() -> int:
    return time.monotonic_ns() // 1_000_000


class _Correction(NamedTuple):
    """How far the shared clock was ahead of Redis's, just after a step of Redis's."""

    ahead_ms: int
    redis_ms: int

    def __str__(self) -> str:
        return f"{self.ahead_ms} {self.redis_ms}"

    @property
    def _can_slow(self) -> bool:
        """A lead is lost by running slow, since going back would stop the clocks of games."""
        return 0 <= self.ahead_ms <= _MOST_SLOWED_AWAY_MS

    def ahead_at(self, redis_ms: int) -> int:
        lost_ms = int(max(0, redis_ms - self.redis_ms) * _SLOWING)
        return max(0, self.ahead_ms - lost_ms) if self._can_slow else self.ahead_ms

    def is_outdated(self, redis_ms: int) -> bool:
        """Whether to jump to Redis's time. To a game, a jump forward is an outage."""
        return not self._can_slow and redis_ms - self.redis_ms > _DOUBT_MS


class _Reading(NamedTuple):
    redis_ms: int
    correction: _Correction
    latest_ms: int
    """The latest time that any process has told."""
    sent_ms: int
    received_ms: int
    """Redis read its clock between these two moments of the monotonic clock."""

    def offset_nearest(self, offset_ms: int) -> int:
        """The closest offset that agrees with this reading, so that a slow reply moves nothing."""
        shared_ms = self.redis_ms + self.correction.ahead_at(self.redis_ms)
        return max(shared_ms - self.received_ms, min(offset_ms, shared_ms - self.sent_ms))


class SharedClock:
    """Redis's time, carried between readings by the monotonic clock. Call `sync` before using it.

    One key's primary is the source, so the other primaries of a Cluster don't matter. When its
    clock steps, or a failover brings another, the first process to notice stores a correction that
    cancels the step for all.
    """

    def __init__(
        self, store: Store, wall: Clock = system_clock, monotonic: Clock = _monotonic_clock
    ) -> None:
        self._store = store
        self._wall = wall
        self._monotonic = monotonic
        self._offset_ms = 0
        self._correction: _Correction | None = None
        self._skewed = False

    def __call__(self) -> int:
        return self._monotonic() + self._offset_ms

    async def sync(self) -> None:
        reading = await self._read(self())
        if self._correction is None:
            self._offset_ms = reading.offset_nearest(-reading.received_ms)
        elif self._shows_a_step(reading):
            ahead_ms = reading.sent_ms + self._offset_ms - reading.redis_ms
            _log.warning("the clock of redis has stepped", behind_seconds=ahead_ms / 1000)
            reading = await self._read(self(), _Correction(ahead_ms, reading.redis_ms))
        elif reading.correction.is_outdated(reading.redis_ms):
            _log.warning("jumping to the time of redis")
            reading = await self._read(reading.redis_ms, _Correction(0, reading.redis_ms))
        self._offset_ms = reading.offset_nearest(self._offset_ms)
        self._correction = reading.correction
        self._report_skew()

    def _shows_a_step(self, reading: _Reading) -> bool:
        # On a machine that was suspended, it is the monotonic clock that has fallen behind.
        return (
            reading.correction == self._correction
            and abs(reading.offset_nearest(self._offset_ms) - self._offset_ms) > _SMALLEST_STEP_MS
            and self() > reading.latest_ms - _SMALLEST_STEP_MS
        )

    async def _read(self, told_ms: int, *replacement: _Correction) -> _Reading:
        arguments = [str(each) for each in (self._correction, told_ms, *replacement)]
        sent_ms = self._monotonic()
        redis_ms, stored, latest = await self._store.run(_READ, (_KEY,), arguments)
        correction = _Correction(*map(int, stored.split()))
        return _Reading(redis_ms, correction, int(latest), sent_ms, self._monotonic())

    def _report_skew(self) -> None:
        skew_ms = self._wall() - self()
        metrics.CLOCK_SKEW.set(skew_ms / 1000)
        was_skewed, self._skewed = self._skewed, abs(skew_ms) > _WORRYING_SKEW_MS
        if self._skewed and not was_skewed:
            _log.warning("this machine's clock is skewed", skew_seconds=skew_ms / 1000)
        elif was_skewed and not self._skewed:
            _log.info("this machine's clock is right again")
