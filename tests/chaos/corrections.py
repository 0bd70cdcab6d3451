"""What a mirror must survive while a fault goes on: rulings, voidings, deletions and kills."""

import asyncio
import sqlite3
import time
from collections import Counter
from itertools import cycle

from grpc import StatusCode

from brewhouse.client import CallError
from tests.support.waiting import wait_until

_SECONDS_TO_SETTLE = 120
"""An erasure that Redis was away for is finished by a sweep, a minute later at worst."""


class Corrections:
    def __init__(self, stack, event, mirror, players, ledger):
        self._stack, self._event, self._mirror = stack, event, mirror
        self._players, self._ledger = players, ledger
        self._turns = cycle([self._delete_an_account, self._void_a_game, self._kill_the_mirror])
        self._reversal = None
        self._deleted = set()
        self._done = Counter()

    async def prepare(self):
        """Plays a round of two tables: one to rule on, and one to void and to delete from."""
        event = self._event
        await event.create(rounds=2, table_size=2, manual_rounds=True)
        await event.enter_roster(4)
        self._table, other = await event.start_round()
        for table in (self._table, other):
            await event.join(table)
            await event.play_a_little(table)
            await event.concede(table)
        await event.round_is_over()
        self._players.retired += [event.players[seat.entrant].credential for seat in other.seats]
        await wait_until(self._voidable, "a result")

    async def make_some(self):
        try:
            await asyncio.gather(self._reverse_or_revert(), next(self._turns)())
        except CallError as error:
            self._ledger.problems.append(f"A correction got {error.reason}: {error}")

    def audit(self):
        """The feed is moments behind the games, so only a difference that lasts is a problem."""
        deadline = time.monotonic() + _SECONDS_TO_SETTLE
        while (problems := self._problems()) and time.monotonic() < deadline:
            time.sleep(2)
        self._ledger.problems += problems
        done = ", ".join(f"{count} {what}" for what, count in self._done.items())
        changes = len(self._mirror.rows("SELECT position FROM changes"))
        return f"The mirror has {changes} changes and {len(problems)} differences, after {done}."

    def _problems(self):
        try:
            problems = self._mirror.differences()
            told = self._mirror.rows("SELECT player_id FROM results WHERE deleted")
        except sqlite3.OperationalError as error:
            return [f"The mirror can't be read: {error}."]
        missed = self._deleted - {player_id for (player_id,) in told}
        return problems + [f"The mirror missed the deletion of {one}." for one in missed]

    async def _reverse_or_revert(self):
        if self._reversal:
            await self._event.rule(revert={"version": self._reversal})
            self._reversal = None
        else:
            seats = enumerate(reversed(self._table.seats), 1)
            placings = [{"entrant": seat.entrant, "rank": rank} for rank, seat in seats]
            result = {"round": 1, "table": 1, "placings": placings}
            self._reversal = (await self._event.rule(set_result=result)).record.version
        self._done["rulings"] += 1

    async def _voidable(self):
        page = await self._event.admin.history.list_finished_games(newest_first=True)
        standing = [game.game_id for game in page.games if not game.voided]
        return [game_id for game_id in standing if game_id != self._table.game_id]

    async def _void_a_game(self):
        for game_id in (await self._voidable())[:1]:
            await self._event.admin.history.void_games(game_id=game_id)
            self._done["voidings"] += 1

    async def _delete_an_account(self):
        if not self._players.retired:
            return
        async with self._stack.client(credential=self._players.retired.pop()) as client:
            try:
                await client.player.delete_account()
            except CallError as error:
                # If the first answer was lost, the repeat comes from an account that is gone.
                if error.code is not StatusCode.UNAUTHENTICATED:
                    raise
            self._deleted.add(client.player_id)
        self._done["deletions"] += 1

    async def _kill_the_mirror(self):
        if self._mirror.process.poll() is not None:
            self._ledger.problems.append("The mirror stopped by itself.")
        self._mirror.restart()
        self._done["kills"] += 1
