"""Pages through a sorted set whose members are `time:id`, newest first."""

from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store


async def newest_first(
    store: Store, key: str, scope: str, token: str, size: int
) -> tuple[list[str], str]:
    """A page of ids, and the token of the next."""
    before = page_position(scope, token, "[0-9]+:.+")
    start = f"({before}" if before else "+"
    found = await store.call("ZRANGE", key, start, "-", "BYLEX", "REV", "LIMIT", 0, size + 1)
    members = [member.decode() for member in found[:size]]
    next_token = page_token(scope, members[-1]) if len(found) > size else ""
    return [member.partition(":")[2] for member in members], next_token
