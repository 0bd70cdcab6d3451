"""Sorted sets that are read by name, whose members are lines of `time:id`."""

import asyncio
from itertools import chain

from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store


def line_of(time_ms: int, listed_id: str) -> str:
    return f"{time_ms:015}:{listed_id}"


def id_in(line: bytes) -> str:
    return line.decode().partition(":")[2]


async def listed_ids(store: Store, *keys: str) -> list[str]:
    """All that these listings hold, newest first."""
    found = await asyncio.gather(*(store.call("ZRANGE", key, 0, -1) for key in keys))
    return [id_in(line) for line in sorted(chain(*found), reverse=True)]


async def newest_first(
    store: Store, key: str, scope: str, token: str, size: int
) -> tuple[list[str], str]:
    """A page of ids, and the token of the next."""
    before = page_position(scope, token, "[0-9]+:.+")
    start = f"({before}" if before else "+"
    found = await store.call("ZRANGE", key, start, "-", "BYLEX", "REV", "LIMIT", 0, size + 1)
    next_token = page_token(scope, found[size - 1].decode()) if len(found) > size else ""
    return [id_in(line) for line in found[:size]], next_token
