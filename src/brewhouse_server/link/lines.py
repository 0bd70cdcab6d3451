"""A line is a plain TCP connection that carries a link's batches beside its gRPC stream.

A gRPC message passes through three threads at each end, which is most of what it costs a lightly
loaded server. The stream still proves who calls, and decides how long the link lasts.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from typing import cast

from brewhouse.internal.v1.link_pb2 import LineOffer
from brewhouse_server.listening import listen
from brewhouse_server.rpc.grpc_server import LARGEST_INTERNAL_MESSAGE
from brewhouse_server.settings import Address

_LENGTH_BYTES = 4
_TICKET_BYTES = 32
_DIAL_SECONDS = 0.5
_TICKET_SECONDS = 5.0


class Line(asyncio.Protocol):
    """Each message goes after its length. Set `take` to receive them."""

    def __init__(self, take: Callable[[bytes], object], largest: int) -> None:
        self.take = take
        self.largest = largest
        self.closed = asyncio.Event()
        self._received = bytearray()
        self._flushed = asyncio.Event()
        self._flushed.set()

    async def send(self, message: bytes) -> None:
        """Waits until the system has it all, so `close` loses none. A closed line drops it."""
        self.send_now(message)
        if not self._flushed.is_set():
            await self._flushed.wait()

    def send_now(self, message: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(len(message).to_bytes(_LENGTH_BYTES) + message)

    def close(self) -> None:
        # What a frozen reader has not taken must not keep the connection open.
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast("asyncio.Transport", transport)
        self._transport.set_write_buffer_limits(high=0)

    def connection_lost(self, _error: Exception | None) -> None:
        self._flushed.set()
        self.closed.set()

    def pause_writing(self) -> None:
        self._flushed.clear()

    def resume_writing(self) -> None:
        self._flushed.set()

    def data_received(self, data: bytes) -> None:
        received = self._received
        received += data
        while len(received) >= _LENGTH_BYTES and not self._transport.is_closing():
            end = _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])
            if end > _LENGTH_BYTES + self.largest:
                self.close()
            if end > len(received) or self._transport.is_closing():
                return
            message = bytes(received[_LENGTH_BYTES:end])
            del received[:end]
            self.take(message)


async def dial(host: str, offer: LineOffer) -> Line:
    """Raises OSError unless the server that made the offer answers."""
    loop, answered = asyncio.get_running_loop(), asyncio.Event()
    line = Line(lambda _: answered.set(), largest=0)
    async with asyncio.timeout(_DIAL_SECONDS):
        await loop.create_connection(lambda: line, host, offer.port)
        try:
            line.send_now(offer.ticket)
            await answered.wait()
        except BaseException:
            line.close()
            raise
    line.largest = LARGEST_INTERNAL_MESSAGE
    return line


class Switchboard:
    """Takes a line only from a caller who has a ticket. Each is good once."""

    def __init__(self, port: int) -> None:
        self.port = port
        self._expected: dict[bytes, Callable[[Line], object]] = {}

    @classmethod
    @asynccontextmanager
    async def listening(cls, address: Address) -> AsyncIterator["Switchboard"]:
        listener = listen(address)
        board = cls(listener.getsockname()[1])
        server = await asyncio.get_running_loop().create_server(board._answer, sock=listener)
        with closing(server):
            yield board

    @contextmanager
    def offer(self, on_line: Callable[[Line], object]) -> Iterator[LineOffer]:
        ticket = secrets.token_bytes(_TICKET_BYTES)
        self._expected[ticket] = on_line
        try:
            yield LineOffer(port=self.port, ticket=ticket)
        finally:
            self._expected.pop(ticket, None)

    def _answer(self) -> Line:
        def check(ticket: bytes) -> None:
            if (on_line := self._expected.pop(ticket, None)) is None:
                line.close()
                return
            hanging_up.cancel()
            line.largest = LARGEST_INTERNAL_MESSAGE
            on_line(line)
            line.send_now(b"")

        line = Line(check, largest=_TICKET_BYTES)
        hanging_up = asyncio.get_running_loop().call_later(_TICKET_SECONDS, line.close)
        return line
