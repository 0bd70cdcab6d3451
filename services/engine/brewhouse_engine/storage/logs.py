"""Games' logs and seeds."""

import time
from enum import StrEnum
from typing import NamedTuple

from brewhouse.runtime.outbox import ENGINE_OUTBOX
from brewhouse.runtime.store import Argument, Script, Store
from brewhouse_engine import metrics
from brewhouse_engine.storage import keys

_APPEND = Script.beside(__file__, "append.lua")
_UNUSED_SEED_SECONDS = 3600


class StoredEntry(NamedTuple):
    version: int
    payload: bytes
    hash: bytes
    seal: bytes = b""
    """On a game's last entry, a serialized Signature."""


class Milestone(StrEnum):
    OPENED = "opened"
    SHOWN = "shown"
    """A public game was dealt."""
    ENDED = "ended"


class Filing(NamedTuple):
    """What is written together with an entry."""

    time_ms: int
    due_time_ms: int = 0
    """When the engine must next look at the game, or 0 for never."""
    news: bytes = b""
    milestone: Milestone | None = None


class Logs:
    def __init__(self, store: Store, engine_id: str) -> None:
        self._store = store
        self._engine_id = engine_id

    async def read(
        self, game_id: str, first: int = 1, last: int | None = None
    ) -> list[StoredEntry]:
        log = keys.partition_of(game_id).log(game_id)
        reply = await self._store.call("XRANGE", log, first, "+" if last is None else last)
        return [StoredEntry(int(entry_id[:-2]), *values[1::2]) for entry_id, values in reply]

    async def exists(self, game_id: str) -> bool:
        partition = keys.partition_of(game_id)
        return bool(
            await self._store.call("EXISTS", partition.log(game_id))
            or await self._store.call("SISMEMBER", partition.archived, game_id)
        )

    async def reserve_seed(self, game_id: str, seed: bytes) -> bytes:
        """The first seed offered for a game. A full Redis refuses, and so makes no game."""
        key = keys.partition_of(game_id).seed(game_id)
        earlier = await self._store.call("SET", key, seed, "NX", "GET", "EX", _UNUSED_SEED_SECONDS)
        return earlier or seed

    async def seed(self, game_id: str) -> bytes | None:
        seed: bytes | None = await self._store.call("GET", keys.partition_of(game_id).seed(game_id))
        return seed

    async def append(
        self, game_id: str, previous_hash: bytes, entry: StoredEntry, filing: Filing
    ) -> bool:
        """False if the log's head is not `previous_hash`, because another entry got there first."""
        part = keys.partition_of(game_id)
        used = [part.log(game_id), part.deadlines, part.followers(game_id), part.outbox]
        arguments: list[Argument] = [
            *(game_id, entry.version, previous_hash, entry.payload, entry.hash),
            *(filing.due_time_ms, filing.news),
            *(self._engine_id, keys.SIGNAL_PREFIX, ENGINE_OUTBOX.channel),
        ]
        if filing.milestone:
            used += part.seed(game_id), part.unfinished, part.on_show, part.finished, part.archived
            arguments += filing.milestone.value, filing.time_ms, entry.seal
        started = time.perf_counter()
        appended = await self._store.run(_APPEND, used, arguments)
        metrics.APPEND_DURATION.observe(time.perf_counter() - started)
        return bool(appended)
