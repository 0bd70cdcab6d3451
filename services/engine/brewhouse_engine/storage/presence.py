"""Which engines have streams on a game: whom to signal, and which players are connected."""

from collections.abc import Set
from typing import NamedTuple

from brewhouse_engine.storage import keys
from brewhouse_server.clock import Clock
from brewhouse_server.store import Script, Store, fields

REGISTER_SECONDS = 2.0

_FOLLOW = Script.beside(__file__, "follow.lua")
_REGISTER = Script.beside(__file__, "register.lua")
_REGISTRATION_MS = 10_000
_RECONNECT_MS = 2_000
"""How long a player has to open a stream again, before they count as away."""


class Followed(NamedTuple):
    head_hash: bytes
    seats_elsewhere: frozenset[int]


class PresenceStore:
    def __init__(self, store: Store, engine_id: str, clock: Clock) -> None:
        self.channel = keys.SIGNAL_PREFIX + engine_id
        """Carries the id of each followed game that another engine has changed."""
        self._store = store
        self._engine_id = engine_id
        self._clock = clock
        self._running: Set[bytes] = frozenset()

    async def follow(self, game_id: str, seats: Set[int] | None) -> Followed:
        """Follows a game with these seats connected, or with None, stops following it."""
        partition = keys.partition_of(game_id)
        digits = "".join(map(str, sorted(seats or ())))
        look_ms = self._clock() + _RECONNECT_MS
        head_hash, reply = await self._store.run(
            _FOLLOW,
            (partition.log(game_id), partition.followers(game_id), partition.deadlines),
            (game_id, self._engine_id, keys.SIGNAL_PREFIX, int(seats is not None), digits, look_ms),
        )
        others = fields(reply)
        others.pop(self._engine_id.encode(), None)
        return Followed(head_hash, await self._seats_in(others))

    async def connected_seats(self, game_id: str) -> frozenset[int]:
        """On any engine."""
        reply = await self._store.call("HGETALL", keys.partition_of(game_id).followers(game_id))
        return await self._seats_in(fields(reply))

    async def register(self) -> None:
        """A killed engine can't take back what it said, so only running ones are believed."""
        arguments = (self._engine_id, self._clock(), _REGISTRATION_MS)
        self._running = frozenset(
            await self._store.run(_REGISTER, (keys.RUNNING_ENGINES,), arguments)
        )

    async def _seats_in(self, followers: dict[bytes, bytes]) -> frozenset[int]:
        if followers.keys() - self._running:
            await self.register()
        digits = b"".join(followers[engine] for engine in followers.keys() & self._running)
        return frozenset(map(int, digits.decode()))
