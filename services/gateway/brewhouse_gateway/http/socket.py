"""Serves a dispatcher's routes over one WebSocket, as socket.proto describes."""

import asyncio
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import cast
from urllib.parse import urlsplit

from aiohttp import WSCloseCode, WSMsgType, web

from brewhouse_gateway import metrics
from brewhouse_gateway.auth.stream_revoker import NEWER_AUTHORIZATION
from brewhouse_gateway.http.connection import Connection
from brewhouse_gateway.http.http_call import call_headers
from brewhouse_gateway.http.json_requests import from_document
from brewhouse_gateway.http.socket_frames import (
    Frame,
    last_frame,
    read_frame,
    response_frame,
)
from brewhouse_gateway.limits.sizes import LARGEST_HEAD, LARGEST_REQUEST, check_size
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.telemetry.logging import TRACE_HEADER

PATH = "/socket"

_MOST_CALLS = 500
_MOST_UNREAD_REQUESTS = 64
_MOST_UNSENT_BYTES = 4 << 20
_MOST_UNSERVED_BYTES = 4 << 20
_IDLE_SECONDS = 75
_PING_SECONDS = 20
_FREE_FRAMES_BETWEEN_PINGS = 50
_CLOSING_SECONDS = 1

ChargeAddress = Callable[[str, str], Awaitable[None]]
"""Counts a call against a peer, given its `x-forwarded-for`, or raises ApiError."""


class Sockets:
    def __init__(
        self, dispatcher: Dispatcher, origins: Collection[str], charge: ChargeAddress
    ) -> None:
        self._dispatcher = dispatcher
        self._origins = origins
        self._charge = charge
        self._open: set[_Socket] = set()

    async def serve(self, request: web.BaseRequest, headers: dict[str, str]) -> web.StreamResponse:
        if request.path != PATH or not self._allows(request):
            return web.Response(status=403, headers=headers)
        line = web.WebSocketResponse(
            timeout=_CLOSING_SECONDS,
            autoping=False,
            # A move's frames are small, and each socket would keep a compressor.
            compress=False,
            max_msg_size=LARGEST_REQUEST + LARGEST_HEAD,
            writer_limit=sys.maxsize,
        )
        line.headers.update(headers)
        socket = _Socket(self._dispatcher, self._charge, request, line)
        try:
            await line.prepare(request)
        # aiohttp fails to word its refusal of a header that is not UTF-8.
        except (web.HTTPBadRequest, UnicodeError):
            return web.Response(status=400, text="That is no WebSocket handshake.", headers=headers)
        self._open.add(socket)
        try:
            with metrics.OPEN_SOCKETS.track_inprogress():
                await socket.serve()
        finally:
            self._open.remove(socket)
        return line

    def close(self) -> None:
        for socket in self._open:
            socket.close(WSCloseCode.SERVICE_RESTART, CommonReason.SHUTTING_DOWN.name)

    def _allows(self, request: web.BaseRequest) -> bool:
        """CORS does not apply to a socket. Only a browser is sure to name an origin."""
        origin = request.headers.get("origin", "").lower()
        if not origin or origin in self._origins or "*" in self._origins:
            return True
        with suppress(ValueError):
            return urlsplit(origin).netloc == request.headers.get("host", "").lower()
        return False


