"""A number of games that are played at once, at a pace that can be changed."""

import asyncio
import random
import resource
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import StrEnum, auto
from typing import Self

from brewhouse.errors import BrewhouseError
from brewhouse_cli.load.grpc_seats import PlaySeat, UnarySeat
from brewhouse_cli.load.json_seat import JsonSeat
from brewhouse_cli.load.pace import Pace
from brewhouse_cli.load.pair import Pair
from brewhouse_cli.load.seat import Seat, Target
from brewhouse_cli.load.socket_seat import SocketSeat
from brewhouse_cli.load.tally import Tally

_MOST_AT_ONCE = 25
_FILES_FOR_A_GAME = 6
_SPARE_FILES = 100
_LEAVE_SECONDS = 20
_LEAVES_A_SECOND = 10


class Via(StrEnum):
    PLAY = auto()
    SOCKET = auto()
    UNARY = auto()
    JSON = auto()


_SEATS: dict[Via, Callable[[Target], Seat]] = {
    Via.PLAY: PlaySeat,
    Via.SOCKET: SocketSeat,
    Via.UNARY: UnarySeat,
    Via.JSON: JsonSeat,
}


class Games:
    """They start paused. Leaving the block hangs up, and ends every task."""

    def __init__(self, target: Target, count: int, via: Via = Via.PLAY) -> None:
        allow_open_files(count * _FILES_FOR_A_GAME + _SPARE_FILES)
        self.pace = Pace()
        self.tally = Tally()
        """Replace it to start counting again."""
        self.seated = 0
        seat = _SEATS[via]
        self._pairs = [
            Pair(seat(target), seat(target), self.pace, lambda: self.tally) for _ in range(count)
        ]
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop()
        # One at a time, since closing a gRPC channel inspects every task there is.
        for pair in self._pairs:
            await pair.close()

    async def sit_down(self, most_head_start: int = 0) -> None:
        """Starts every game. Head starts spread the games over their stages, as a real day does."""

        async def seat(pair: Pair) -> None:
            await pair.sit_down(random.randint(0, most_head_start))
            self._tasks.append(asyncio.create_task(pair.play()))
            self.seated += 1

        await self._for_each_pair(seat)

    async def play_for(self, seconds: float) -> None:
        """Waits, and raises at once if a pair's task has crashed."""
        crashed, _ = await asyncio.wait(
            self._tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED
        )
        for task in crashed:
            task.result()

    async def stop_and_check(self) -> list[str]:
        """Ends play, and returns the games whose log lacks a move that was acknowledged."""
        await self._stop()
        game_ids: list[str] = []

        async def check(pair: Pair) -> None:
            game_ids.extend(await pair.games_with_lost_moves())

        await self._for_each_pair(check)
        return sorted(game_ids)

    async def leave(self) -> int:
        """Deletes the guests. Returns how many could not be."""
        await self._stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(_LEAVE_SECONDS + len(self._pairs) / _LEAVES_A_SECOND):
                await self._for_each_pair(Pair.leave)
        return sum(pair.guests for pair in self._pairs)

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _for_each_pair(self, work: Callable[[Pair], Awaitable[None]]) -> None:
        waiting = iter(self._pairs)

        async def take_pairs() -> None:
            for pair in waiting:
                await work(pair)

        try:
            async with asyncio.TaskGroup() as tasks:
                for _ in range(_MOST_AT_ONCE):
                    tasks.create_task(take_pairs())
        except ExceptionGroup as failures:
            # Not `except*`, where Python before 3.11.4 wraps what is raised in a new group.
            raise failures.exceptions[0] from None


def allow_open_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < count:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))
        except (ValueError, OSError):
            raise BrewhouseError(
                f"So many games need {count:,} open files, which is more than `ulimit -Hn` allows."
            ) from None
