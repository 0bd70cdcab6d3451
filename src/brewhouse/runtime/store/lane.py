"""One connection to one primary, which sends commands in batches and awaits their replication."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

import structlog
from msgspec import Struct
from redis.exceptions import RedisError, ResponseError

from brewhouse.runtime import metrics
from brewhouse.runtime.reasons import General
from brewhouse.runtime.settings import Address, RedisSettings
from brewhouse.runtime.store.commands import Argument, Command, Script, as_bytes, pack
from brewhouse.runtime.store.connections import FAILURES, new_connection, unavailable
from brewhouse.runtime.store.pipe import Pipe
from brewhouse.runtime.tasks import stop_task

_FENCE = Script.beside(__file__, "fence.lua")
_HASH_TAG = re.compile(rb"[^{]*\{([^}]+)\}")
_ASKING = pack(("ASKING",))
_LARGEST_BATCH = 1_000
_MOST_WAITING = 50_000

_log = structlog.get_logger()


class _NotReplicatedError(RedisError):
    pass


class _Request(Struct):
    packed: bytes
    key: Argument | None
    asking: bool
    reply: asyncio.Future[Any]


class Lane:
    """One batch is in flight at a time, and whatever arrives meanwhile forms the next.

    So the busier a service is, the more writes share each fsync. A reply that Redis refused is
    delivered as a ResponseError value. When a batch fails, all of it fails: nothing is resent.
    """

    def __init__(
        self, settings: RedisSettings, address: Address, on_failure: Callable[[], None]
    ) -> None:
        self._address = address
        self._connection = new_connection(settings, address)
        self._pipe: Pipe | None = None
        self._replicas = settings.replicas_to_wait_for
        self._wait_ms = int(settings.redis_wait_seconds * 1000)
        self._timeout = settings.redis_timeout_seconds + settings.redis_wait_seconds
        self._on_failure = on_failure
        self._waiting: list[_Request] = []
        self._in_flight: list[_Request] = []
        self._work = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._failing = False
        self._task = asyncio.create_task(self._run())

    def submit(
        self, command: Command, key: Argument | None, *, asking: bool = False
    ) -> asyncio.Future[Any]:
        if len(self._waiting) >= _MOST_WAITING:
            raise General.OVERLOADED.error("The store has too much to do.", retry_seconds=1)
        reply = self._loop.create_future()
        self._waiting.append(_Request(pack(command), key, asking, reply))
        self._work.set()
        return reply

    async def close(self) -> None:
        await stop_task(self._task)
        self._fail_all(None)
        await self._connection.disconnect(nowait=True)

    async def _run(self) -> None:
        while True:
            if not self._waiting:
                self._work.clear()
                await self._work.wait()
            self._in_flight = self._waiting[:_LARGEST_BATCH]
            del self._waiting[:_LARGEST_BATCH]
            try:
                replies = await self._exchange(self._in_flight)
            except FAILURES as error:
                self._report(error)
                self._fail_all(error)
                self._pipe = None
                await self._connection.disconnect(nowait=True)
                continue
            self._failing = False
            for request, reply in zip(self._in_flight, replies, strict=True):
                if not request.reply.done():
                    request.reply.set_result(reply)
            self._in_flight = []

    async def _exchange(self, batch: list[_Request]) -> list[Any]:
        fenced = self._replicas and next((r for r in reversed(batch) if r.key is not None), None)
        packed: list[bytes] = []
        positions = []
        for request in batch:
            if request.asking:
                packed.append(_ASKING)
            positions.append(len(packed))
            packed.append(request.packed)
        if fenced:
            packed += self._fence(fenced)
        if self._pipe is None:
            async with asyncio.timeout(self._timeout):
                self._pipe = await Pipe.over(self._connection)
        replies = await self._pipe.exchange(b"".join(packed), len(packed), self._timeout)

        if fenced:
            fence, acknowledged = replies[-2:]
            for answer in (fence, acknowledged):
                if isinstance(answer, ResponseError):
                    raise answer
            if acknowledged < self._replicas:
                raise _NotReplicatedError(f"{acknowledged} of {self._replicas} replicas answered")
        return [replies[position] for position in positions]

    def _fence(self, request: _Request) -> list[bytes]:
        """A write in the request's slot, which this node must own, and the wait for it."""
        key = as_bytes(request.key or "")
        tagged = _HASH_TAG.match(key)
        fence_key = b"fence:{%b}" % (tagged[1] if tagged else key)
        return [
            *([_ASKING] if request.asking else []),
            pack(("EVAL", _FENCE.source, 1, fence_key)),
            pack(("WAIT", self._replicas, self._wait_ms)),
        ]

    def _report(self, error: BaseException) -> None:
        metrics.REDIS_FAILURES.inc()
        if not self._failing:
            _log.warning("redis failed", address=str(self._address), error=repr(error))
        self._failing = True
        self._on_failure()

    def _fail_all(self, cause: BaseException | None) -> None:
        # Those that are waiting fail too, or each batch would add its timeout to their delay.
        for request in (*self._in_flight, *self._waiting):
            if not request.reply.done():
                request.reply.set_exception(unavailable(cause))
        self._in_flight, self._waiting = [], []
