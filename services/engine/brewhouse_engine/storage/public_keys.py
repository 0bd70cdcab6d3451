"""Every key that the server has signed with, and which of them may still sign."""

from brewhouse.game.signing import SigningKey
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.storage import keys
from brewhouse_server.store import Script, Store, fields

_SET = Script.beside(__file__, "set_signer.lua")


async def published_keys(store: Store, current: SigningKey) -> list[PublicKey]:
    """In order of id. It publishes the current key if that is missing."""
    stored = fields(await store.call("HGETALL", keys.PUBLIC_KEYS))
    if current.id.encode() not in stored:
        await publish(store, current.public)
        stored[current.id.encode()] = current.public.value
    return [PublicKey(id=key_id.decode(), value=value) for key_id, value in sorted(stored.items())]


async def published_key_ids(store: Store) -> set[str]:
    return set(map(bytes.decode, await store.call("HKEYS", keys.PUBLIC_KEYS)))


async def publish(store: Store, key: PublicKey) -> None:
    await store.call("HSET", keys.PUBLIC_KEYS, key.id, key.value)


async def signer(store: Store) -> str | None:
    """The id of the key that signs. None in data that is older than this note of it."""
    key_id: bytes | None = await store.call("GET", keys.SIGNER)
    return key_id.decode() if key_id else None


async def set_signer(store: Store, key_id: str) -> None:
    """Retires every other published key."""
    await store.run(_SET, (keys.SIGNER,), (key_id,))


async def is_retired(store: Store, key_id: str) -> bool:
    # A key becomes the signer before it is published, so these reads come in the other order.
    return key_id in await published_key_ids(store) and await signer(store) not in (None, key_id)
