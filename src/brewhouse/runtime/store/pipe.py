"""Sends a batch of packed commands, and gathers its replies as they arrive.

redis-py opens the connection and names the errors. Its own reading goes through several
coroutines for each reply, which costs more than Redis spends on the command.
"""

import asyncio
from typing import Any, Self

import hiredis
from redis import exceptions
from redis.asyncio.connection import Connection, DefaultParser

_INCOMPLETE = object()


class Pipe(asyncio.Protocol):
    """After any failure it is of no further use, since a late reply could reach the wrong batch."""

    def __init__(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(
            protocolError=exceptions.InvalidResponse,
            replyError=DefaultParser.parse_error,
            notEnoughData=_INCOMPLETE,
        )
        self._replies: list[Any] = []
        self._expected = 0
        self._batch: asyncio.Future[list[Any]] | None = None
        self._failure: Exception | None = None
        transport.set_protocol(self)

    @classmethod
    async def over(cls, connection: Connection) -> Self:
        """Takes over a connection, which is still closed with its own `disconnect`."""
        await connection.connect()  # type: ignore[no-untyped-call]
        assert connection._writer is not None
        return cls(connection._writer.transport)

    async def exchange(self, commands: bytes, count: int, seconds: float) -> list[Any]:
        """A command that Redis refuses has its ResponseError among the replies."""
        if self._transport.is_closing():
            self.connection_lost(None)
        if self._failure:
            raise self._failure
        self._transport.write(commands)
        self._replies, self._expected, self._batch = [], count, self._loop.create_future()
        timer = self._loop.call_later(seconds, self._time_out)
        try:
            return await self._batch
        finally:
            timer.cancel()

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not _INCOMPLETE:
                # A server that is loading, or wants a password, says so in place of a reply.
                if isinstance(reply, exceptions.ConnectionError):
                    raise reply
                self._replies.append(reply)
                if len(self._replies) > self._expected:
                    raise exceptions.InvalidResponse("Redis sent a reply that nobody asked for.")
        except exceptions.RedisError as error:
            self._fail(error)
        if len(self._replies) == self._expected and self._batch and not self._batch.done():
            self._batch.set_result(self._replies)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(exceptions.ConnectionError(str(exc or "Connection closed by server.")))

    def _time_out(self) -> None:
        self._fail(TimeoutError())

    def _fail(self, error: Exception) -> None:
        self._failure = self._failure or error
        if self._batch and not self._batch.done():
            self._batch.set_exception(error)
