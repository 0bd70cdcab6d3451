"""A game's clocks. They read no time: the log says what to take from them."""

from typing import Self

from msgspec import Struct

from brewhouse.game.copying import shallow_copy
from brewhouse.game.errors import BrokenLogError
from brewhouse.v1.game_setup_pb2 import TimeControl

_MINUTE_MS = 60 * 1000
_DAY_MS = 24 * 60 * _MINUTE_MS

_LIVE_REVEAL_MS = 15_000
_SHORTEST_OVERTIME_MS = 5 * _MINUTE_MS
_LONGEST_OVERTIME_MS = 2 * _DAY_MS

JOINING = -1
"""Names the clock for joining, as a seat's number names that seat's clock."""


class EntryTime(Struct, frozen=True):
    """When a command arrives, and for how long the service was down since the last entry."""

    time_ms: int
    credited_ms: int = 0


class _Banks(Struct):
    """By clock: its time, and how much of that a judge gave."""

    left_ms: dict[int, int] = {}
    given_ms: dict[int, int] = {}

    def give(self, clock: int, milliseconds: int) -> None:
        if clock in self.left_ms:
            self.left_ms[clock] += milliseconds
            self.given_ms[clock] = self.given_ms.get(clock, 0) + milliseconds

    def take_back(self, clock: int, milliseconds: int, spared_ms: int) -> None:
        if undone_ms := min(milliseconds, self.given_ms.get(clock, 0)):
            self.given_ms[clock] -= undone_ms
            self.left_ms[clock] -= min(undone_ms, max(0, self.left_ms[clock] - spared_ms))

    def copy(self) -> "_Banks":
        return _Banks(self.left_ms.copy(), self.given_ms.copy())


class Clocks:
    """The time to join and each seat's time, of which at most one runs.

    Once time is called a seat also has overtime, which runs with its own time. The lesser counts.
    """

    def __init__(self, control: TimeControl, seat_count: int, join_ms: int) -> None:
        kind = control.WhichOneof("kind")
        if kind is None:
            raise BrokenLogError("The game has no time control.")
        self._seats = range(seat_count)
        self._increment_ms = control.live.increment_seconds * 1000
        self._allowance_ms = control.correspondence.days_per_turn * _DAY_MS
        self._reveal_ms = _LIVE_REVEAL_MS if kind == "live" else max(join_ms, _LIVE_REVEAL_MS)
        # Only its time to join tells whether an untimed game is played in an evening or over weeks.
        self._overtime_ms = {
            "live": _SHORTEST_OVERTIME_MS,
            "correspondence": _LONGEST_OVERTIME_MS,
            "untimed": min(max(join_ms, _SHORTEST_OVERTIME_MS), _LONGEST_OVERTIME_MS),
        }[kind]
        self._own = _Banks({JOINING: join_ms})
        self._overtime: _Banks | None = None
        if kind != "untimed":
            start_ms = self._allowance_ms or control.live.bank_seconds * 1000
            self._own.left_ms.update(dict.fromkeys(self._seats, start_ms))
        self.paused = False
        self.running: int | None = JOINING

    @property
    def by_correspondence(self) -> bool:
        return self._allowance_ms > 0

    @property
    def seats_left_ms(self) -> list[int]:
        """By seat, and empty in an untimed game until time is called."""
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
        for banks in self._banks:
            if self.running in banks.left_ms:
                banks.left_ms[self.running] -= milliseconds

    def give(self, clock: int, milliseconds: int) -> None:
        for banks in self._banks:
            banks.give(clock, milliseconds)

    def take_back(self, clock: int, milliseconds: int) -> None:
        """Takes no more than was given, and leaves time to move."""
        for banks in self._banks:
            banks.take_back(clock, milliseconds, _DAY_MS if self._allowance_ms else _MINUTE_MS)

    def set_overtime(self, time_called: bool) -> None:
        left_ms = dict.fromkeys(self._seats, self._overtime_ms)
        self._overtime = _Banks(left_ms) if time_called else None

    def allow_for_revealing(self) -> None:
        """Those who have pledged could not join before the last seat was bound."""
        self._own.left_ms[JOINING] = max(self._own.left_ms[JOINING], self._reveal_ms)

    def finish_turn(self, seat: int) -> None:
        own = self._own
        if self._allowance_ms:
            own.left_ms[seat], own.given_ms[seat] = self._allowance_ms, 0
        elif seat in own.left_ms:
            own.left_ms[seat] += self._increment_ms

    def copy(self) -> Self:
        other = shallow_copy(self)
        other._own, other._overtime = self._own.copy(), self._overtime and self._overtime.copy()
        return other

    @property
    def _banks(self) -> tuple[_Banks, ...]:
        return (self._own, self._overtime) if self._overtime else (self._own,)

    @property
    def _left_ms(self) -> dict[int, int]:
        own = self._own.left_ms
        if self._overtime is None:
            return own
        overtime = self._overtime.left_ms.items()
        return own | {seat: min(left_ms, own.get(seat, left_ms)) for seat, left_ms in overtime}
