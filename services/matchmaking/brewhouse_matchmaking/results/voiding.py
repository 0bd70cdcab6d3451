"""An admin strikes results out."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.facts import Kind
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.reasons import HistoryReason
from brewhouse_matchmaking.results.results import Results, players_of
from brewhouse_server.journal import Journal
from brewhouse_server.store import Store

_BATCH = 200


@dataclass(frozen=True)
class Voiding:
    store: Store
    results: Results
    ratings: Ratings

    async def void_game(self, game_id: str) -> int:
        if not await self.results.position_of(game_id):
            raise HistoryReason.RESULT_NOT_FOUND.error("No finished game has that id.")
        return await self._void([game_id])

    async def void_games_of(self, player_id: str) -> int:
        count = 0
        async for games in self._candidates(player_id):
            theirs = [game.game_id for game in games if player_id in players_of(game)]
            count += await self._void(theirs)
        return count

    async def _candidates(self, player_id: str) -> AsyncIterator[list[FinishedGame]]:
        """A cheat who has deleted their account has no history, so every result is looked at."""
        if await self.store.call("SISMEMBER", keys.ERASED, player_id):
            for start in range(0, await self.results.count(), _BATCH):
                yield await self.results.after(start, _BATCH)
            return
        found = await self.store.call("ZRANGE", keys.history(player_id, with_private=True), 0, -1)
        for start in range(0, len(found), _BATCH):
            yield await self.results.at([int(each) for each in found[start : start + _BATCH]])

    async def _void(self, game_ids: list[str]) -> int:
        if game_ids:
            await self.ratings.void(*game_ids)
            await Journal(self.store).record(Kind.GAMES_VOIDED.fact(*game_ids))
        return len(game_ids)
