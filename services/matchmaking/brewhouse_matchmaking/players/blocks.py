"""Who has blocked whom."""

import asyncio
from collections.abc import Sequence
from itertools import compress

from brewhouse_matchmaking import keys
from brewhouse_matchmaking.reasons import BlockReason
from brewhouse_server.store import Script, Store
from brewhouse_server.store.transaction import Transaction

MOST_BLOCKS = 1000

_BLOCK = Script.beside(__file__, "block.lua")


class Blocks:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def add(self, player_id: str, other_id: str) -> None:
        touched = [keys.blocks(player_id), keys.BLOCKERS]
        if not await self._store.run(_BLOCK, touched, [player_id, other_id, MOST_BLOCKS]):
            message = f"You can block at most {MOST_BLOCKS:,} players."
            raise BlockReason.TOO_MANY_BLOCKS.error(message)

    async def remove(self, player_id: str, other_id: str) -> None:
        await self._store.call("SREM", keys.blocks(player_id), other_id)

    async def erase(self, player_id: str) -> None:
        await self._store.call("DEL", keys.blocks(player_id))
        await self._store.call("SREM", keys.BLOCKERS, player_id)

    async def kept_from(self, player_id: str, others: Sequence[str]) -> set[str]:
        """Those of the others who have blocked the player, or whom the player has blocked."""
        if not (player_id and others):
            return set()
        blocked, *blocking = await asyncio.gather(
            self._store.call("SMISMEMBER", keys.blocks(player_id), *others),
            *(self._store.call("SISMEMBER", keys.blocks(other), player_id) for other in others),
        )
        return {*compress(others, blocked), *compress(others, blocking)}

    async def of(self, player_id: str) -> set[str]:
        members = await self._store.call("SMEMBERS", keys.blocks(player_id))
        return {member.decode() for member in members}

    async def of_each(self, player_ids: Sequence[str]) -> dict[str, set[str]]:
        """Leaves out the many players who have never blocked anybody."""
        flags = await self._store.call("SMISMEMBER", keys.BLOCKERS, *player_ids)
        blockers = [player for player, flag in zip(player_ids, flags, strict=True) if flag]
        return dict(zip(blockers, await asyncio.gather(*map(self.of, blockers)), strict=True))


async def is_kept_from(transaction: Transaction, player_id: str, others: Sequence[str]) -> bool:
    """Whether there is a block either way. One that is made meanwhile undoes the transaction."""
    pairs = [(player_id, other) for other in others] + [(other, player_id) for other in others]
    reads = (transaction.read("SISMEMBER", keys.blocks(one), other) for one, other in pairs)
    return any(await asyncio.gather(*reads))
