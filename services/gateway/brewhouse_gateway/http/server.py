"""Runs uvicorn inside the gateway's own event loop.

The two subclasses use parts of uvicorn that it does not document, so pyproject.toml caps its
version. It has no setting that bounds how long a request may take to arrive, nor how many
connections may be open.
"""

import asyncio
import math
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from brewhouse_gateway import metrics
from brewhouse_gateway.http.application import Application
from brewhouse_gateway.limits.sizes import LARGEST_HEAD, LARGEST_REQUEST
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.open_files import connections_per_port
from brewhouse_server.settings import Address, ListenError

# Longer than a load balancer's usual minute, or it would send requests down closing connections.
_IDLE_SECONDS = 75
_REQUEST_SECONDS = 60
_UNANSWERED_MS = 30_000
_SLICE = 4096
_BACKLOG = 2048
_SECONDS_AFTER_FAILED_ACCEPT = 0.1


class _BoundedProtocol(HttpToolsProtocol):
    """On its own, uvicorn takes headers of any size, and waits for a request for ever."""

    _head_bytes = 0
    """Read since the last piece of a body, so trailers count too."""
    _request_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._start_waiting()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._start_waiting()
        # In slices, so that a body that arrives with its headers is not counted among them.
        for start in range(0, len(data), _SLICE):
            piece = data[start : start + _SLICE]
            if self._head_bytes >= LARGEST_HEAD:
                self.send_400_response("The request's headers are too large.")
            self._head_bytes += len(piece)
            if self.transport.is_closing():
                return
            super().data_received(piece)

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self._stop_waiting()
        super().on_message_complete()

    def _start_waiting(self) -> None:
        if self._request_timer is None:
            self._request_timer = self.loop.call_later(_REQUEST_SECONDS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._request_timer is not None:
            self._request_timer.cancel()
            self._request_timer = None


class _Server(uvicorn.Server):
    """Accepts connections itself, so that those still in their TLS handshake are counted too."""

    async def serve_on(self, listener: socket.socket) -> None:
        self._listener = listener
        self._opening: set[asyncio.Task[None]] = set()
        await self.serve(sockets=[])

    async def main_loop(self) -> None:
        with self._listener:
            async with asyncio.TaskGroup() as tasks:
                accepting = tasks.create_task(self._accept(tasks))
                await super().main_loop()
                for task in (accepting, *self._opening):
                    task.cancel()

    async def _accept(self, tasks: asyncio.TaskGroup) -> None:
        loop, most = asyncio.get_running_loop(), connections_per_port()
        while True:
            try:
                connection, _ = await loop.sock_accept(self._listener)
            except OSError:
                await asyncio.sleep(_SECONDS_AFTER_FAILED_ACCEPT)
                continue
            if len(self.server_state.connections) + len(self._opening) >= most:
                metrics.REFUSED_CONNECTIONS.inc()
                connection.close()
                continue
            self._opening.add(task := tasks.create_task(self._open(connection)))
            task.add_done_callback(self._opening.discard)

    async def _open(self, connection: socket.socket) -> None:
        protocol = _BoundedProtocol(self.config, self.server_state, app_state={})
        with suppress(OSError):
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: protocol, connection, ssl=self.config.ssl
            )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The process has its own handlers."""
        yield


class HttpServer:
    def __init__(self, application: Application, settings: GatewaySettings) -> None:
        self._address = Address(settings.host, settings.http_port)
        self._server = _Server(
            uvicorn.Config(
                application,
                interface="asgi3",
                ws="websockets-sansio",
                ws_max_size=LARGEST_REQUEST + LARGEST_HEAD,
                # A move's frames are small, and each socket would keep a compressor.
                ws_per_message_deflate=False,
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=_IDLE_SECONDS,
                timeout_graceful_shutdown=math.ceil(settings.drain_seconds),
                ssl_certfile=settings.tls_cert_file,
                ssl_keyfile=settings.tls_key_file,
            )
        )

    async def __aenter__(self) -> Self:
        self.serving = asyncio.create_task(self._server.serve_on(_listen(self._address)))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def stop(self) -> None:
        """Lets the calls that are under way finish."""
        self._server.should_exit = True
        await self.serving


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server(
            address, family=family, backlog=_BACKLOG, dualstack_ipv6=address.host == "::"
        )
    except OSError:
        raise ListenError(address) from None
    # A phone that loses its network never hangs up, and its streams would count against it for a
    # quarter of an hour. With this, the first heartbeat that goes unanswered ends them.
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNANSWERED_MS)
    listener.setblocking(False)
    return listener
