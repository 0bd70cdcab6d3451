"""The games that this engine has in memory."""

import asyncio
from collections import OrderedDict

from brewhouse.game.game import Game
from brewhouse.ids import is_id
from brewhouse.v1.log_pb2 import Create
from brewhouse_engine.reasons import game_not_found
from brewhouse_engine.streams.subscribers import Subscribers
from brewhouse_server.reasons import ApiError

_MOST_LOOKS_PER_EVICTION = 8
_MOST_FINISHED = 256


class CachedGame:
    """One game's place in the cache. Enter it before any use: that takes its lock.

    The fold runs ahead of the log while an entry is being appended, and the lock is what keeps
    anybody from seeing it then.
    """

    def __init__(self, game_id: str, cache: "Cache") -> None:
        self.id = game_id
        self.create: Create | None = None
        """Known even when later entries don't fold."""
        self.fold: Game | None = None
        self.problem: ApiError | None = None
        """Why the log does not fold."""
        self.seed: bytes | None = None
        self.head = (0, b"")
        """The version and hash that the audience has seen. It outlives a discarded fold."""
        self.audience = Subscribers()
        self._cache = cache
        self._lock = asyncio.Lock()
        self._users = 0

    @property
    def game(self) -> Game:
        if self.fold is None:
            raise self.problem or game_not_found()
        return self.fold

    @property
    def in_use(self) -> bool:
        return bool(self._users or self.audience.watchers)

    async def __aenter__(self) -> "CachedGame":
        self._users += 1
        try:
            await self._lock.acquire()
        except BaseException:
            self._leave()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._lock.release()
        self._leave()

    def _leave(self) -> None:
        self._users -= 1
        self.give_way_if_done()

    def give_way_if_done(self) -> None:
        """Guessed ids must not push real games out, nor finished games the ones being played."""
        if not self.in_use and (self.fold is None or self.fold.result):
            self._cache.demote(self)


class Cache:
    """Forgets the least recently used game that nobody is using."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._games: OrderedDict[str, CachedGame] = OrderedDict()
        self._finished: dict[str, None] = {}
        """Oldest first. Few are looked at again, so few are kept."""

    def hold(self, game_id: str) -> CachedGame:
        live = self._games.get(game_id)
        if live is not None:
            self._games.move_to_end(game_id)
            return live
        if not is_id(game_id):
            raise game_not_found()
        self._make_room()
        live = self._games[game_id] = CachedGame(game_id, self)
        return live

    def demote(self, live: CachedGame) -> None:
        if live.fold is None:
            del self._games[live.id]
            return
        self._games.move_to_end(live.id, last=False)
        self._finished[live.id] = None
        if len(self._finished) > _MOST_FINISHED:
            del self._finished[oldest := next(iter(self._finished))]
            if oldest in self._games and not self._games[oldest].in_use:
                del self._games[oldest]

    def _make_room(self) -> None:
        for _ in range(_MOST_LOOKS_PER_EVICTION):
            if len(self._games) < self._capacity:
                return
            oldest = next(iter(self._games.values()))
            if oldest.in_use:
                self._games.move_to_end(oldest.id)
            else:
                del self._games[oldest.id]
