"""Every key that the server has signed with."""

from brewhouse.record.signing import SigningKey
from brewhouse.runtime.store import Store, fields
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.storage import keys


async def published_keys(store: Store, current: SigningKey) -> list[PublicKey]:
    """In order of id. It publishes the current key if that is missing."""
    stored = fields(await store.call("HGETALL", keys.PUBLIC_KEYS))
    if current.id.encode() not in stored:
        await store.call("HSET", keys.PUBLIC_KEYS, current.id, current.public.value)
        stored[current.id.encode()] = current.public.value
    return [PublicKey(id=key_id.decode(), value=value) for key_id, value in sorted(stored.items())]
