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
from brewhouse.runtime.store.connections import new_connection, unavailable
from brewhouse.runtime.store.pipe import Pipe, connect
from brewhouse.runtime.tasks import stop_task

_FENCE = Script.beside(__file__, "fence.lua")
_HASH_TAG = re.compile(rb"[^{]*\{([^}]+)\}")
_ASKING = pack(("ASKING",))
_LARGEST_BATCH = 1_000
_MOST_WAITING = 50_000

_log = structlog.get_logger()


class _Request(Struct):
    packed: bytes
    key: Argument | None
    asking: bool
    reply: asyncio.Future[Any]
    position: int = 0
    """Of its reply, among those to its batch."""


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
        self._connecting: asyncio.Task[None] | None = None
        self._pipe: Pipe | None = None
        self._replicas = settings.replicas_to_wait_for
        self._wait_ms = int(settings.redis_wait_seconds * 1000)
        self._timeout = settings.redis_timeout_seconds + settings.redis_wait_seconds
        self._on_failure = on_failure
        self._waiting: list[_Request] = []
        self._in_flight: list[_Request] = []
        self._fenced = False
        self._loop = asyncio.get_running_loop()
        self._failing = False

    def submit(self, command: Command, key: Argument | None, asking: bool) -> asyncio.Future[Any]:
        waiting, request = self._waiting, pack(command)
        if len(waiting) >= _MOST_WAITING:
            raise General.OVERLOADED.error("The store has too much to do.", retry_seconds=1)
        if not (waiting or self._in_flight):
            self._loop.call_soon(self._send)
        reply = self._loop.create_future()
        waiting.append(_Request(request, key, asking, reply))
        return reply

    async def close(self) -> None:
        if self._connecting:
            await stop_task(self._connecting)
        self._abandon(None)
        await self._connection.disconnect(nowait=True)

    def _send(self) -> None:
        if self._in_flight or not self._waiting:
            return
        if self._pipe is None:
            self._connecting = self._connecting or self._loop.create_task(self._connect())
            return
        batch = self._in_flight = self._waiting[:_LARGEST_BATCH]
        del self._waiting[:_LARGEST_BATCH]
        packed: list[bytes] = []
        for request in batch:
            if request.asking:
                packed.append(_ASKING)
            request.position = len(packed)
            packed.append(request.packed)
        fence = self._fence(batch) if self._replicas else []
        self._fenced = bool(fence)
        self._pipe.send(b"".join(packed + fence), len(packed) + len(fence))

    async def _connect(self) -> None:
        try:
            async with asyncio.timeout(self._timeout):
                transport = await connect(self._connection)
        except Exception as error:
            self._fail(error)
            return
        finally:
            self._connecting = None
        self._pipe = Pipe(transport, self._timeout, self._deliver, self._fail)
        self._send()

    def _fence(self, batch: list[_Request]) -> list[bytes]:
        """A write in a slot of the batch, which this node must own, and the wait for it."""
        request = next((request for request in reversed(batch) if request.key is not None), None)
        if request is None:
            return []
        key = as_bytes(request.key or "")
        tagged = _HASH_TAG.match(key)
        fence_key = b"fence:{%b}" % (tagged[1] if tagged else key)
        return [
            *([_ASKING] if request.asking else []),
            pack(("EVAL", _FENCE.source, 1, fence_key)),
            pack(("WAIT", self._replicas, self._wait_ms)),
        ]

    def _deliver(self, replies: list[Any]) -> None:
        if self._fenced and (doubt := self._doubt_about_replication(*replies[-2:])):
            self._fail(doubt)
            return
        batch, self._in_flight, self._failing = self._in_flight, [], False
        for request in batch:
            if not request.reply.done():
                request.reply.set_result(replies[request.position])
        if self._waiting:
            self._send()

    def _doubt_about_replication(self, fence: object, acknowledged: Any) -> RedisError | None:
        for answer in (fence, acknowledged):
            if isinstance(answer, ResponseError):
                return answer
        if acknowledged < self._replicas:
            return RedisError(f"{acknowledged} of {self._replicas} replicas answered")
        return None

    def _fail(self, error: Exception) -> None:
        if self._in_flight or self._waiting:
            metrics.REDIS_FAILURES.inc()
        if not self._failing:
            _log.warning("redis failed", address=str(self._address), error=repr(error))
        self._failing = True
        self._on_failure()
        self._abandon(error)

    def _abandon(self, cause: Exception | None) -> None:
        if self._pipe:
            self._pipe.close()
        # Those that are waiting fail too, or each batch would add its timeout to their delay.
        for request in (*self._in_flight, *self._waiting):
            if not request.reply.done():
                request.reply.set_exception(unavailable(cause))
        self._pipe, self._in_flight, self._waiting = None, [], []
