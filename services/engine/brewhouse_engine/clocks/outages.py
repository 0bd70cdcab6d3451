"""When the service was down, for each partition, so that no clock is charged for that time."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse_engine.storage import keys
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Script, Store

PULSE_SECONDS = 0.4

_PULSE = Script.beside(__file__, "pulse.lua")
_REWIND_PULSE = Script.beside(__file__, "rewind_pulse.lua")
_LONGEST_GAP_MS = 1_200
_OUTAGE_MEMORY_MS = 60 * DAY_MS


class _Pulse:
    def __init__(self) -> None:
        self.checked_time_ms = 0
        """How far `outages` is complete."""
        self.vouched_time_ms = 0
        """The last time at which this engine saw the whole service work."""
        self.failing_since_ms: int | None = None
        self.outages: list[tuple[int, int]] = []
        """Each one's start and end, oldest first. They don't overlap."""

    def add_outage(self, start: int, end: int) -> None:
        """Takes outages in the order of their ends. Each engine may have noted the same one."""
        while self.outages and self.outages[-1][1] >= start:
            earlier_start, earlier_end = self.outages.pop()
            start, end = min(start, earlier_start), max(end, earlier_end)
        self.outages.append((start, end))


class Outages:
    """An outage is a gap in the pulse, to which every engine adds while a game can be played.

    Each pulse vouches for the one before, which is known to have been replicated, and not for
    itself: a primary that has lost its replicas takes writes, but serves nobody.
    """

    def __init__(self, store: Store, clock: Clock, is_reachable: Callable[[], bool]) -> None:
        self._store = store
        self._clock = clock
        self._is_reachable = is_reachable
        self._pulses = {partition: _Pulse() for partition in keys.PARTITIONS}

    @property
    def cut_off(self) -> bool:
        """Whether this engine has reached no partition for a while."""
        long_ago = self._clock() - _LONGEST_GAP_MS
        failures = (pulse.failing_since_ms for pulse in self._pulses.values())
        return all(since is not None and since < long_ago for since in failures)

    async def pulse(self) -> None:
        async def in_partition(partition: keys.Partition) -> None:
            # The store has logged a failure, and other partitions may be on nodes that are well.
            with suppress(ApiError):
                await self._pulse(partition)

        await asyncio.gather(*map(in_partition, keys.PARTITIONS))

    async def entry_time(self, game: Game, arrival_ms: int | None = None) -> EntryTime:
        """A command's arrival, or now, with the outages since the game's last entry."""
        partition = keys.partition_of(game.id)
        pulse, time_ms = self._pulses[partition], arrival_ms or self._clock()
        if time_ms - pulse.checked_time_ms > _LONGEST_GAP_MS:
            # This may be the first call after an outage that no pulse has noted yet.
            await self._pulse(partition)
        credit = 0
        for start, end in reversed(pulse.outages):
            if end <= game.time_ms:
                break
            credit += max(0, min(end, time_ms) - max(start, game.time_ms))
        return EntryTime(time_ms, credit)

    async def _pulse(self, partition: keys.Partition) -> None:
        now, reachable = self._clock(), self._is_reachable()
        if self._is_future(self._pulses[partition].checked_time_ms):
            self._pulses[partition] = _Pulse()
        pulse, used = self._pulses[partition], (partition.pulse, partition.outages)
        known_until = pulse.outages[-1][1] if pulse.outages else 0
        arguments = now, pulse.vouched_time_ms, known_until, _LONGEST_GAP_MS, _OUTAGE_MEMORY_MS
        try:
            last_ms, outages = await self._store.run(_PULSE, used, arguments)
            if self._is_future(last_ms):
                await self._store.run(_REWIND_PULSE, used, (now, self._clock() + _LONGEST_GAP_MS))
                _, outages = await self._store.run(_PULSE, used, arguments)
        except ApiError:
            pulse.failing_since_ms = pulse.failing_since_ms or now
            raise
        pulse.failing_since_ms = None
        for start, end in zip(outages[::2], outages[1::2], strict=True):
            if not self._is_future(int(end)):
                pulse.add_outage(int(start), int(end))
        pulse.checked_time_ms = max(pulse.checked_time_ms, now)
        if reachable:
            pulse.vouched_time_ms = max(pulse.vouched_time_ms, now)

    def _is_future(self, time_ms: int) -> bool:
        """Whether a time can only have come from a clock that was fast."""
        return time_ms > self._clock() + _LONGEST_GAP_MS
