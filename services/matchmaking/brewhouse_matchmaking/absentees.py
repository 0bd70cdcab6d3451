"""The players who can't play, because they are banned or their accounts are deleted."""

import asyncio
from collections.abc import Sequence
from itertools import compress

from brewhouse_matchmaking import keys
from brewhouse_server.store import Store


async def absent_among(store: Store, player_ids: Sequence[str]) -> set[str]:
    if not player_ids:
        return set()
    erased, banned = await asyncio.gather(
        store.call("SMISMEMBER", keys.ERASED, *player_ids),
        store.call("SMISMEMBER", keys.BANNED, *player_ids),
    )
    return {*compress(player_ids, erased), *compress(player_ids, banned)}
