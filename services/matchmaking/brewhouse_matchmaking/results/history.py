"""Pages of finished games as they stand, each with what it did to ratings.

A result is shown only once the ratings have taken it in.
"""

import asyncio
from dataclasses import dataclass

from brewhouse.v1.history_pb2 import FinishedGame, GetPlayerRecordResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.results.corrections import correct
from brewhouse_matchmaking.results.cursors import Cursors, position_in
from brewhouse_matchmaking.results.results import Results
from brewhouse_matchmaking.results.topics import first_since
from brewhouse_server.store import Store

_GAMES_IN_A_RECORD = 500


@dataclass(frozen=True)
class Page:
    games: list[FinishedGame]
    next_token: str


class History:
    def __init__(self, store: Store, results: Results, ratings: Ratings) -> None:
        self._store = store
        self._results = results
        self._ratings = ratings

    async def of_player(
        self, player_id: str, token: str, size: int, *, with_private: bool, since_ms: int = 0
    ) -> Page:
        listing = keys.history(player_id, with_private=with_private)
        return await self._page(listing, token, size, since_ms, newest_first=True)

    async def record_of(self, player_id: str, *, with_private: bool) -> GetPlayerRecordResponse:
        page, (rating,), row = await asyncio.gather(
            self.of_player(player_id, "", _GAMES_IN_A_RECORD, with_private=with_private),
            self._ratings.of([player_id]),
            self._ratings.row_of(player_id, with_provisional=True),
        )
        record = GetPlayerRecordResponse(
            rating=rating, rank=row.rank if row else 0, more=bool(page.next_token)
        )
        for game in (game for game in reversed(page.games) if not game.voided):
            first = [standing.player_id for standing in game.standings if standing.rank == 1]
            record.win_count += first == [player_id]
            record.draw_count += player_id in first and len(first) > 1
            record.loss_count += player_id not in first
            for change in game.rating_changes:
                if change.player_id == player_id:
                    record.points.add(time_ms=game.end_time_ms, value=change.after)
        return record

    async def public(self, token: str, size: int, since_ms: int, *, newest_first: bool) -> Page:
        return await self._page(
            keys.PUBLIC_RESULTS, token, size, since_ms, newest_first=newest_first
        )

    async def public_count(self) -> int:
        last = await self._ratings.position()
        return int(await self._store.call("ZCOUNT", keys.PUBLIC_RESULTS, 0, last))

    async def erase(self, player_id: str) -> None:
        listings = [keys.history(player_id, with_private=either) for either in (True, False)]
        await self._store.call("UNLINK", *listings)

    async def at(self, positions: list[int]) -> list[FinishedGame]:
        if not positions:
            return []
        games, changes, cursors = await asyncio.gather(
            self._results.at(positions),
            self._ratings.changes_at(positions),
            Cursors.read(self._store),
        )
        voided, rulings = await asyncio.gather(
            self._results.are_voided(games), self._results.rulings_on(games)
        )
        for game, ruling, void in zip(games, rulings, voided, strict=True):
            correct(game, ruling, voided=void)
        for game, position, changed in zip(games, positions, changes, strict=True):
            game.cursor = cursors.of_result(position, game.game_id)
            game.replay_path = f"/#/replay/{game.game_id}"
            game.rating_changes.extend([] if game.voided else changed)
        return games

    async def _page(
        self, listing: str, token: str, size: int, since_ms: int, *, newest_first: bool
    ) -> Page:
        seen, last = position_in(token), await self._ratings.position()
        first = await first_since(self._store, since_ms) if since_ms else 1
        if newest_first:
            span = (
                "ZREVRANGEBYSCORE",
                listing,
                last if seen is None else min(last, seen - 1),
                first,
            )
        else:
            span = ("ZRANGEBYSCORE", listing, max(first, (seen or 0) + 1), last)
        positions = [int(at) for at in await self._store.call(*span, "LIMIT", 0, size + 1)]
        games = await self.at(positions[:size])
        token = games[-1].cursor if len(positions) > size else ""
        return Page([game for game in games if game.end_time_ms >= since_ms], token)
