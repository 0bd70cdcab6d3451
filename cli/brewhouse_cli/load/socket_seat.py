"""A guest who plays in protobuf over the WebSocket, and makes every other call on it too."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from itertools import count

import aiohttp

from brewhouse.client import CallError
from brewhouse.client.errors import code_numbered, no_answer
from brewhouse.client.transport import MAX_MESSAGE_BYTES, SILENCE_SECONDS
from brewhouse.v1.socket_pb2 import SocketRequest, SocketResponse
from brewhouse_cli.load.proto_seat import PlayingSeat
from brewhouse_cli.load.seat import CALL_SECONDS, GAME_SERVICE, Target


class _Socket:
    """Carries a seat's calls. It is read all the time, since the server's pings need answers."""

    def __init__(self, server: str) -> None:
        self._server = server
        self._session: aiohttp.ClientSession | None = None
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._reading: asyncio.Task[None] | None = None
        self._ids = count(1)
        self._authorization = ""
        self._unread: dict[int, asyncio.Queue[SocketResponse | None]] = {}
        """By open call. None comes when the socket has closed."""
        self._abandoned: list[int] = []

    async def unary(self, path: str, request: bytes, token: str) -> bytes:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                call_id = await self.open(path, request, token)
                try:
                    return await self.read(call_id)
                finally:
                    self.abandon(call_id)
        except TimeoutError as error:
            raise no_answer(self._server, error) from None

    def stream(self, path: str, request: bytes, token: str) -> AsyncGenerator[bytes, None]:
        raise NotImplementedError("A seat opens its stream with `open`.")

    async def open(self, path: str, request: bytes, token: str) -> int:
        if self._socket is None or self._socket.closed:
            await self._connect()
        while self._abandoned:
            await self.write(SocketRequest(id=self._abandoned.pop(), cancel=True))
        opening = SocketRequest(id=next(self._ids), method=path, message=request)
        if (authorization := token and f"Bearer {token}") != self._authorization:
            opening.authorization = self._authorization = authorization
        self._unread[opening.id] = asyncio.Queue()
        await self.write(opening)
        return opening.id

    async def write(self, frame: SocketRequest) -> None:
        assert self._socket
        try:
            await self._socket.send_bytes(frame.SerializeToString())
        except OSError as error:
            await self._socket.close()
            raise no_answer(self._server, error) from None

    async def read(self, call_id: int) -> bytes:
        if call_id not in self._unread:
            raise no_answer(self._server, "a stream ended before its game")
        if (frame := await self._unread[call_id].get()) is None:
            self._unread.pop(call_id, None)
            raise no_answer(self._server, "the socket has closed")
        if frame.end:
            self._unread.pop(call_id, None)
        if frame.HasField("error"):
            error = frame.error
            code, delay = code_numbered(error.code), error.retry_after_ms / 1000 or None
            raise CallError(code, error.message, error.reason, retry_after_seconds=delay)
        return frame.message if frame.HasField("message") else await self.read(call_id)

    def abandon(self, call_id: int) -> None:
        """The server is told when the next call opens."""
        if self._unread.pop(call_id, None) is not None:
            self._abandoned.append(call_id)

    async def close(self) -> None:
        if self._session:
            await self._session.close()
        if self._reading:
            await self._reading

    async def _connect(self) -> None:
        await self.close()
        self._authorization, self._unread, self._abandoned = "", {}, []
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(CALL_SECONDS))
        try:
            self._socket = await self._session.ws_connect(
                f"{self._server}/socket", max_msg_size=MAX_MESSAGE_BYTES
            )
        except (aiohttp.ClientError, OSError) as error:
            raise no_answer(self._server, error) from None
        self._reading = asyncio.create_task(self._take_frames(self._socket))

    async def _take_frames(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        with suppress(aiohttp.WSMessageTypeError, TimeoutError):
            while True:
                data = await socket.receive_bytes(timeout=SILENCE_SECONDS)
                frame = SocketResponse.FromString(data)
                if frame.id in self._unread:
                    self._unread[frame.id].put_nowait(frame)
        for unread in self._unread.values():
            unread.put_nowait(None)
        await socket.close()


class SocketSeat(PlayingSeat):
    def __init__(self, target: Target) -> None:
        self._socket = _Socket(target.server)
        super().__init__(self._socket)
        self._stream_id = 0

    async def _play(self, first_request: bytes) -> None:
        self._stream_id = await self._socket.open(GAME_SERVICE + "Play", first_request, self._token)

    async def _write(self, request: bytes) -> None:
        await self._socket.write(SocketRequest(id=self._stream_id, message=request))

    async def _next_message(self) -> bytes:
        return await self._socket.read(self._stream_id)

    def _hang_up(self) -> None:
        self._socket.abandon(self._stream_id)
