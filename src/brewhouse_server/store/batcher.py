"""One connection to one primary, which sends commands in batches and awaits their replication."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import structlog
from redis.exceptions import AskError, NoScriptError, RedisError, ResponseError, TryAgainError

from brewhouse_server.reasons import CommonReason, describe
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Argument, Command, Script, pack
from brewhouse_server.store.connections import new_connection, unavailable
from brewhouse_server.store.slots import FENCE_KEY, key_beside
from brewhouse_server.tasks import stop_task
from brewhouse_server.telemetry import metrics

_FENCE = Script.beside(__file__, "fence.lua")
_LARGEST_BATCH = 1_000
_MOST_WAITING = 50_000

_log = structlog.get_logger()


class _Request(NamedTuple):
    packed: bytes
    key: Argument | None
    reply: asyncio.Future[Any]


class Batcher:
    """One batch is in flight at a time, and whatever arrives meanwhile forms the next.

    So the busier a service is, the more writes share each fsync. A reply that Redis refused is
    delivered as a ResponseError value. When a batch fails, all of it fails: nothing is resent.
    """

    def __init__(
        self, settings: RedisSettings, address: Address, on_failure: Callable[[], None]
    ) -> None:
        self._settings = settings
        self._address = address
        self._connection = new_connection(settings, address)
        self._on_failure = on_failure
        self._loop = asyncio.get_running_loop()
        self._requests: list[_Request] = []
        self._sending: asyncio.Task[None] | None = None
        self._replicas = settings.replicas_to_wait_for
        """How many the last fence asked for."""
        self._failing = False

    def submit(self, command: Command, key: Argument | None) -> asyncio.Future[Any]:
        if len(self._requests) >= _MOST_WAITING:
            raise CommonReason.OVERLOADED.error("The store has too much to do.", retry_seconds=1)
        request = _Request(pack(command), key, self._loop.create_future())
        self._requests.append(request)
        if self._sending is None or self._sending.done():
            self._sending = self._loop.create_task(self._send_all())
        return request.reply

    async def close(self) -> None:
        if self._sending:
            await stop_task(self._sending)
        self._abandon(None)
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        seconds = self._settings.redis_timeout_seconds + self._settings.redis_wait_seconds
        while batch := self._requests[:_LARGEST_BATCH]:
            try:
                async with asyncio.timeout(seconds):
                    await self._reconnect_if_closed()
                    replies = await self._exchange(batch)
            except Exception as error:
                self._fail(error)
                continue
            del self._requests[: len(batch)]
            self._failing = False
            for request, reply in zip(batch, replies, strict=True):
                if not request.reply.done():
                    request.reply.set_result(reply)

    async def _reconnect_if_closed(self) -> None:
        """Redis may have closed the connection while it was idle, and that need fail no command."""
        with suppress(RedisError):
            if self._connection.is_connected and not await self._connection.can_read():
                return
        await self._connection.disconnect(nowait=True)

    async def _exchange(self, batch: list[_Request]) -> list[Any]:
        """The batch's replies, once enough replicas hold all that it wrote or saw."""
        commands = [request.packed for request in batch]
        keys = [request.key for request in batch if request.key is not None]
        if not keys or self._settings.redis_min_replicas == 0:
            return await self._ask(commands)
        answers = await self._ask(commands + self._fence(keys[-1]))
        replies, verdict = answers[: len(batch)], answers[len(batch) :]
        while True:
            needed, acknowledged = verdict[0], verdict[1] if self._replicas else 0
            if isinstance(needed, NoScriptError):
                await self._ask([pack(("SCRIPT", "LOAD", _FENCE.source))])
            elif isinstance(needed, AskError):
                # That slot has moved or is moving, so the fence goes in another that was served.
                moved = key_beside(keys[-1])
                keys = [key for key in keys if key_beside(key) != moved]
                for at, request in enumerate(batch):
                    if request.key is not None and key_beside(request.key) == moved:
                        replies[at] = _refusal_or(replies[at], needed)
                if not keys:
                    return replies
            elif refusal := next((one for one in verdict if isinstance(one, ResponseError)), None):
                raise refusal
            else:
                waited_for, self._replicas = self._replicas, needed
                if acknowledged >= needed:
                    return replies
                if waited_for >= needed:
                    raise RedisError(f"{acknowledged} of {needed} replicas answered")
            verdict = await self._ask(self._fence(keys[-1]))

    def _fence(self, key: Argument) -> list[bytes]:
        """The fence, and a wait for as many replicas as it will probably ask for."""
        mode, fewest = self._settings.redis_mode, self._settings.replicas_to_wait_for
        fence_key = key_beside(key) if mode == "cluster" else FENCE_KEY
        fence = pack(("EVALSHA", _FENCE.sha, 1, fence_key, mode, fewest))
        wait_ms = int(self._settings.redis_wait_seconds * 1000)
        return [fence, pack(("WAIT", self._replicas, wait_ms))] if self._replicas else [fence]

    async def _ask(self, commands: list[bytes]) -> list[Any]:
        await self._connection.send_packed_command(b"".join(commands), check_health=False)
        replies = []
        for _ in commands:
            try:
                replies.append(await self._connection.read_response())
            except ResponseError as refusal:
                replies.append(refusal)
        return replies

    def _fail(self, error: Exception) -> None:
        self._on_failure()
        self._abandon(error)
        metrics.REDIS_FAILURES.inc()
        if not self._failing:
            _log.warning("redis failed", address=str(self._address), error=describe(error))
        self._failing = True

    def _abandon(self, cause: Exception | None) -> None:
        # Those that are waiting fail too, or each batch would add its timeout to their delay.
        abandoned, self._requests = self._requests, []
        for request in abandoned:
            if not request.reply.done():
                request.reply.set_exception(unavailable(cause))


def _refusal_or(reply: Any, doubt: ResponseError) -> ResponseError:
    """A command that ran with no fence after it has an outcome that nobody may hear of."""
    return reply if isinstance(reply, ResponseError) else TryAgainError(str(doubt))
