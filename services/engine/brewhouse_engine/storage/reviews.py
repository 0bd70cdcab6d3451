"""Reviews, the leases on making them, and the count of those that each caller begins."""

import zlib

from brewhouse.game.game import Game
from brewhouse.v1.game_pb2 import GameReview
from brewhouse_engine.storage import keys
from brewhouse_server.store import Script, Store

FAILED = -1.0
"""The progress of a review that could not be made, until its lease runs out."""

_HOLD = Script.beside(__file__, "hold_review.lua")
_LEASE_SECONDS = 15
_HOUR = 3600
_UNREAD_SECONDS = 90 * 24 * _HOUR


class ReviewStore:
    def __init__(self, store: Store, engine_id: str, *, forgets: bool) -> None:
        """One that `forgets` lets go of a review that nobody reads, as the archive does a log."""
        self._store = store
        self._engine_id = engine_id
        self._expiry = ("EX", _UNREAD_SECONDS) if forgets else ()

    async def read(self, game: Game) -> GameReview | None:
        kept = await self._store.call("GETEX", keys.review(game.hash), *self._expiry)
        return GameReview.FromString(zlib.decompress(kept)) if kept else None

    async def keep(self, game: Game, review: GameReview) -> None:
        packed = zlib.compress(review.SerializeToString())
        await self._store.call("SET", keys.review(game.hash), packed, "NX", *self._expiry)
        await self.release(game)

    async def hold(self, game: Game, progress: float) -> float | None:
        """None if this engine has the lease now, and otherwise the progress of whichever does."""
        used = keys.review(game.hash), keys.review_lease(game.hash)
        other = await self._store.run(_HOLD, used, (self._engine_id, str(progress), _LEASE_SECONDS))
        return None if other is None else float(other)

    async def release(self, game: Game) -> None:
        await self._store.call("DEL", keys.review_lease(game.hash))

    async def count_beginning(self, caller_id: str) -> tuple[int, int]:
        """How many the caller has asked to begin in their hour, and the seconds left of that."""
        key = keys.reviews_begun(caller_id)
        count = await self._store.call("INCR", key)
        await self._store.call("EXPIRE", key, _HOUR, "NX")
        return count, max(1, await self._store.call("TTL", key))
