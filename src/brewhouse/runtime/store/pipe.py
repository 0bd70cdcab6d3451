"""Sends a batch of packed commands, and gathers its replies as they arrive.

redis-py opens the connection and names the errors. Its own reading goes through several
coroutines for each reply, which costs more than Redis spends on the command.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import hiredis
from redis import exceptions
from redis.asyncio.connection import Connection, DefaultParser

_INCOMPLETE = object()


async def connect(connection: Connection) -> asyncio.WriteTransport:
    """Opens a connection afresh, and gives its transport for a Pipe to take over."""
    await connection.disconnect(nowait=True)
    await connection.connect()  # type: ignore[no-untyped-call]
    assert connection._writer is not None
    return connection._writer.transport


class Pipe(asyncio.Protocol):
    """Any failure closes it, since a late reply could reach the wrong batch.

    A command that Redis refuses has its ResponseError among the replies.
    """

    def __init__(
        self,
        transport: asyncio.WriteTransport,
        seconds: float,
        on_replies: Callable[[list[Any]], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._transport = transport
        self._seconds = seconds
        self._on_replies = on_replies
        self._on_failure = on_failure
        self._reader = hiredis.Reader(
            protocolError=exceptions.InvalidResponse,
            replyError=DefaultParser.parse_error,
            notEnoughData=_INCOMPLETE,
        )
        self._replies: list[Any] = []
        self._expected = 0
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False
        transport.set_protocol(self)

    def send(self, commands: bytes, count: int) -> None:
        """One batch at a time. Exactly one of the two callbacks follows."""
        if self._transport.is_closing():
            self.connection_lost(None)
            return
        self._expected, self._due = count, time.monotonic() + self._seconds
        self._transport.write(commands)
        if self._timer is None:
            self._watch()

    def close(self) -> None:
        self._closed = True
        self._transport.abort()
        if self._timer:
            self._timer.cancel()

    def data_received(self, data: bytes) -> None:
        replies, take = self._replies, self._reader.gets
        self._reader.feed(data)
        try:
            while (reply := take()) is not _INCOMPLETE:
                # A server that is loading, or wants a password, says so in place of a reply.
                if isinstance(reply, exceptions.ConnectionError):
                    raise reply
                replies.append(reply)
            if len(replies) > self._expected:
                raise exceptions.InvalidResponse("Redis sent a reply that nobody asked for.")
        except exceptions.RedisError as error:
            self._fail(error)
            return
        if replies and len(replies) == self._expected and not self._closed:
            self._replies, self._expected = [], 0
            self._on_replies(replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(exceptions.ConnectionError(str(exc or "Connection closed by server.")))

    def _watch(self) -> None:
        """One timer serves many batches, since setting it costs as much as sending one."""
        self._timer = None
        if not self._expected:
            return
        if (seconds := self._due - time.monotonic()) <= 0:
            self._fail(TimeoutError())
            return
        self._timer = asyncio.get_running_loop().call_later(seconds, self._watch)

    def _fail(self, error: Exception) -> None:
        if not self._closed:
            self.close()
            self._on_failure(error)
