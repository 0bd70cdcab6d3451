"""Accepts the HTTP port's connections, and bounds their number and each request's arrival."""

import asyncio
import logging
import socket
from contextlib import suppress
from itertools import chain
from typing import Any, Self

from aiohttp import web
from aiohttp.http import HttpProcessingError

from brewhouse_gateway import metrics
from brewhouse_gateway.http.application import Application
from brewhouse_gateway.http.connection import Connection
from brewhouse_gateway.http.tls import http_context
from brewhouse_gateway.limits.sizes import LARGEST_HEAD, LARGEST_REQUEST, MOST_HEADERS
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.listening import listen
from brewhouse_server.open_files import connections_per_port
from brewhouse_server.settings import Address
from brewhouse_server.tasks import stop_task

# Longer than a load balancer's usual minute, or it would send requests down closing connections.
_IDLE_SECONDS = 75
_UNANSWERED_MS = 30_000
_SECONDS_AFTER_FAILED_ACCEPT = 0.1
# Room for the largest request in an envelope, in base64.
_LARGEST_BODY = (LARGEST_REQUEST + LARGEST_HEAD) * 4 // 3
_UNREADABLE = (HttpProcessingError, web.RequestPayloadError)

# A malformed request is its sender's fault, and what aiohttp says of it may quote a token.
_log = logging.getLogger(__name__)
_log.addFilter(lambda line: not (line.exc_info and isinstance(line.exc_info[1], _UNREADABLE)))
logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)


class HttpServer:
    def __init__(self, application: Application, settings: GatewaySettings) -> None:
        self._application = application
        self._settings = settings
        self._tls = http_context(settings)
        self._connections: set[Connection] = set()
        self._stopping = False
        self._http = web.Server(
            self._serve,
            handler_cancellation=True,
            keepalive_timeout=_IDLE_SECONDS,
            max_line_size=LARGEST_HEAD,
            max_field_size=LARGEST_HEAD,
            max_headers=MOST_HEADERS,
            auto_decompress=False,
            access_log=None,
            logger=_log,
        )

    async def __aenter__(self) -> Self:
        self._listener = _listen(Address(self._settings.host, self._settings.http_port))
        self.serving = asyncio.create_task(self._accept())
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def stop(self) -> None:
        """Lets the calls that are under way finish."""
        self._stopping = True
        await stop_task(self.serving)
        self._listener.close()
        self._application.close_sockets()
        for connection in self._connections:
            if not connection.busy:
                connection.transport.close()
        if open_now := [connection.lost for connection in self._connections]:
            await asyncio.wait(open_now, timeout=self._settings.drain_seconds)
        for connection in self._connections:
            connection.transport.abort()

    async def _accept(self) -> None:
        """Connections that are still in their TLS handshake count too."""
        loop, most = asyncio.get_running_loop(), connections_per_port()
        opening: set[asyncio.Task[None]] = set()
        async with asyncio.TaskGroup() as tasks:
            while True:
                try:
                    accepted, _ = await loop.sock_accept(self._listener)
                except OSError:
                    await asyncio.sleep(_SECONDS_AFTER_FAILED_ACCEPT)
                    continue
                if len(self._connections) + len(opening) >= most:
                    metrics.REFUSED_CONNECTIONS.inc()
                    accepted.close()
                    continue
                opening.add(task := tasks.create_task(self._open(accepted)))
                task.add_done_callback(opening.discard)

    async def _open(self, accepted: socket.socket) -> None:
        connection = Connection(self._http())
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: connection, accepted, ssl=self._tls
            )
            self._connections.add(connection)
            connection.lost.add_done_callback(lambda _: self._connections.discard(connection))

    async def _serve(self, request: web.BaseRequest) -> web.StreamResponse:
        if (transport := request.transport) is None or transport.is_closing():
            raise asyncio.CancelledError
        connection: Any = transport.get_protocol()
        if sum(map(len, chain(*request.raw_headers)), len(request.raw_path)) > LARGEST_HEAD:
            return _bad_request("The request's headers are too large.")
        connection.begin_request(request.content)
        try:
            if request.headers.get("expect", "").lower() == "100-continue":
                transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            body = await _read_body(request)
            connection.deadline = None
            response = await self._application.answer(request, body)
        except _UNREADABLE:
            return _bad_request("The request's body can't be read.")
        finally:
            connection.busy = False
        if self._stopping:
            response.force_close()
        return response


async def _read_body(request: web.BaseRequest) -> bytes | None:
    """None if it is too large."""
    body, content = bytearray(), request.content
    while not content.at_eof():
        body += await content.readany()
        if len(body) > _LARGEST_BODY:
            return None
    return bytes(body)


def _bad_request(problem: str) -> web.Response:
    response = web.Response(status=400, text=problem)
    response.force_close()
    return response


def _listen(address: Address) -> socket.socket:
    listener = listen(address)
    # A phone that loses its network never hangs up, and its streams would count against it for a
    # quarter of an hour. With this, the first heartbeat that goes unanswered ends them.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNANSWERED_MS)
    return listener
