"""Sends each HTTP request to the API, the socket, the feed, `/readyz` or the web client."""

import re
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any

from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from brewhouse_gateway.http import changes, grpc_web_text
from brewhouse_gateway.http.connect import ConnectApplication
from brewhouse_gateway.http.errors import REASON_HEADER, as_response
from brewhouse_gateway.http.socket import SocketApplication
from brewhouse_gateway.http.static_files import WEB_FOLDER, text_response, web_files
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.grpc_server import STATUS_TRAILER
from brewhouse_server.telemetry.logging import TRACE_HEADER

Problems = Callable[[], Awaitable[list[str]]]

_GRPC_WEB = r"application/grpc-web(-text)?(\+proto|\+json)?"
_UNARY_TYPES = re.compile(rf"{_GRPC_WEB}|(?i:application/(json|proto)\s*(;.*)?)")
_STREAM_TYPES = re.compile(rf"{_GRPC_WEB}|(?i:application/connect\+(json|proto)\s*(;.*)?)")
_NATIVE_GRPC = re.compile(r"application/grpc(\+.*)?")
_EXPOSED_HEADERS = (
    REASON_HEADER,
    TRACE_HEADER,
    STATUS_TRAILER,
    "retry-after",
    "connect-content-encoding",
    "grpc-encoding",
    "grpc-status",
    "grpc-message",
)


class Application:
    def __init__(
        self, dispatcher: Dispatcher, problems: Problems, origins: Collection[str]
    ) -> None:
        self._routes = dispatcher.routes
        self._connect: Any = ConnectApplication(dispatcher)
        self._socket = SocketApplication(dispatcher, origins)
        self._changes = partial(changes.serve_changes, dispatcher)
        self._files = web_files(WEB_FOLDER)
        self._problems = problems
        self._serve: ASGIApp = self._route
        if origins:
            # No call uses cookies, so credentials are not allowed.
            self._serve = CORSMiddleware(
                self._route,
                allow_origins=origins,
                allow_methods=("GET", "POST"),
                allow_headers=("*",),
                expose_headers=_EXPOSED_HEADERS,
                max_age=7200,
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_unsniffable(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"x-content-type-options", b"nosniff")]
            await send(message)

        if scope["type"] == "websocket":
            await self._socket(scope, receive, send)
        else:
            await self._serve(scope, receive, send_unsniffable)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        verb, path = scope["method"], scope["path"]
        answer: ASGIApp = self._files
        if verb == "OPTIONS":
            answer = Response(status_code=204)
        elif path in self._routes:
            answer = self._call
        elif verb not in ("GET", "HEAD"):
            answer = as_response(CommonReason.UNKNOWN_METHOD.error("There is no such method."), 404)
        elif path == changes.PATH and verb == "GET":
            answer = self._changes
        elif path == "/readyz":
            found = await self._problems()
            answer = text_response(503 if found else 200, "\n".join(found or ["ready"]))
        await answer(scope, receive, send)

    async def _call(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = _joined_headers(scope)
        content_type = headers.get("content-type", "")
        if error := self._wrong_type(scope, content_type):
            await as_response(error, 415)(scope, receive, send)
            return
        if content_type.startswith(grpc_web_text.TEXT_TYPE):
            codec = content_type.removeprefix(grpc_web_text.TEXT_TYPE)
            headers["content-type"] = grpc_web_text.BINARY_TYPE + codec
            receive, send = grpc_web_text.decoding(receive), grpc_web_text.encoding(send)
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self._connect({**scope, "headers": encoded}, receive, send)

    def _wrong_type(self, scope: Scope, content_type: str) -> ApiError | None:
        if _NATIVE_GRPC.fullmatch(content_type):
            return AdmissionReason.NEEDS_NATIVE_GRPC.error(
                "This port takes JSON and gRPC-Web. Native gRPC has a port of its own."
            )
        streams = self._routes[scope["path"]].method.server_streaming
        accepted = _STREAM_TYPES if streams else _UNARY_TYPES
        if scope["method"] != "POST" or accepted.fullmatch(content_type):
            return None
        wanted = "application/connect+json" if streams else "application/json"
        return CommonReason.BAD_REQUEST.error(
            f"Send `content-type: {wanted}`, or its protobuf or gRPC-Web kind."
        )


def _joined_headers(scope: Scope) -> dict[str, str]:
    """connectrpc fails on a header that is not UTF-8, and keeps just one of those repeated."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    return headers
