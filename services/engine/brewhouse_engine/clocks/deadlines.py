"""Looks at games that are due: a clock has run out, a bot never moved, or a player is away."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from brewhouse.game.clocks import EntryTime
from brewhouse.game.referee import Referee
from brewhouse_engine.bots.seats import BotSeats
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.games.append_plan import news_of, server_is_to_move
from brewhouse_engine.games.reminders import due_reminder, next_look
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.tasks import GameTasks
from brewhouse_engine.games.views import deadline
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.presence import PresenceStore
from brewhouse_server.clock import Clock
from brewhouse_server.outbox import ENGINE_OUTBOX
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Script, Store
from brewhouse_server.store.leases import take_due

LOOK_SECONDS = 0.4

_RESCHEDULE = Script.beside(__file__, "reschedule.lua")
_MOST_PER_PARTITION = 8
_MOST_AT_ONCE = 256
_LEASE_MS = 3_000
_VISIT_SECONDS = 15


class DueGames:
    """Two engines may look at one game. A timeout still happens once, since it is an append."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        games: GameRepository,
        outages: Outages,
        bots: BotSeats,
        presence: PresenceStore,
        idle_ms: int,
        is_reachable: Callable[[], bool],
    ) -> None:
        self.visits = GameTasks("due game", self._visit)
        self._store = store
        self._clock = clock
        self._games = games
        self._outages = outages
        self._bots = bots
        self._presence = presence
        self._idle_ms = idle_ms
        self._is_reachable = is_reachable

    async def step(self) -> bool:
        """Starts a visit to each due game, and waits for none. Says whether more may be due."""
        if len(self.visits) >= _MOST_AT_ONCE or not self._is_reachable():
            return False
        return any(await asyncio.gather(*map(self._start_visits, keys.PARTITIONS)))

    async def adopt_idle_games(self) -> None:
        """Gives a due time to any unfinished game that has none, as in data from release 0.1.0."""
        for partition in keys.PARTITIONS:
            deadlines, due_ms = partition.deadlines, self._clock() + self._idle_ms
            for game_id in await self._store.call("ZDIFF", 2, partition.unfinished, deadlines):
                await self._store.call("ZADD", deadlines, "NX", due_ms, game_id)

    async def _start_visits(self, partition: keys.Partition) -> bool:
        due = []
        # The store has logged a failure, and other partitions may be on nodes that are well.
        with suppress(ApiError):
            due = await take_due(
                self._store,
                partition.deadlines,
                self._clock(),
                lease_ms=_LEASE_MS,
                count=_MOST_PER_PARTITION,
            )
        for game_id in due:
            self.visits.start(game_id)
        return len(due) == _MOST_PER_PARTITION

    async def _visit(self, game_id: str) -> None:
        async with asyncio.timeout(_VISIT_SECONDS):
            # Like any change, this first logs a timeout that is due.
            game = (await self._games.change(game_id, self._call_off_if_idle)).game
            if server_is_to_move(game):
                self._bots.turns.start(game_id)
                return
            at, connected = await asyncio.gather(
                self._outages.entry_time(game), self._presence.connected_seats(game_id)
            )
            deadline_ms = deadline(game, at)
            reminder = due_reminder(game, deadline_ms, at.time_ms, connected)
            due_ms = next_look(game, deadline_ms, at.time_ms, told=bool(reminder))
            due_ms = 0 if game.result else due_ms or game.time_ms + self._idle_ms
            news = news_of(game, **reminder) if reminder else b""
            partition = keys.partition_of(game_id)
            await self._store.run(
                _RESCHEDULE,
                (partition.log(game_id), partition.deadlines, partition.outbox),
                (game_id, game.version, due_ms, news, ENGINE_OUTBOX.channel),
            )

    def _call_off_if_idle(self, referee: Referee, at: EntryTime) -> None:
        game = referee.game
        resting = not (game.result or game.deadline_time_ms or server_is_to_move(game))
        if resting and at.time_ms >= game.time_ms + self._idle_ms:
            referee.call_off(at)
