"""A game's clocks. They read no time: the log says what to take from them."""

import copy
from typing import Self

from msgspec import Struct

from brewhouse.game.errors import BrokenLogError
from brewhouse.v1.game_setup_pb2 import TimeControl

_DAY_MS = 24 * 60 * 60 * 1000

_LIVE_REVEAL_MS = 15_000

JOINING = -1
"""Names the clock for joining, as a seat's number names that seat's clock."""


class EntryTime(Struct, frozen=True):
    """When a command arrives, and for how long the service was down since the last entry."""

    time_ms: int
    credited_ms: int = 0


class Clocks:
    """The time to join and each seat's time, of which at most one runs."""

    __slots__ = ("_allowance_ms", "_increment_ms", "_left_ms", "_reveal_ms", "paused", "running")

    def __init__(self, control: TimeControl, seat_count: int, join_ms: int) -> None:
        kind = control.WhichOneof("kind")
        if kind is None:
            raise BrokenLogError("The game has no time control.")
        self._increment_ms = control.live.increment_seconds * 1000
        self._allowance_ms = control.correspondence.days_per_turn * _DAY_MS
        self._reveal_ms = _LIVE_REVEAL_MS if kind == "live" else max(join_ms, _LIVE_REVEAL_MS)
        self._left_ms = {JOINING: join_ms}
        if kind != "untimed":
            start_ms = self._allowance_ms or control.live.bank_seconds * 1000
            self._left_ms.update(dict.fromkeys(range(seat_count), start_ms))
        self.paused = False
        self.running: int | None = JOINING

    @property
    def by_correspondence(self) -> bool:
        return self._allowance_ms > 0

    @property
    def seats_left_ms(self) -> list[int]:
        """By seat, and empty in an untimed game."""
        _joining, *seats = self._left_ms.values()
        return seats

    @property
    def running_left_ms(self) -> int | None:
        return None if self.running is None else self._left_ms[self.running]

    def run(self, clock: int | None) -> None:
        """Makes `clock` the one that runs, unless there is a pause or no such clock."""
        self.running = clock if clock in self._left_ms and not self.paused else None

    def charge(self, milliseconds: int) -> None:
        if self.running is None or milliseconds > self._left_ms[self.running]:
            raise BrokenLogError("It charges more time than a running clock had.")
        self._left_ms[self.running] -= milliseconds

    def add(self, clock: int, milliseconds: int) -> None:
        if clock in self._left_ms:
            self._left_ms[clock] += milliseconds

    def allow_for_revealing(self) -> None:
        """Those who have pledged could not join before the last seat was bound."""
        self._left_ms[JOINING] = max(self._left_ms[JOINING], self._reveal_ms)

    def finish_turn(self, seat: int) -> None:
        if self._allowance_ms:
            self._left_ms[seat] = self._allowance_ms
        else:
            self.add(seat, self._increment_ms)

    def copy(self) -> Self:
        other = copy.copy(self)
        other._left_ms = self._left_ms.copy()
        return other
