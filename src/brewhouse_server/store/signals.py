"""Wakes the parts of a process that wait for a change, all through one connection."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import structlog
from redis.asyncio.connection import Connection

from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.connections import FAILURES, new_connection
from brewhouse_server.tasks import note_step, start_loop, stop_task

Callback = Callable[[bytes | None], None]

_PING_SECONDS = 2.0
_RECONNECT_SECONDS = 0.2

_log = structlog.get_logger()


class Wakeup:
    """Remembers a signal that comes while its owner is busy."""

    def __init__(self) -> None:
        self._event = asyncio.Event()

    def ring(self, _message: bytes | None = None) -> None:
        self._event.set()

    async def wait(self, seconds: float) -> bool:
        """Whether it rang since the last wait, or within `seconds`."""
        if not self._event.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._event.wait()
        rang = self._event.is_set()
        self._event.clear()
        return rang


class Signals:
    """A signal is a hint. It can be lost, or come before its write is safe, so read the store."""

    def __init__(self, settings: RedisSettings, find: Callable[[], Awaitable[Address]]) -> None:
        self._settings = settings
        self._find = find
        self._callbacks: dict[bytes, list[Callback]] = {}
        self._changed = Wakeup()
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def subscribe(self, channel: str, callback: Callback) -> Iterator[None]:
        """`callback` gets each message, and None whenever some may have been missed."""
        name = channel.encode()
        self._callbacks.setdefault(name, []).append(callback)
        self._changed.ring()
        if self._task is None:
            self._task = start_loop("signals", self._run, _RECONNECT_SECONDS, lasting=True)
        try:
            yield
        finally:
            self._callbacks[name].remove(callback)
            if not self._callbacks[name]:
                del self._callbacks[name]
                self._changed.ring()

    @contextmanager
    def listen(self, channel: str) -> Iterator[Wakeup]:
        wakeup = Wakeup()
        with self.subscribe(channel, wakeup.ring):
            yield wakeup

    async def close(self) -> None:
        if self._task:
            await stop_task(self._task)

    async def _run(self) -> None:
        try:
            await self._converse(new_connection(self._settings, await self._find()))
        except* (ApiError, *FAILURES) as failures:
            _log.debug("signals interrupted", error=describe(failures.exceptions[0]))

    async def _converse(self, connection: Connection) -> None:
        try:
            async with asyncio.timeout(self._settings.redis_timeout_seconds):
                await connection.send_command("PING")
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._write(connection))
                tasks.create_task(self._read(connection))
        finally:
            await connection.disconnect(nowait=True)

    async def _write(self, connection: Connection) -> None:
        subscribed: set[bytes] = set()
        while True:
            wanted = set(self._callbacks)
            if added := wanted - subscribed:
                await connection.send_command("SUBSCRIBE", *added)
            if dropped := subscribed - wanted:
                await connection.send_command("UNSUBSCRIBE", *dropped)
            if not (added or dropped):
                await connection.send_command("PING")
            subscribed = wanted
            note_step()
            await self._changed.wait(_PING_SECONDS)

    async def _read(self, connection: Connection) -> None:
        while True:
            async with asyncio.timeout(_PING_SECONDS + self._settings.redis_timeout_seconds):
                reply = await connection.read_response()
            match reply:
                case [b"message", channel, message]:
                    self._deliver(channel, message)
                case [b"subscribe", channel, _]:
                    self._deliver(channel, None)

    def _deliver(self, channel: bytes, message: bytes | None) -> None:
        for callback in tuple(self._callbacks.get(channel, ())):
            try:
                callback(message)
            except Exception:
                _log.exception("signal handler failed")
