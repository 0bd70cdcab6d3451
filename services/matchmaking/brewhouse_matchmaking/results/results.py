"""The one numbered list of results, and of the other changes between them."""

import asyncio
from collections.abc import Sequence
from typing import Any

from brewhouse.internal.v1.matchmaking_pb2 import StoredChange, StoredRuling
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, Change, FinishedGame
from brewhouse_matchmaking import keys
from brewhouse_server.store import Argument, Script, Store
from brewhouse_server.store.transaction import Transaction

_RECORD = Script.beside(__file__, "record.lua")


class Results:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def record(self, game: FinishedGame, *, public: bool) -> None:
        """Appends a result, unless it is there already."""
        words: list[Argument] = [game.game_id, game.SerializeToString(), int(public)]
        touched = [keys.RESULTS, keys.RESULT_POSITIONS, keys.PUBLIC_RESULTS]
        touched += (keys.ERASED, keys.STAGES)
        for player_id in players_of(game):
            words.append(player_id)
            touched += (keys.history(player_id, with_private=either) for either in (True, False))
        await self._store.run(_RECORD, touched, words)

    async def count(self) -> int:
        return int(await self._store.call("XLEN", keys.RESULTS))

    async def position_of(self, game_id: str) -> int:
        """0 if the game has no result."""
        return int(await self._store.call("HGET", keys.RESULT_POSITIONS, game_id) or 0)

    async def after(self, position: int, most: int) -> list[FinishedGame]:
        """From the next position on, with no gap: a change of another kind is an empty game."""
        entries = await self._store.call("XRANGE", keys.RESULTS, position + 1, "+", "COUNT", most)
        return [FinishedGame.FromString(_encoded(entry)) for entry in entries]

    async def at(self, positions: Sequence[int]) -> list[FinishedGame]:
        return [each.change.game for each in await self.changes_at(positions)]

    async def changes_at(self, positions: Sequence[int]) -> list[StoredChange]:
        """A result comes without `public`, which `are_public` gives."""
        ranges = await asyncio.gather(
            *(self._store.call("XRANGE", keys.RESULTS, at, at) for at in positions)
        )
        return [_change(at, entry) for at, (entry,) in zip(positions, ranges, strict=True)]

    async def changes_between(self, first: int, last: int) -> list[StoredChange]:
        """As `changes_at`, for every position from the one to the other."""
        entries = await self._store.call("XRANGE", keys.RESULTS, first, last)
        return [_change(at, entry) for at, entry in enumerate(entries, first)]

    async def are_public(self, positions: Sequence[int]) -> list[bool]:
        scores = await self._store.call("ZMSCORE", keys.PUBLIC_RESULTS, *positions)
        return [score is not None for score in scores]

    async def are_voided(self, games: Sequence[FinishedGame]) -> list[bool]:
        game_ids = [game.game_id for game in games]
        return [bool(flag) for flag in await self._store.call("SMISMEMBER", keys.VOIDED, *game_ids)]

    async def rulings_on(self, games: Sequence[FinishedGame]) -> list[StoredRuling]:
        """An empty one for a game that stands as it was played."""
        stored = await self._store.call("HMGET", keys.RULINGS, *(game.game_id for game in games))
        return [StoredRuling.FromString(ruling or b"") for ruling in stored]


def append(transaction: Transaction, stored: StoredChange) -> None:
    """Whatever a change tells of has happened, so a full Redis takes it too."""
    transaction.allow_when_full()
    transaction.append(keys.RESULTS, "change", stored.SerializeToString())
    transaction.announce(keys.RESULTS)


def players_of(game: FinishedGame) -> list[str]:
    return [occupant.player_id for occupant in game.occupants if occupant.player_id]


def _change(position: int, entry: Any) -> StoredChange:
    stored = StoredChange.FromString(encoded := _encoded(entry))
    if not stored.HasField("change"):
        game = FinishedGame.FromString(encoded)
        finish = Change(kind=CHANGE_KIND_FINISHED, game_id=game.game_id, game=game)
        finish.time_ms = game.end_time_ms
        stored = StoredChange(change=finish)
    stored.change.position = position
    return stored


def _encoded(entry: Any) -> bytes:
    _id, (_field, encoded) = entry
    return bytes(encoded)