class _Socket:
    def __init__(
        self,
        dispatcher: Dispatcher,
        charge: ChargeAddress,
        request: web.BaseRequest,
        line: web.WebSocketResponse,
    ) -> None:
        assert request.transport
        self._dispatcher = dispatcher
        self._charge = charge
        self._line = line
        self._transport = request.transport
        self._connection = cast("Connection", request.transport.get_protocol())
        self._writable = self._connection.writable
        self._address = request.remote or ""
        self._headers = call_headers(request)
        self._calls: dict[int, _SocketCall] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._free_frames = _FREE_FRAMES_BETWEEN_PINGS
        self._awaits_pong = False
        self._closure: tuple[int, str] | None = None

    async def serve(self) -> None:
        self._connection.is_socket = True
        pinging = asyncio.create_task(self._ping())
        try:
            async with asyncio.timeout(_IDLE_SECONDS) as self._lifetime:
                await self._read()
        except ApiError as error:
            self._closure = WSCloseCode.POLICY_VIOLATION, error.reason
        except TimeoutError:
            pass
        finally:
            self._calls.clear()
            for task in (tasks := [pinging, *self._tasks]):
                task.cancel()
            await asyncio.wait(tasks)
        code, reason = self._closure or (WSCloseCode.OK, "The socket was idle.")
        # A slow reader may never take it.
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._line.close(code=code, message=reason.encode())
        if not self._writable.is_set():
            self._transport.abort()

    def close(self, code: int, reason: str) -> None:
        self._close_in(0)
        self._closure = self._closure or (code, reason)

    async def send(self, frame: bytes, kind: WSMsgType) -> None:
        """Waits while the reader is behind, and hangs up on one who is too far behind."""
        try:
            await self._line.send_frame(frame, kind)
        except ConnectionError:
            # The socket has closed. `serve` is about to hear so, and then cancels every call.
            await asyncio.sleep(0)
            return
        if not self._writable.is_set():
            if not self._closure and self._transport.get_write_buffer_size() > _MOST_UNSENT_BYTES:
                metrics.LIMIT_REFUSALS.labels("slow_socket").inc()
                self.close(WSCloseCode.POLICY_VIOLATION, CommonReason.SLOW_READER.name)
            await self._writable.wait()

    async def _read(self) -> None:
        while True:
            kind, data, _ = await self._line.receive()
            if kind is WSMsgType.BINARY or kind is WSMsgType.TEXT:
                await self._take(data)
                continue
            if kind is WSMsgType.PING:
                await self.send(data, WSMsgType.PONG)
            elif kind is WSMsgType.PONG:
                self._awaits_pong = False
            else:
                return
            await self._count_stray_frame()

    async def _ping(self) -> None:
        await asyncio.sleep(_PING_SECONDS)
        while not self._awaits_pong:
            self._awaits_pong, self._free_frames = True, _FREE_FRAMES_BETWEEN_PINGS
            with suppress(TimeoutError):
                async with asyncio.timeout(_PING_SECONDS):
                    await self.send(b"", WSMsgType.PING)
                    await asyncio.Event().wait()
        self.close(WSCloseCode.INTERNAL_ERROR, "A ping went unanswered.")

    async def _take(self, data: bytes | str) -> None:
        """An error that is raised here is about no one call, and closes the socket.

        Reading does not wait while frames are queued, so this gives other work its turns.
        """
        frame = read_frame(data)
        head = frame.head
        if head.HasField("authorization"):
            self._authorize(head.authorization)
        call = self._calls.get(head.id)
        if head.method:
            if call or not head.id:
                raise CommonReason.BAD_REQUEST.error("A new call needs an id of its own.")
            try:
                self._open(frame, len(data))
            except ApiError as error:
                await self.send(last_frame(head.id, error, is_json=frame.is_json), _kind(frame))
                await self._count_stray_frame()
            else:
                await asyncio.sleep(0)
        elif call and head.cancel:
            call.task.cancel()
            self._forget(call)
            await self._count_stray_frame()
        # A frame may cross the end of its call.
        elif not call or not call.take(frame, len(data)):
            await self._count_stray_frame()
        elif call.behind:
            await asyncio.sleep(0)

    def _authorize(self, authorization: str) -> None:
        # It is read again for every later call, however small that call's frame.
        if len(authorization) > LARGEST_HEAD:
            raise AdmissionReason.REQUEST_TOO_LARGE.error("`authorization` is too long.")
        self._headers["authorization"] = authorization
        for call in self._calls.values() if authorization else ():
            call.own_headers[NEWER_AUTHORIZATION] = authorization

    async def _count_stray_frame(self) -> None:
        """For a frame with no request for a call, which admission therefore never counts.

        A few are free, so that a neighbour who uses up the address's limit closes no one's socket.
        """
        if self._free_frames:
            self._free_frames -= 1
        else:
            await self._charge(self._address, self._headers["x-forwarded-for"])
        await asyncio.sleep(0)

    def _open(self, frame: Frame, size: int) -> None:
        if (route := self._dispatcher.routes.get(frame.head.method)) is None:
            raise CommonReason.UNKNOWN_METHOD.error("There is no such method.")
        held = sum([call.size for call in self._calls.values()])
        if len(self._tasks) >= _MOST_CALLS or held > _MOST_UNSERVED_BYTES:
            metrics.LIMIT_REFUSALS.labels("socket_calls").inc()
            raise AdmissionReason.RATE_LIMITED.error(
                "This socket has too many calls open. Wait for their answers.", retry_seconds=1
            )
        headers = self._headers | {TRACE_HEADER: frame.head.trace_id}
        call = _SocketCall(self, route, frame, headers, self._address)
        call.take(frame._replace(body=b"") if frame.body is None else frame, size)
        call.task = asyncio.create_task(self._run(call))
        self._tasks.add(call.task)
        call.task.add_done_callback(self._tasks.discard)
        self._calls[call.id] = call
        self._close_in(None)

    async def _run(self, call: "_SocketCall") -> None:
        try:
            await self._dispatcher.run(call.route, call)
            last = call.answer or last_frame(call.id, None, is_json=call.is_json)
        except ApiError as error:
            last = last_frame(call.id, error, is_json=call.is_json)
        finally:
            self._forget(call)
        await self.send(last, call.kind)

    def _forget(self, call: "_SocketCall") -> None:
        if self._calls.get(call.id) is call:
            del self._calls[call.id]
            if not self._calls:
                self._close_in(_IDLE_SECONDS)

    def _close_in(self, seconds: float | None) -> None:
        if self._closure:
            return
        # It is too late once the socket has begun to close.
        with suppress(RuntimeError):
            now = asyncio.get_running_loop().time()
            self._lifetime.reschedule(None if seconds is None else now + seconds)


