"""Every key that the server has signed with, and which of them may still sign."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store, fields
from brewhouse_server.store.transaction import Transaction


@dataclass
class PublicKeys:
    store: Store
    revoked_ids: Collection[str] = ()

    async def all(self) -> list[PublicKey]:
        """In order of id."""
        values, details, signer = await asyncio.gather(
            self.store.call("HGETALL", keys.PUBLIC_KEYS),
            self.store.call("HGETALL", keys.KEY_DETAILS),
            self.signer(),
        )
        noted = {key_id: PublicKey.FromString(one) for key_id, one in fields(details).items()}
        for key in noted.values():
            later = (
                k.create_time_ms for k in noted.values() if k.create_time_ms > key.create_time_ms
            )
            key.retire_time_ms = 0 if key.id == signer else min(later, default=0)
        listed = [
            noted.get(key_id) or PublicKey(id=key_id.decode(), value=value)
            for key_id, value in sorted(fields(values).items())
        ]
        for key in listed:
            key.revoked = key.id in self.revoked_ids
        return listed

    async def ids(self) -> set[str]:
        return {key.id for key in await self.all()}

    async def describe(self, key: PublicKey) -> None:
        """Notes its endorsement and its date. The first to do so decides them."""
        await self._write("HSETNX", keys.KEY_DETAILS, key.id, key.SerializeToString())

    async def publish(self, key: PublicKey) -> None:
        if key.id not in await self.ids():
            await self.describe(key)
            await self.store.call("HSET", keys.PUBLIC_KEYS, key.id, key.value)

    async def wrapped_signer(self) -> bytes | None:
        wrapped: bytes | None = await self.store.call("GET", keys.WRAPPED_SIGNER)
        return wrapped

    async def keep_wrapped_signer(self, wrapped: bytes) -> None:
        await self._write("SET", keys.WRAPPED_SIGNER, wrapped)

    async def signer(self) -> str | None:
        """The id of the key that signs. None in data that is older than this note of it."""
        key_id: bytes | None = await self.store.call("GET", keys.SIGNER)
        return key_id.decode() if key_id else None

    async def set_signer(self, key_id: str) -> None:
        """Retires every other published key."""
        await self._write("SET", keys.SIGNER, key_id)

    async def is_retired(self, key_id: str) -> bool:
        # A key becomes the signer before it is published, so these reads come in the other order.
        return key_id in await self.ids() and await self.signer() not in (None, key_id)

    async def _write(self, command: str, key: str, *arguments: str | bytes) -> None:
        """An engine can start beside a full Redis."""
        transaction = Transaction(self.store)
        transaction.allow_when_full()
        transaction.write(command, key, *arguments)
        await transaction.commit()
