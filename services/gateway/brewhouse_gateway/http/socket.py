"""Serves a dispatcher's routes over one WebSocket, as socket.proto describes."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from brewhouse_gateway import metrics
from brewhouse_gateway.auth.stream_revoker import NEWER_AUTHORIZATION
from brewhouse_gateway.http.socket_frames import (
    Frame,
    last_frame,
    read_frame,
    request_bytes,
    response_frame,
)
from brewhouse_gateway.limits.sizes import LARGEST_HEAD, check_size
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
_NORMAL_CLOSURE, _POLICY_VIOLATION = 1000, 1008
_CLOSING_SECONDS = 1


class SocketApplication:
    def __init__(self, dispatcher: Dispatcher, origins: Collection[str]) -> None:
        self._dispatcher = dispatcher
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await receive()
        headers = Headers(scope=scope)
        if scope["path"] != PATH or not self._allows(headers):
            # Before the handshake is accepted, this is a 403.
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        with metrics.OPEN_SOCKETS.track_inprogress():
            await _Socket(self._dispatcher, headers, scope["client"][0], send).serve(receive)

    def _allows(self, headers: Headers) -> bool:
        """CORS does not apply to a socket. Only a browser is sure to name an origin."""
        origin = headers.get("origin", "").lower()
        if not origin or origin in self._origins or "*" in self._origins:
            return True
        with suppress(ValueError):
            return urlsplit(origin).netloc == headers.get("host", "").lower()
        return False


class _Socket:
    def __init__(self, dispatcher: Dispatcher, headers: Headers, address: str, send: Send) -> None:
        self._dispatcher = dispatcher
        self._address = address
        self._send = send
        self._authorization = headers.get("authorization", "")
        self._forwarded_for = ",".join(headers.getlist("x-forwarded-for"))
        self._calls: dict[int, _SocketCall] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._unsent_bytes = 0
        self._closure: tuple[int, str] = _NORMAL_CLOSURE, "The socket was idle."

    async def serve(self, receive: Receive) -> None:
        try:
            async with asyncio.timeout(_IDLE_SECONDS) as self._lifetime:
                while (event := await receive())["type"] == "websocket.receive":
                    data = event["text"] if event.get("bytes") is None else event["bytes"]
                    await self._take(data)
                    # `receive` does not wait while frames are queued, and others must get a turn.
                    await asyncio.sleep(0)
            return
        except ApiError as error:
            self._closure = _POLICY_VIOLATION, error.reason
        except TimeoutError:
            pass
        finally:
            self._calls.clear()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
        code, reason = self._closure
        # A slow reader may never take it, and returning closes the connection all the same.
        with suppress(OSError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._send({"type": "websocket.close", "code": code, "reason": reason})

    async def send(self, frame: bytes | str) -> None:
        """Waits while the reader is behind, and hangs up on one who is too far behind."""
        if self._unsent_bytes > _MOST_UNSENT_BYTES:
            metrics.LIMIT_REFUSALS.labels("slow_socket").inc()
            self._closure = _POLICY_VIOLATION, CommonReason.SLOW_READER.name
            self._close_in(0)
        self._unsent_bytes += len(frame)
        try:
            kind = "bytes" if isinstance(frame, bytes) else "text"
            await self._send({"type": "websocket.send", kind: frame})
        except (OSError, RuntimeError):
            # The socket has closed. `serve` is about to hear so, and then cancels every call.
            await asyncio.sleep(0)
        finally:
            self._unsent_bytes -= len(frame)

    async def _take(self, data: bytes | str) -> None:
        """An error that is raised here is about no one call, and closes the socket."""
        frame = read_frame(data)
        head = frame.head
        if head.HasField("authorization"):
            # It is read again for every later call, however small that call's frame.
            if len(head.authorization) > LARGEST_HEAD:
                raise AdmissionReason.REQUEST_TOO_LARGE.error("`authorization` is too long.")
            self._authorization = head.authorization
            for call in self._calls.values() if head.authorization else ():
                call.own_headers[NEWER_AUTHORIZATION] = head.authorization
        if head.method:
            if not head.id or head.id in self._calls:
                raise CommonReason.BAD_REQUEST.error("A new call needs an id of its own.")
            try:
                self._open(frame, len(data))
            except ApiError as error:
                await self.send(last_frame(head.id, error, is_json=frame.is_json))
        # A frame may cross the end of its call.
        elif head.id in self._calls:
            self._calls[head.id].take(frame, len(data))
            if head.cancel:
                self._calls[head.id].task.cancel()
                self._forget(self._calls[head.id])

    def _open(self, frame: Frame, size: int) -> None:
        if (route := self._dispatcher.routes.get(frame.head.method)) is None:
            raise CommonReason.UNKNOWN_METHOD.error("There is no such method.")
        held = sum([call.size for call in self._calls.values()])
        if len(self._tasks) >= _MOST_CALLS or held > _MOST_UNSERVED_BYTES:
            metrics.LIMIT_REFUSALS.labels("socket_calls").inc()
            raise AdmissionReason.RATE_LIMITED.error(
                "This socket has too many calls open. Wait for their answers.", retry_seconds=1
            )
        headers = {
            "authorization": self._authorization,
            "x-forwarded-for": self._forwarded_for,
            TRACE_HEADER: frame.head.trace_id,
        }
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
        await self.send(last)

    def _forget(self, call: "_SocketCall") -> None:
        if self._calls.get(call.id) is call:
            del self._calls[call.id]
            if not self._calls:
                self._close_in(_IDLE_SECONDS)

    def _close_in(self, seconds: float | None) -> None:
        if self._closure[0] == _POLICY_VIOLATION:
            seconds = 0
        # It is too late once the socket has begun to close.
        with suppress(RuntimeError):
            now = asyncio.get_running_loop().time()
            self._lifetime.reschedule(None if seconds is None else now + seconds)


class _SocketCall(Call):
    task: asyncio.Task[None]

    def __init__(
        self, socket: _Socket, route: Route, opening: Frame, headers: dict[str, str], address: str
    ) -> None:
        super().__init__(headers, address)
        self.own_headers = headers
        self.id = opening.head.id
        self.is_json = opening.is_json
        self.route = route
        self.size = 0
        """Of the frames that it still holds."""
        self.answer: bytes | str | None = None
        """A unary call's one frame, which waits until the call has succeeded."""
        self._socket = socket
        self._requests: asyncio.Queue[tuple[object, int]] = asyncio.Queue()
        self._ended = False

    def take(self, frame: Frame, size: int) -> None:
        if self._ended:
            return
        if frame.body is not None:
            self._requests.put_nowait((frame.body, size))
            self.size += size
        if self._requests.qsize() > _MOST_UNREAD_REQUESTS or self.size > _MOST_UNSERVED_BYTES:
            self._ended = True
            self.interrupt(
                AdmissionReason.RATE_LIMITED.error("Too many requests wait on this stream.", 1)
            )
        elif frame.head.end or not self.route.method.client_streaming:
            self._ended = True
            self._requests.put_nowait((None, 0))

    async def receive(self) -> bytes | None:
        if self._ended and self._requests.empty():
            return None
        body, size = await self._requests.get()
        if self.route.method.server_streaming:
            self.size -= size
        if not isinstance(body, bytes):
            check_size(self.route.method, size)
        return None if body is None else request_bytes(self.route.method, body)

    async def send(self, data: bytes) -> None:
        method = self.route.method
        streams = method.server_streaming
        frame = response_frame(self.id, method, data, end=not streams, is_json=self.is_json)
        if streams:
            await self._socket.send(frame)
        else:
            self.answer = frame
