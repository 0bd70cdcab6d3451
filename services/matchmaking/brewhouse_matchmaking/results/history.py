"""Pages of finished games, each with what it did to ratings.

A result is shown only once the ratings have taken it in, so that the feed, which sends a game
just once, never sends it without its rating changes.
"""

import asyncio
from dataclasses import dataclass

from brewhouse.ids import derived_id
from brewhouse.v1.history_pb2 import FinishedGame, GetPlayerRecordResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.ratings.rulings import as_ruled
from brewhouse_matchmaking.reasons import HistoryReason
from brewhouse_matchmaking.results.results import Results
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store

_SCOPE = "results"
_MARK_LENGTH = 8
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

    async def of_player(self, player_id: str, token: str, size: int, *, with_private: bool) -> Page:
        listing = keys.history(player_id, with_private=with_private)
        return await self._page(listing, token, size, newest_first=True)

    async def record_of(self, player_id: str, *, with_private: bool) -> GetPlayerRecordResponse:
        page, (rating,), row = await asyncio.gather(
            self.of_player(player_id, "", _GAMES_IN_A_RECORD, with_private=with_private),
            self._ratings.of([player_id]),
            self._ratings.row_of(player_id, with_provisional=True),
        )
        record = GetPlayerRecordResponse(
            rating=rating, rank=row.rank if row else 0, more=bool(page.next_token)
        )
        games = [game for game in reversed(page.games) if not game.voided]
        rulings = await self._results.rulings_on(games) if games else []
        for game, ruling in zip(games, rulings, strict=True):
            standings = as_ruled(game.result.standings, ruling)
            first = [standing.player_id for standing in standings if standing.rank == 1]
            record.win_count += first == [player_id]
            record.draw_count += player_id in first and len(first) > 1
            record.loss_count += player_id not in first
            for change in game.rating_changes:
                if change.player_id == player_id:
                    record.points.add(time_ms=game.end_time_ms, value=change.after)
        return record

    async def public(self, token: str, size: int, *, newest_first: bool = False) -> Page:
        return await self._page(keys.PUBLIC_RESULTS, token, size, newest_first=newest_first)

    async def public_count(self) -> int:
        last = await self._ratings.position()
        return int(await self._store.call("ZCOUNT", keys.PUBLIC_RESULTS, 0, last))

    async def feed_start(self, cursor: str, *, from_start: bool) -> str:
        """The cursor that a feed begins at."""
        position = _position(cursor)
        if position is None:
            return await self._cursor_at(0 if from_start else await self._ratings.position())
        if position > await self._results.count() or cursor != await self._cursor_at(position):
            raise HistoryReason.FEED_REWOUND.error("The server no longer has that result.")
        return cursor

    async def erase(self, player_id: str) -> None:
        listings = [keys.history(player_id, with_private=either) for either in (True, False)]
        await self._store.call("UNLINK", *listings)

    async def _cursor_at(self, position: int) -> str:
        game_id = (await self._results.at([position]))[0].game_id if position else ""
        return _cursor(position, game_id)

    async def _page(self, listing: str, token: str, size: int, *, newest_first: bool) -> Page:
        seen, last = _position(token), await self._ratings.position()
        if newest_first:
            span = ("ZREVRANGEBYSCORE", listing, last if seen is None else min(last, seen - 1), 1)
        else:
            span = ("ZRANGEBYSCORE", listing, (seen or 0) + 1, last)
        positions = [int(at) for at in await self._store.call(*span, "LIMIT", 0, size + 1)]
        games = await self._games(positions[:size]) if positions else []
        return Page(games, games[-1].cursor if len(positions) > size else "")

    async def _games(self, positions: list[int]) -> list[FinishedGame]:
        games, changes = await asyncio.gather(
            self._results.at(positions), self._ratings.changes_at(positions)
        )
        voided, rulings = await asyncio.gather(
            self._results.are_voided(games), self._results.rulings_on(games)
        )
        for game, ruling in zip(games, rulings, strict=True):
            game.overruled = bool(ruling.ranks or ruling.disqualified_player_ids)
        for game, position, changed, void in zip(games, positions, changes, voided, strict=True):
            game.cursor = _cursor(position, game.game_id)
            game.replay_path = f"/#/replay/{game.game_id}"
            game.voided = void
            game.rating_changes.extend([] if void else changed)
        return games


def _cursor(position: int, game_id: str) -> str:
    """It has a mark of its game, since after a restore another game can take the same position.

    The mark is a hash, because that game may be private.
    """
    return page_token(_SCOPE, f"{position}/{derived_id(game_id)[:_MARK_LENGTH]}")


def _position(cursor: str) -> int | None:
    place = page_position(_SCOPE, cursor, "[0-9]{1,15}(/.*)?")
    return None if place is None else int(place.partition("/")[0])
