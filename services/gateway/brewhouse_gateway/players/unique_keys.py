"""Keys that give something unique, such as an identity or a handle, to one player."""

from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact


async def owner_of(store: Store, key: str) -> str:
    """Empty for nobody."""
    owner: bytes = await store.call("GET", key) or b""
    return owner.decode()


async def hand_over(store: Store, key: str, owner_id: str, new_owner_id: str) -> bool:
    """False, and no change, unless it is still `owner_id`'s. Either id is empty for nobody."""

    async def decide(transaction: Transaction) -> bool:
        if (await transaction.read("GET", key) or b"").decode() != owner_id:
            return False
        transaction.allow_when_full()
        transaction.write(*(("SET", key, new_owner_id) if new_owner_id else ("DEL", key)))
        return True

    return await transact(store, decide)
