"""Games' logs and seeds."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from brewhouse_engine import metrics
from brewhouse_engine.storage import compacted, keys
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_server.outbox import ENGINE_OUTBOX
from brewhouse_server.store import Argument, Script, Store
from brewhouse_server.store.leases import take_due

_APPEND = Script.beside(__file__, "append.lua")
_COMPACT = Script.beside(__file__, "compact.lua")
_RETIRE = Script.beside(__file__, "retire.lua")
_UNUSED_SEED_SECONDS = 3600


class Milestone(StrEnum):
    OPENED = "opened"
    SHOWN = "shown"
    """A person has made the first move of a public game."""
    ENDED = "ended"


class AppendPlan(Struct, frozen=True):
    """What is written together with an entry."""

    time_ms: int
    due_time_ms: int = 0
    """When the engine must next look at the game, or 0 for never."""
    news: bytes = b""
    milestone: Milestone | None = None


class GameLogs:
    def __init__(
        self,
        store: Store,
        engine_id: str,
        read_archived: Callable[[str], Awaitable[list[StoredEntry]]],
    ) -> None:
        self._store = store
        self._engine_id = engine_id
        self._read_archived = read_archived

    async def read(
        self, game_id: str, first: int = 1, last: int | None = None
    ) -> list[StoredEntry]:
        """From Redis, or from the archive if the game has moved there."""
        partition = keys.partition_of(game_id)
        # A compacted entry stands at the last of its versions, so the range is not cut at `last`.
        count = () if last is None else ("COUNT", max(1, last + 1 - first))
        reply = await self._store.call("XRANGE", partition.log(game_id), first, "+", *count)
        if not reply and await self._store.call("SISMEMBER", partition.archived, game_id):
            return (await self._read_archived(game_id))[first - 1 : last]
        return [
            entry
            for entry in _entries_in(reply)
            if first <= entry.version and (last is None or entry.version <= last)
        ]

    async def entry(self, game_id: str, version: int) -> StoredEntry:
        (entry,) = await self.read(game_id, version, version)
        return entry

    async def exists(self, game_id: str) -> bool:
        partition = keys.partition_of(game_id)
        found = await asyncio.gather(
            self._store.call("EXISTS", partition.log(game_id)),
            self._store.call("SISMEMBER", partition.archived, game_id),
        )
        return any(found)

    async def spend(self, partition: keys.Partition, game_ids: Iterable[str]) -> None:
        await asyncio.gather(*(self._store.call("SADD", partition.spent, one) for one in game_ids))

    async def is_spent(self, game_id: str) -> bool:
        return bool(await self._store.call("SISMEMBER", keys.partition_of(game_id).spent, game_id))

    async def reserve_seed(self, game_id: str, seed: bytes) -> bytes:
        """The first seed offered for a game. A full Redis refuses, and so makes no game."""
        key = keys.partition_of(game_id).seed(game_id)
        earlier = await self._store.call("SET", key, seed, "NX", "GET", "EX", _UNUSED_SEED_SECONDS)
        return earlier or seed

    async def seed(self, game_id: str) -> bytes | None:
        seed: bytes | None = await self._store.call("GET", keys.partition_of(game_id).seed(game_id))
        return seed

    async def append(
        self, game_id: str, previous_hash: bytes, entries: Sequence[StoredEntry], plan: AppendPlan
    ) -> bool:
        """False if the log's head is not `previous_hash`, because another entry got there first."""
        part = keys.partition_of(game_id)
        used = [part.log(game_id), part.deadlines, part.followers(game_id)]
        arguments: list[Argument] = [
            *(game_id, entries[0].version, previous_hash),
            *(plan.due_time_ms, self._engine_id, keys.SIGNAL_PREFIX, len(entries)),
        ]
        for entry in entries:
            arguments += entry.payload, entry.hash
        if plan.news or plan.milestone:
            used.append(part.outbox)
            arguments += plan.news, ENGINE_OUTBOX.channel
        if plan.milestone:
            used += (
                part.seed(game_id),
                part.unfinished,
                part.public_games,
                part.finished,
                part.archived,
            )
            arguments += plan.milestone.value, plan.time_ms, entries[-1].seal
        started = time.perf_counter()
        appended = await self._store.run(_APPEND, used, arguments)
        metrics.APPEND_DURATION.observe(time.perf_counter() - started)
        return bool(appended)

    async def compact(self, game_id: str) -> None:
        """Shrinks a finished log. Its first and last entries stay as they are, for the scripts."""
        entries = await self.read(game_id)
        if len(entries) < 3:
            return
        first, *middle, last = entries
        version, middle_hash = middle[-1].version, middle[-1].hash
        data = compacted.compact(first.hash, middle)
        if last.seal and compacted.expand(data, version, middle_hash) == middle:
            part = keys.partition_of(game_id)
            used = part.log(game_id), part.compacting
            await self._store.run(_COMPACT, used, (last.hash, version, data, middle_hash))

    async def lease_finished(
        self, partition: keys.Partition, cutoff_ms: int, lease_ms: int, count: int
    ) -> list[str]:
        finished = partition.finished
        return await take_due(self._store, finished, cutoff_ms, lease_ms=lease_ms, count=count)

    async def retire(self, game_id: str, news: bytes = b"") -> None:
        """Deletes a game whose copy in the archive has been checked."""
        part = keys.partition_of(game_id)
        own = part.log(game_id), part.seed(game_id), part.followers(game_id)
        shared = part.archived, part.unfinished, part.finished, part.public_games, part.deadlines
        await self._store.run(_RETIRE, (*own, *shared, part.outbox), (game_id, news))


def _entries_in(reply: Iterable[tuple[bytes, list[bytes]]]) -> Iterator[StoredEntry]:
    for entry_id, values in reply:
        if values[0] == b"z":
            yield from compacted.expand(values[1], int(entry_id[:-2]), values[3])
        else:
            yield StoredEntry(int(entry_id[:-2]), *values[1::2])
