"""Records facts, and applies again those that a restore has left."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextvars import ContextVar

import msgspec

from brewhouse.errors import BrewhouseError
from brewhouse.ids import new_id
from brewhouse_server.journal import keys
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Script, Store
from brewhouse_server.store.signals import Wakeup

Applier = Callable[..., Awaitable[object]]
"""Takes a fact's values."""

_ADD = Script.beside(__file__, "add.lua")
_NEXT = Script.beside(__file__, "next.lua")
_WRITE_SECONDS = 10.0
_LOOK_SECONDS = 0.25
_TURN_MS = 60_000
_REPLICA = new_id()

_replaying = ContextVar("replaying", default=False)


class Fact(msgspec.Struct, frozen=True):
    service: str
    kind: str
    values: tuple[str, ...] = ()
    id: str = msgspec.field(default_factory=new_id)

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    @staticmethod
    def decode(data: bytes) -> "Fact":
        return msgspec.json.decode(data, type=Fact)


class Journal:
    """It has no state, so make one wherever there is a store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def note(self, *facts: Fact) -> bool:
        """Queues facts without waiting. False if the deployment keeps no journal."""
        if not facts or _replaying.get():
            return False
        arguments = [keys.PENDING_CHANNEL.encode(), *map(Fact.encode, facts)]
        return bool(await self._store.run(_ADD, (keys.DEPLOYMENT, keys.PENDING), arguments))

    async def record(self, *facts: Fact, seconds: float = _WRITE_SECONDS) -> None:
        """Returns once the facts are outside Redis. If it gives up, they are written later."""
        written = Wakeup()

        def on_signal(message: bytes | None) -> None:
            # None comes as the subscription begins, which is too soon to look.
            if message is not None:
                written.ring()

        with self._store.signals.subscribe(keys.WRITTEN_CHANNEL, on_signal):
            if not await self.note(*facts):
                return
            try:
                async with asyncio.timeout(seconds):
                    await written.wait(_LOOK_SECONDS)
                    while await self._is_pending(facts[-1]):
                        await written.wait(_LOOK_SECONDS)
            except TimeoutError:
                raise CommonReason.STORE_UNAVAILABLE.error(
                    "The journal can't be written."
                ) from None

    async def replay(self, service: str, appliers: Mapping[str, Applier]) -> None:
        """Applies what a restore has left for `service`. Nothing is recorded meanwhile."""
        used, applied = (keys.to_replay(service), keys.replayer(service)), b""
        outside = _replaying.set(True)
        try:
            while (
                data := await self._store.run(_NEXT, used, (_REPLICA, applied, _TURN_MS))
            ) is not None:
                if data == 0:
                    raise CommonReason.SERVICE_UNAVAILABLE.error(
                        "A replica is applying the journal."
                    )
                fact = Fact.decode(data)
                if fact.kind not in appliers:
                    raise BrewhouseError("The journal is from a later release; upgrade Brewhouse.")
                await appliers[fact.kind](*fact.values)
                applied = data
        finally:
            _replaying.reset(outside)

    async def _is_pending(self, fact: Fact) -> bool:
        return await self._store.call("LPOS", keys.PENDING, fact.encode(), "RANK", -1) is not None
