"""The games that this engine has in memory."""

import asyncio
from collections import OrderedDict

from brewhouse.game.game import Game
from brewhouse.ids import is_id
from brewhouse.v1.log_pb2 import Create
from brewhouse_engine.games.views import ViewCache
from brewhouse_engine.reasons import game_not_found
from brewhouse_server.reasons import ApiError

_MOST_LOOKS_PER_EVICTION = 8
_MOST_FINISHED = 256


class CachedGame:
    """One game's place in the cache. Inside a `with` block, it keeps that place."""

    def __init__(self, game_id: str, cache: "Cache") -> None:
        self.id = game_id
        self.create: Create | None = None
        """Known even when later entries don't fold."""
        self.published: Game | None = None
        """As of the latest entry that is known to be safe. It is replaced, and never changed."""
        self.problem: ApiError | None = None
        """Why the log does not fold."""
        self.seed: bytes | None = None
        self.view_cache = ViewCache()
        self.write_lock = asyncio.Lock()
        self.replay_lock = asyncio.Lock()
        """Lets a crowd that arrives at a cold game share one replay."""
        self.users = 0
        self._cache = cache

    @property
    def game(self) -> Game:
        if self.published is None:
            raise self.problem or game_not_found()
        return self.published

    def __enter__(self) -> "CachedGame":
        self.users += 1
        return self

    def __exit__(self, *_: object) -> None:
        self.users -= 1
        # Guessed ids must not push real games out, nor finished games the ones being played.
        if not self.users and (self.published is None or self.published.result):
            self._cache.demote(self)


class Cache:
    """Forgets the least recently used game that nobody is using."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._games: OrderedDict[str, CachedGame] = OrderedDict()
        self._finished: dict[str, None] = {}
        """Oldest first. Few are looked at again, so few are kept."""

    def __len__(self) -> int:
        return len(self._games)

    def place_of(self, game_id: str) -> CachedGame:
        cached = self._games.get(game_id)
        if cached is not None:
            self._games.move_to_end(game_id)
            return cached
        if not is_id(game_id):
            raise game_not_found()
        self._make_room()
        cached = self._games[game_id] = CachedGame(game_id, self)
        return cached

    def demote(self, cached: CachedGame) -> None:
        if cached.published is None:
            del self._games[cached.id]
            return
        self._games.move_to_end(cached.id, last=False)
        self._finished[cached.id] = None
        if len(self._finished) > _MOST_FINISHED:
            del self._finished[oldest := next(iter(self._finished))]
            if oldest in self._games and not self._games[oldest].users:
                del self._games[oldest]

    def _make_room(self) -> None:
        for _ in range(_MOST_LOOKS_PER_EVICTION):
            if len(self._games) < self._capacity:
                return
            oldest = next(iter(self._games.values()))
            if oldest.users:
                self._games.move_to_end(oldest.id)
            else:
                del self._games[oldest.id]