def _kind(frame: Frame) -> WSMsgType:
    return WSMsgType.TEXT if frame.is_json else WSMsgType.BINARY


class _SocketCall(Call):
    task: asyncio.Task[None]

    def __init__(
        self, socket: _Socket, route: Route, opening: Frame, headers: dict[str, str], address: str
    ) -> None:
        super().__init__(headers, address)
        self.own_headers = headers
        self.id = opening.head.id
        self.is_json = opening.is_json
        self.kind = _kind(opening)
        self.route = route
        self.size = 0
        """Of the frames that it still holds."""
        self.answer = b""
        """A unary call's one frame, which waits until the call has succeeded."""
        self._socket = socket
        self._requests: deque[tuple[object, int]] = deque()
        self._arrival: asyncio.Future[None] | None = None
        self._ended = False

    @property
    def behind(self) -> bool:
        return len(self._requests) > 1

    def take(self, frame: Frame, size: int) -> bool:
        """Whether the frame has given the call a request."""
        if self._ended:
            return False
        if frame.body is not None:
            self._requests.append((frame.body, size))
            self.size += size
        if len(self._requests) > _MOST_UNREAD_REQUESTS or self.size > _MOST_UNSERVED_BYTES:
            self._ended = True
            self.interrupt(
                AdmissionReason.RATE_LIMITED.error("Too many requests wait on this stream.", 1)
            )
        elif frame.head.end or not self.route.method.client_streaming:
            self._ended = True
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)
        return frame.body is not None

    async def receive(self) -> bytes | None:
        while not self._requests:
            if self._ended:
                return None
            self._arrival = self.task.get_loop().create_future()
            await self._arrival
        body, size = self._requests.popleft()
        method = self.route.method
        if method.server_streaming:
            self.size -= size
        if isinstance(body, bytes):
            return body
        check_size(method, size)
        return from_document(method.request_type, body)

    async def send(self, data: bytes) -> None:
        method = self.route.method
        streams = method.server_streaming
        frame = response_frame(self.id, method, data, end=not streams, is_json=self.is_json)
        if streams:
            await self._socket.send(frame, self.kind)
        else:
            self.answer = frame
