"""Takes a claimed match to its game, and hears how that game ended.

The claim is stored before the engine is asked, and tickets show the game only afterwards. So any
replica can finish what a killed one began, and no client is sent to a game that isn't there.
"""

import asyncio
from functools import partial

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import StoredMatch
from brewhouse.v1.log_pb2 import END_REASON_NO_SHOW
from brewhouse.v1.matchmaking_pb2 import TICKET_STATE_FAILED, TICKET_STATE_MATCHED
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.queue import tickets
from brewhouse_matchmaking.queue.no_shows import record_no_show
from brewhouse_matchmaking.queue.pools import queue_label
from brewhouse_matchmaking.timing import START_GRACE_MS
from brewhouse_server.clock import Clock
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact

_STARTS_AT_ONCE = 50


class Matches:
    def __init__(self, store: Store, clock: Clock, engine: EngineClient) -> None:
        self._store = store
        self._clock = clock
        self._engine = engine

    async def start(self, game_id: str) -> None:
        encoded = await self._store.call("GET", keys.match(game_id))
        if encoded:
            match = StoredMatch.FromString(encoded)
            made = await self._engine.keep_promise(match.game)
            await transact(self._store, partial(self._settle, match, made=made))

    async def start_all(self, game_ids: list[str]) -> None:
        for first in range(0, len(game_ids), _STARTS_AT_ONCE):
            await asyncio.gather(*map(self.start, game_ids[first : first + _STARTS_AT_ONCE]))

    async def start_overdue(self) -> None:
        """Starts the matches that a replica claimed and did not get to finish."""
        cutoff_ms = self._clock() - START_GRACE_MS
        count, overdue = await asyncio.gather(
            self._store.call("ZCARD", keys.UNSTARTED_MATCHES),
            self._store.call("ZRANGEBYSCORE", keys.UNSTARTED_MATCHES, "-inf", cutoff_ms),
        )
        metrics.UNSTARTED_MATCHES.set(count)
        await self.start_all([game_id.decode() for game_id in overdue])

    async def on_game_news(self, news: GameNews) -> None:
        """Forgets an ended game's match, if it had one, after dealing with any no-show."""
        if not news.HasField("ended"):
            return
        game_id = news.game.game_id

        async def decide(transaction: Transaction) -> None:
            encoded = await transaction.read("GET", keys.match(game_id))
            if not encoded:
                return
            transaction.allow_when_full()
            match = StoredMatch.FromString(encoded)
            await self._settle(match, transaction, made=True)
            transaction.write("DEL", keys.match(game_id))
            if news.ended.result.reason != END_REASON_NO_SHOW:
                return
            for seat in match.seats:
                if seat.player_id in news.ended.absent_player_ids:
                    record_no_show(transaction, seat.player_id, game_id, news.time_ms)
                else:
                    await tickets.give_place_back(
                        transaction, seat.player_id, match.game.settings, seat.queue_time_ms
                    )

        await transact(self._store, decide)

    async def _settle(self, match: StoredMatch, transaction: Transaction, *, made: bool) -> None:
        game_id = match.game.game_id
        if await transaction.read("ZSCORE", keys.UNSTARTED_MATCHES, game_id) is None:
            return
        transaction.write("ZREM", keys.UNSTARTED_MATCHES, game_id)
        transaction.write("HDEL", keys.CLAIMS, *(seat.ticket_id for seat in match.seats))
        if not made:
            transaction.write("DEL", keys.match(game_id))

        async def tell(ticket_id: str) -> None:
            stored = await tickets.read_ticket(transaction, ticket_id)
            if stored is None:
                return
            if made:
                stored.ticket.game_id = game_id
                waits = metrics.QUEUE_WAIT.labels(queue_label(stored.ticket.settings))
                waited_ms = self._clock() - stored.ticket.create_time_ms
                transaction.on_commit(partial(waits.observe, waited_ms / 1000))
            state = TICKET_STATE_MATCHED if made else TICKET_STATE_FAILED
            await tickets.finish(transaction, stored, state)

        await asyncio.gather(*(tell(seat.ticket_id) for seat in match.seats))
