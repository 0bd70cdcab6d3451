"""Lists of games, and of who may judge them."""

import asyncio
from collections.abc import Iterable

from brewhouse_engine.storage import keys
from brewhouse_server.store import Script, Store, fields

_SEAT_WITHIN_LIMIT = Script.beside(__file__, "seat_within_limit.lua")
_LONGEST_CREATION_MS = 600_000


class Indexes:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def seat(self, player_ids: Iterable[str], game_id: str, now_ms: int) -> None:
        """Comes before the game is made, so that no game is ever missing from a player's list."""
        await asyncio.gather(
            *(self._store.call("ZADD", keys.games_of(one), now_ms, game_id) for one in player_ids)
        )

    async def seat_within_limit(self, player_id: str, game_id: str, now_ms: int, most: int) -> bool:
        """Games that are still being made count too, so parallel calls can't pass the limit."""
        used, arguments = (keys.games_of(player_id),), (game_id, now_ms, most)
        if await self._store.run(_SEAT_WITHIN_LIMIT, used, arguments):
            return True
        await self.unfinished_games_of(player_id, now_ms)
        return bool(await self._store.run(_SEAT_WITHIN_LIMIT, used, arguments))

    async def unseat(self, player_ids: Iterable[str], game_id: str) -> None:
        await asyncio.gather(
            *(self._store.call("ZREM", keys.games_of(one), game_id) for one in player_ids)
        )

    async def unfinished_games_of(self, player_id: str, now_ms: int) -> list[str]:
        """Oldest first. On the way, it clears what a killed engine left in the list."""
        reply = await self._store.call("ZRANGE", keys.games_of(player_id), 0, -1, "WITHSCORES")
        listed = {game_id.decode(): int(time_ms) for game_id, time_ms in fields(reply).items()}
        unfinished = await self._unfinished_among(list(listed))
        for game_id in listed.keys() - unfinished:
            ended = await self._store.call("ZSCORE", keys.partition_of(game_id).finished, game_id)
            if ended or now_ms - listed[game_id] > _LONGEST_CREATION_MS:
                await self.unseat([player_id], game_id)
        return unfinished

    async def newest_public(self, count: int) -> list[str]:
        replies = await asyncio.gather(
            *(
                self._store.call(
                    "ZRANGE", partition.public_games, 0, count - 1, "REV", "WITHSCORES"
                )
                for partition in keys.PARTITIONS
            )
        )
        shown = [(int(time), id_) for reply in replies for id_, time in fields(reply).items()]
        return [game_id.decode() for _, game_id in sorted(shown, reverse=True)[:count]]

    async def games_in(self, partition: keys.Partition) -> tuple[set[str], set[str]]:
        """The ids of every game that has ended, and of every other. It is for a store at rest."""
        archived, finished, unfinished = await asyncio.gather(
            self._store.call("SMEMBERS", partition.archived),
            self._store.call("ZRANGE", partition.finished, 0, -1),
            self._store.call("SMEMBERS", partition.unfinished),
        )
        return set(map(bytes.decode, archived + finished)), set(map(bytes.decode, unfinished))

    async def some_archived(self) -> set[str]:
        """A sample of the games that have left Redis. It is empty only if none has."""
        samples = (self._store.call("SRANDMEMBER", one.archived, 4) for one in keys.PARTITIONS)
        return {one.decode() for sample in await asyncio.gather(*samples) for one in sample}

    async def count_unfinished(self) -> int:
        counts = (self._store.call("SCARD", partition.unfinished) for partition in keys.PARTITIONS)
        return sum(await asyncio.gather(*counts))

    async def count_broken(self) -> int:
        """It first forgets any that have ended, as when a newer engine could replay them."""
        broken = list(await self.broken())
        unfinished = await self._unfinished_among(broken)
        await asyncio.gather(*map(self.clear_broken, set(broken) - set(unfinished)))
        return len(unfinished)

    async def report_broken(self, game_id: str, problem: str) -> None:
        await self._store.call("HSET", keys.BROKEN_GAMES, game_id, problem)

    async def clear_broken(self, game_id: str) -> None:
        await self._store.call("HDEL", keys.BROKEN_GAMES, game_id)

    async def broken(self) -> dict[str, str]:
        reply = fields(await self._store.call("HGETALL", keys.BROKEN_GAMES))
        return {game_id.decode(): problem.decode() for game_id, problem in reply.items()}

    async def set_judges(self, tournament_id: str, player_ids: Iterable[str]) -> None:
        await self._store.call("SET", keys.judges(tournament_id), " ".join(player_ids))

    async def is_judge(self, tournament_id: str, player_id: str) -> bool:
        judges = await self._store.call("GET", keys.judges(tournament_id)) or b""
        return player_id.encode() in judges.split()

    async def _unfinished_among(self, game_ids: list[str]) -> list[str]:
        found = await asyncio.gather(
            *(self._store.call("SISMEMBER", keys.partition_of(i).unfinished, i) for i in game_ids)
        )
        return [game_id for game_id, member in zip(game_ids, found, strict=True) if member]
