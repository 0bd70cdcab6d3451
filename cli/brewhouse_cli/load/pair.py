"""Two guests who play one game after another."""

import asyncio
import random
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

from grpc import StatusCode

from brewhouse.client import CallError
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_cli.load.pace import Pace
from brewhouse_cli.load.seat import RefusedError, Seat
from brewhouse_cli.load.tally import Tally

_BACK_OFF_SECONDS = 1.0


class Pair:
    """Their tables are private and unrated, so no real player sees them or meets them."""

    def __init__(self, host: Seat, guest: Seat, pace: Pace, tally: Callable[[], Tally]) -> None:
        self.guests = 0
        """How many accounts it has made and not deleted."""
        self._seats = host, guest
        self._pace = pace
        self._tally = tally
        self._game_id = ""
        self._joined = False
        self._table_request = ""
        self._connected = False

    async def sit_down(self, head_start: int) -> None:
        """Signs in and starts a game, and plays some moves of it without waiting for the pace."""
        for seat in self._seats:
            await seat.sign_in()
            self.guests += 1
        await self._connect()
        for _ in range(head_start):
            await self._move(time.perf_counter())
            await self._connect()

    async def play(self) -> None:
        """Never returns. After a failure it waits, as a client should, and goes on."""
        while True:
            started = time.perf_counter()
            try:
                if not self._connected:
                    await self._connect()
                started = await self._pace.wait()
                await self._move(started)
            except CallError as error:
                # A stream's token runs out every quarter of an hour, and resuming is routine.
                if error.reason != "TOKEN_EXPIRED":
                    self._tally().fail(error, time.perf_counter() - started)
                    delay = error.retry_after_seconds or _BACK_OFF_SECONDS
                    await asyncio.sleep(delay * random.uniform(1, 2))
                if not isinstance(error, RefusedError) or error.reason != "OVERLOADED":
                    self._connected = False
                if error.code in (StatusCode.NOT_FOUND, StatusCode.FAILED_PRECONDITION):
                    self._forget_game()

    async def games_with_lost_moves(self) -> set[str]:
        """Asks the logs for the entries that either player was told of."""
        host = self._seats[0]
        seen = {entry for seat in self._seats for entry in seat.take_seen_entries()}
        return {entry.game_id for entry in seen if not await host.is_in_log(entry)}

    async def leave(self) -> None:
        """Deleting an account also resigns its game."""
        for seat in self._seats[: self.guests]:
            with suppress(CallError):
                await seat.api.player.delete_account()
                self.guests -= 1

    async def close(self) -> None:
        for seat in self._seats:
            await seat.close()

    async def _move(self, started: float) -> None:
        host, guest = self._seats
        mover, other = (host, guest) if host.choices else (guest, host)
        version = mover.version + 1
        await mover.act(random.randrange(mover.choices))
        while mover.version < version:
            await mover.read()
        while other.version < version:
            await other.read()

        tally = self._tally()
        tally.moves += 1
        tally.latency.add(time.perf_counter() - started)
        tally.received_bytes += host.received_bytes + guest.received_bytes
        host.received_bytes = guest.received_bytes = 0
        if mover.over:
            tally.games += 1
            self._forget_game()
        elif not self._can_move():
            self._connected = False

    def _can_move(self) -> bool:
        host, guest = self._seats
        return host.version == guest.version and bool(host.choices or guest.choices)

    async def _connect(self) -> None:
        """Leaves both players with a stream on a game in which one of them can move."""
        host, guest = self._seats
        while not self._connected:
            self._game_id = self._game_id or await self._new_game()
            for seat in self._seats:
                await (seat.resume if self._joined else seat.join)(self._game_id)
            await self._await_a_move()
            self._joined = True
            if host.over or guest.over:
                self._forget_game()
            else:
                self._connected = True

    async def _await_a_move(self) -> None:
        host, guest = self._seats
        while not (self._can_move() or host.over or guest.over):
            await (host if host.version <= guest.version else guest).read()

    async def _new_game(self) -> str:
        host, guest = (seat.api.table for seat in self._seats)
        # The id outlives a failure, so that trying again finds the same table.
        self._table_request = self._table_request or secrets.token_hex(8)
        made = await host.create_table(
            request_id=self._table_request,
            seat_count=2,
            settings=GameSettings(private=True),
            start_when_full=True,
        )
        code = made.table.invite_code
        return made.table.game_id or (await guest.join_table(invite_code=code)).table.game_id

    def _forget_game(self) -> None:
        self._game_id = self._table_request = ""
        self._joined = self._connected = False
