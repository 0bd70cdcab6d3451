"""Turns the engine's news, which repeats and has no order, into one numbered list of results."""

import asyncio
from collections.abc import Sequence
from typing import Any

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse_matchmaking import keys
from brewhouse_server.store import Argument, Script, Store

_RECORD = Script.beside(__file__, "record.lua")


class Results:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def record(self, news: GameNews) -> None:
        """Appends an ended game, unless it was called off or is there already."""
        if not news.ended.result.standings:
            return
        game = FinishedGame(
            game_id=news.game.game_id,
            settings=news.game.settings,
            occupants=news.game.occupants,
            result=news.ended.result,
            end_time_ms=news.time_ms,
            version=news.version,
            ruleset_hash=news.game.ruleset_hash,
            tournament_id=news.game.tournament_id,
        )
        public = not (game.settings.private or news.ended.nobody_moved)
        words: list[Argument] = [game.game_id, game.SerializeToString(), int(public)]
        touched = [keys.RESULTS, keys.RESULT_POSITIONS, keys.PUBLIC_RESULTS, keys.ERASED]
        for player_id in filter(None, (occupant.player_id for occupant in game.occupants)):
            words.append(player_id)
            touched += (keys.history(player_id, with_private=either) for either in (True, False))
        await self._store.run(_RECORD, touched, words)

    async def count(self) -> int:
        return int(await self._store.call("XLEN", keys.RESULTS))

    async def after(self, position: int, most: int) -> list[FinishedGame]:
        """The results from the next position on, with no gap."""
        entries = await self._store.call("XRANGE", keys.RESULTS, position + 1, "+", "COUNT", most)
        return [_game(entry) for entry in entries]

    async def at(self, positions: Sequence[int]) -> list[FinishedGame]:
        ranges = await asyncio.gather(
            *(self._store.call("XRANGE", keys.RESULTS, at, at) for at in positions)
        )
        return [_game(entry) for (entry,) in ranges]

    async def are_voided(self, games: Sequence[FinishedGame]) -> list[bool]:
        game_ids = [game.game_id for game in games]
        return [bool(flag) for flag in await self._store.call("SMISMEMBER", keys.VOIDED, *game_ids)]

    async def rulings_on(self, games: Sequence[FinishedGame]) -> list[StoredRuling]:
        """An empty one for a game that stands as it was played."""
        stored = await self._store.call("HMGET", keys.RULINGS, *(game.game_id for game in games))
        return [StoredRuling.FromString(ruling or b"") for ruling in stored]


def _game(entry: Any) -> FinishedGame:
    _id, (_field, encoded) = entry
    return FinishedGame.FromString(encoded)
