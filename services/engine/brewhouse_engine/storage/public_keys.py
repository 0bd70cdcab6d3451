"""Every key that the server has signed with, and which of them may still sign."""

from dataclasses import dataclass

from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store, fields
from brewhouse_server.store.transaction import Transaction


@dataclass
class PublicKeys:
    store: Store

    async def all(self) -> list[PublicKey]:
        """In order of id."""
        stored = sorted(fields(await self.store.call("HGETALL", keys.PUBLIC_KEYS)).items())
        return [PublicKey(id=key_id.decode(), value=value) for key_id, value in stored]

    async def ids(self) -> set[str]:
        return {key.id for key in await self.all()}

    async def publish(self, key: PublicKey) -> None:
        if key.id not in await self.ids():
            await self.store.call("HSET", keys.PUBLIC_KEYS, key.id, key.value)

    async def signer(self) -> str | None:
        """The id of the key that signs. None in data that is older than this note of it."""
        key_id: bytes | None = await self.store.call("GET", keys.SIGNER)
        return key_id.decode() if key_id else None

    async def set_signer(self, key_id: str) -> None:
        """Retires every other published key. An engine can start beside a full Redis."""
        transaction = Transaction(self.store)
        transaction.allow_when_full()
        transaction.write("SET", keys.SIGNER, key_id)
        await transaction.commit()

    async def is_retired(self, key_id: str) -> bool:
        # A key becomes the signer before it is published, so these reads come in the other order.
        return key_id in await self.ids() and await self.signer() not in (None, key_id)
