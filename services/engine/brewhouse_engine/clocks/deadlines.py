"""Looks at the games that are due: a clock has run out, or a bot's move was never made."""

import asyncio

import structlog

from brewhouse_engine.bots.seats import BotSeats
from brewhouse_engine.clocks.outages import Schedule
from brewhouse_engine.games.append_plan import server_is_to_move
from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.replay import Replayer
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import deadline
from brewhouse_engine.storage import keys
from brewhouse_server.reasons import ApiError, Code

_MOST_DUE_PER_PARTITION = 8

_log = structlog.get_logger()


class Deadlines:
    """Two engines may look at one game. A timeout still happens once, since it is an append."""

    def __init__(
        self,
        cache: Cache,
        replayer: Replayer,
        scribe: GameRepository,
        schedule: Schedule,
        bots: BotSeats,
    ) -> None:
        self._cache = cache
        self._replayer = replayer
        self._scribe = scribe
        self._schedule = schedule
        self._bots = bots

    async def step(self) -> bool:
        """Says whether more games may be due."""
        return any(await asyncio.gather(*map(self._visit_partition, keys.PARTITIONS)))

    async def _visit_partition(self, partition: keys.Partition) -> bool:
        try:
            due = await self._schedule.beat(partition, _MOST_DUE_PER_PARTITION)
        except ApiError:
            # The store has logged it, and other partitions may be on nodes that are well.
            return False
        await asyncio.gather(*map(self._visit, due))
        return len(due) == _MOST_DUE_PER_PARTITION

    async def _visit(self, game_id: str) -> None:
        """After a failure the game comes due again, when its lease ends."""
        try:
            async with self._cache.hold(game_id) as live:
                await self._settle(live)
        except ApiError as error:
            if error.code != Code.UNAVAILABLE:
                _log.warning("due game skipped", game_id=game_id, problem=error.message)
        except Exception:
            _log.exception("due game failed", game_id=game_id)

    async def _settle(self, live: CachedGame) -> None:
        if live.fold is None:
            await self._replayer.catch_up(live)
        # This logs a timeout that is due, and checks a cached fold against the log.
        await self._scribe.write(live, lambda _referee, _at: None)
        game = live.game
        if server_is_to_move(game):
            self._bots.wake(live)
        else:
            at = await self._schedule.moment(game.id, game.time_ms)
            await self._schedule.reschedule(game.id, game.version, deadline(game, at))
