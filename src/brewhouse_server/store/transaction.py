"""Optimistic transactions, so that decisions are made in Python and still take effect atomically.

Redis's own WATCH ties up a connection for each transaction, and can't share a pipeline.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from brewhouse_server.reasons import CommonReason
from brewhouse_server.store.commands import Argument, Script, key_of
from brewhouse_server.store.store import Store

_COMMIT = Script.beside(__file__, "commit.lua")
_COMMIT_EVEN_IF_FULL = Script.of(_COMMIT.source.replace("#!lua", "#!lua flags=allow-oom", 1))
_ATTEMPTS = 25

_Outcome = TypeVar("_Outcome")


class Transaction:
    """Writes that happen together, and only if nothing that was read has changed since.

    On a Cluster, its keys must share a slot.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._script = _COMMIT
        self._keys: list[Argument | None] = []
        self._reads: list[list[Argument]] = []
        self._writes: list[Argument] = []
        self._afterwards: list[Callable[[], None]] = []

    async def read(self, *command: Argument) -> Any:
        """Runs a command whose reply is one value or nil. It does not see pending writes."""
        reply = await self._store.call(*command)
        value = b"%d" % reply if isinstance(reply, int) else reply
        self._keys.append(key_of(command))
        self._reads.append([b"" if value is None else b"=" + value, len(command), *command])
        return reply

    def write(self, *command: Argument) -> None:
        self._keys.append(key_of(command))
        self._writes += [len(command), *command]

    def append(self, stream: str, field: str, value: bytes) -> None:
        """Adds to a stream whose ids are 1, 2, 3 and so on, whatever others add meanwhile."""
        self.write("XADD", stream, "next", field, value)

    def announce(self, channel: str) -> None:
        self.write("PUBLISH", channel, "")

    def allow_when_full(self) -> None:
        """A full Redis refuses what is new, but what has begun must be able to go on and end."""
        self._script = _COMMIT_EVEN_IF_FULL

    def on_commit(self, callback: Callable[[], None]) -> None:
        self._afterwards.append(callback)

    async def commit(self) -> bool:
        if self._writes:
            reads = [word for read in self._reads for word in read]
            words = [len(self._reads), *reads, *self._writes]
            keys = [key for key in dict.fromkeys(self._keys) if key is not None]
            if not await self._store.run(self._script, keys, words):
                return False
        for callback in self._afterwards:
            callback()
        return True


async def transact(store: Store, decide: Callable[[Transaction], Awaitable[_Outcome]]) -> _Outcome:
    """Runs `decide` and commits it, deciding afresh whenever somebody else got there first."""
    for _ in range(_ATTEMPTS):
        transaction = Transaction(store)
        outcome = await decide(transaction)
        if await transaction.commit():
            return outcome
    raise CommonReason.OVERLOADED.error(
        "Too many changes are arriving at once. Try again.", retry_seconds=1
    )


async def postpone(store: Store, deadlines: str, member: str, time_ms: int) -> None:
    """Moves a deadline later, unless it has been met or lifted."""
    transaction = Transaction(store)
    transaction.allow_when_full()
    transaction.write("ZADD", deadlines, "XX", "GT", time_ms, member)
    await transaction.commit()
