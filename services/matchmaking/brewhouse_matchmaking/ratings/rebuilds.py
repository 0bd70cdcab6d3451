"""Rebuilds the ratings beside those in use, and swaps them in once they have caught up.

All of a rebuild's progress is in Redis, so any replica takes the next step.
"""

import asyncio

from brewhouse.ids import derived_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredSkill
from brewhouse.v1.rating_pb2 import RebuildRatingsResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.keys import Generation
from brewhouse_matchmaking.ratings.generation import advance, read_generation, read_position
from brewhouse_server.clock import DAY_MS
from brewhouse_server.store import Store, fields
from brewhouse_server.store.transaction import Transaction, transact

_LOOK_ANYWAY_SECONDS = 1.0


class Rebuilds:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def rebuild(self, request_id: str) -> RebuildRatingsResponse:
        """Asks for a rebuild, and waits until its ratings are in use."""
        request = keys.rebuild_request(derived_id(request_id))

        async def ask(transaction: Transaction) -> int:
            if asked_before := await transaction.read("GET", request):
                return int(asked_before)
            number = (await read_generation(transaction, keys.WANTED_GENERATION)).number + 1
            transaction.write("SET", keys.WANTED_GENERATION, number)
            transaction.write("SET", request, number, "PX", DAY_MS)
            return number

        wanted = await transact(self._store, ask)
        with self._store.signals.listen(keys.BUILDING_GENERATION) as swapped:
            while True:
                live = await read_generation(Transaction(self._store), keys.LIVE_GENERATION)
                if live.number >= wanted:
                    (games, changed), players = await asyncio.gather(
                        self._store.call("HMGET", live.progress, "games", "changed"),
                        self._store.call("HLEN", live.skills),
                    )
                    return RebuildRatingsResponse(
                        game_count=int(games or 0),
                        player_count=players,
                        changed_count=int(changed or 0),
                    )
                await swapped.wait(_LOOK_ANYWAY_SECONDS)

    async def step(self) -> bool:
        """Does a little of any rebuild that is wanted. Returns whether there was one."""
        transaction = Transaction(self._store)
        live, building, wanted = await asyncio.gather(
            read_generation(transaction, keys.LIVE_GENERATION),
            read_generation(transaction, keys.BUILDING_GENERATION),
            read_generation(transaction, keys.WANTED_GENERATION),
        )
        if wanted == live:
            return False
        if building == live:
            transaction.write("SET", keys.BUILDING_GENERATION, wanted.number)
        else:
            position = await read_position(transaction, building)
            if not await advance(self._store, transaction, building, position):
                await self._finish(transaction, live, building, position)
        await transaction.commit()
        return True

    async def _finish(
        self, transaction: Transaction, old: Generation, new: Generation, position: int
    ) -> None:
        if await transaction.read("HGET", new.progress, "changed") is None:
            changed = await self._differing(old, new, position)
            changed |= await self._differing(new, old, position)
            transaction.write("HSET", new.progress, "changed", len(changed))
        elif position >= await read_position(transaction, old):
            transaction.write("SET", keys.LIVE_GENERATION, new.number)
            transaction.write("UNLINK", *old.all())
            transaction.announce(keys.BUILDING_GENERATION)
            transaction.announce(keys.LIVE_GENERATION)

    async def _differing(self, one: Generation, other: Generation, position: int) -> set[bytes]:
        """The players of `one` whom `other` rates differently, but for any who played since."""
        differing = set()
        cursor = b"0"
        while True:
            cursor, batch = await self._store.call("HSCAN", one.skills, cursor, "COUNT", 1000)
            ours = fields(batch)
            theirs = await self._store.call("HMGET", other.skills, *ours) if ours else []
            for player_id, encoded in zip(ours, theirs, strict=True):
                first, second = map(StoredSkill.FromString, (ours[player_id], encoded or b""))
                if first != second and max(first.position, second.position) <= position:
                    differing.add(player_id)
            if cursor == b"0":
                return differing
