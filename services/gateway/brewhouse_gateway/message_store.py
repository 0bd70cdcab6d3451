"""Protobuf messages in Redis, one to a key, which replicas can change at the same time."""

from collections.abc import Callable
from typing import Generic, TypeVar

from google.protobuf.message import Message

from brewhouse.ids import is_id
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact

_M = TypeVar("_M", bound=Message)


class MessageStore(Generic[_M]):
    def __init__(self, store: Store, kind: type[_M], key: Callable[[str], str]) -> None:
        self._store = store
        self._kind = kind
        self._key = key

    async def get(self, message_id: str) -> _M | None:
        stored = await self._store.call("GET", self._key(message_id)) if is_id(message_id) else None
        return None if stored is None else self._kind.FromString(stored)

    async def add(self, message_id: str, message: _M) -> bool:
        """False, and no change, if the id is taken."""
        stored = message.SerializeToString()
        return await self._store.call("SET", self._key(message_id), stored, "NX") is not None

    async def change(self, message_id: str, edit: Callable[[_M], object]) -> _M | None:
        """The message after `edit`, or None if there is none.

        `edit` may raise to change nothing, and runs again if another writer gets there first.
        """

        async def decide(transaction: Transaction) -> _M | None:
            if (stored := await transaction.read("GET", self._key(message_id))) is None:
                return None
            message = self._kind.FromString(stored)
            edit(message)
            if message != self._kind.FromString(stored):
                # Players must still be able to refresh their tokens, and so finish their games.
                transaction.allow_when_full()
                transaction.write("SET", self._key(message_id), message.SerializeToString())
            return message

        return await transact(self._store, decide) if is_id(message_id) else None
