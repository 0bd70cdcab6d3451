"""Shares due work among replicas. The work is a sorted set, by when each member is due."""

from brewhouse_server.store.commands import Script
from brewhouse_server.store.store import Store

_TAKE = Script.beside(__file__, "leases.lua")


async def take_due(store: Store, key: str, now_ms: int, *, lease_ms: int, count: int) -> list[str]:
    """The first `count` members that are due, each of which is due again when its lease ends.

    So work that fails, or whose replica dies, goes to the back, and holds up nothing behind it.
    Whoever finishes a member removes it, or gives it a new time.
    """
    members = await store.run(_TAKE, (key,), (now_ms, lease_ms, count))
    return [member.decode() for member in members]
