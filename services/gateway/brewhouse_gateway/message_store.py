"""Protobuf messages in Redis, one to a key, which replicas can change at the same time."""

from collections.abc import Callable
from typing import Generic, TypeVar

from google.protobuf.message import Message

from brewhouse.ids import is_id
from brewhouse_server.store import Script, Store

_M = TypeVar("_M", bound=Message)
_SWAP = Script.beside(__file__, "swap.lua")


async def swap(store: Store, key: str, expected: bytes, replacement: bytes) -> bool:
    """Writes only if the key still holds `expected`. Empty bytes stand for no key."""
    return bool(await store.run(_SWAP, [key], [expected, replacement]))


class MessageStore(Generic[_M]):
    def __init__(self, store: Store, kind: type[_M], key: Callable[[str], str]) -> None:
        self._store = store
        self._kind = kind
        self._key = key

    async def get(self, message_id: str) -> _M | None:
        stored = await self._read(message_id)
        return None if stored is None else self._kind.FromString(stored)

    async def add(self, message_id: str, record: _M) -> bool:
        """False, and no change, if the id is taken."""
        stored = record.SerializeToString()
        return await self._store.call("SET", self._key(message_id), stored, "NX") is not None

    async def change(self, message_id: str, edit: Callable[[_M], object]) -> _M | None:
        """The record after `edit`, or None if there is none.

        `edit` may raise to change nothing, and runs again if another writer gets there first.
        """
        while (stored := await self._read(message_id)) is not None:
            record = self._kind.FromString(stored)
            edit(record)
            if record == self._kind.FromString(stored) or await swap(
                self._store, self._key(message_id), stored, record.SerializeToString()
            ):
                return record
        return None

    async def _read(self, message_id: str) -> bytes | None:
        return await self._store.call("GET", self._key(message_id)) if is_id(message_id) else None
