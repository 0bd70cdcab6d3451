"""When games are due, and when the service was down, for each partition."""

from collections.abc import Callable

from brewhouse.game.clocks import EntryTime
from brewhouse_engine.storage import keys
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Script, Store

BEAT_SECONDS = 0.4

_BEAT = Script.beside(__file__, "beat.lua")
_RESCHEDULE = Script.beside(__file__, "reschedule.lua")

_LONGEST_GAP_MS = 1_200
_OUTAGE_MEMORY_MS = 60 * 86_400_000
_LEASE_MS = 3_000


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


class Schedule:
    """An outage is a gap in the pulse, to which every engine adds while a game can be played.

    A beat vouches for the previous beat, which is known to have been replicated, and not for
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

    async def beat(self, partition: keys.Partition, most_due: int) -> list[str]:
        """Returns games that are due. No other engine is given them for a few seconds."""
        pulse, now = self._pulses[partition], self._clock()
        reachable = self._is_reachable()
        try:
            due, outages = await self._store.run(
                _BEAT,
                (partition.pulse, partition.outages, partition.deadlines),
                (
                    *(now, pulse.vouched_time_ms, pulse.outages[-1][1] if pulse.outages else 0),
                    *(_LONGEST_GAP_MS, _OUTAGE_MEMORY_MS, _LEASE_MS, most_due if reachable else 0),
                ),
            )
        except ApiError:
            pulse.failing_since_ms = pulse.failing_since_ms or now
            raise
        pulse.failing_since_ms = None
        for start, end in zip(outages[::2], outages[1::2], strict=True):
            pulse.add_outage(int(start), int(end))
        pulse.checked_time_ms = max(pulse.checked_time_ms, now)
        if reachable:
            pulse.vouched_time_ms = max(pulse.vouched_time_ms, now)
        return [game_id.decode() for game_id in due]

    async def moment(self, game_id: str, since_time_ms: int) -> EntryTime:
        """Now, with the time that the service has been down since a game's last entry."""
        partition = keys.partition_of(game_id)
        pulse = self._pulses[partition]
        now = self._clock()
        if now - pulse.checked_time_ms > _LONGEST_GAP_MS:
            # This may be the first call after an outage that no beat has noted yet. It is judged
            # as of its arrival, so that the wait for the beat is not charged either.
            await self.beat(partition, most_due=0)
        credit = 0
        for start, end in reversed(pulse.outages):
            if end <= since_time_ms:
                break
            credit += max(0, min(end, now) - max(start, since_time_ms))
        return EntryTime(now, credit)

    async def reschedule(self, game_id: str, version: int, due_time_ms: int) -> None:
        partition = keys.partition_of(game_id)
        used = (partition.log(game_id), partition.deadlines)
        await self._store.run(_RESCHEDULE, used, (game_id, version, due_time_ms))
