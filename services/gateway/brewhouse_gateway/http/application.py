"""Sends each HTTP request to the API, to the readiness check or to the browser client's files."""

import json
import re
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from brewhouse_gateway.http import grpc_web_text
from brewhouse_gateway.http.asgi import (
    Receive,
    Scope,
    Send,
    encoded,
    request_headers,
    respond,
    respond_with_text,
)
from brewhouse_gateway.http.connect import ConnectApplication
from brewhouse_gateway.http.cors import cors_headers
from brewhouse_gateway.http.errors import REASON_HEADER
from brewhouse_gateway.http.static_files import WEB_FOLDER, serve_file
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.dispatch import Dispatcher

Problems = Callable[[], Awaitable[list[str]]]

_GRPC_WEB = r"application/grpc-web(-text)?(\+proto|\+json)?"
_UNARY_TYPES = re.compile(rf"{_GRPC_WEB}|(?i:application/(json|proto)\s*(;.*)?)")
_STREAM_TYPES = re.compile(rf"{_GRPC_WEB}|(?i:application/connect\+(json|proto)\s*(;.*)?)")
_NATIVE_GRPC = re.compile(r"application/grpc(\+.*)?")


class Application:
    def __init__(
        self, dispatcher: Dispatcher, problems: Problems, origins: Collection[str]
    ) -> None:
        self._routes = dispatcher.routes
        self._connect: Any = ConnectApplication(dispatcher)
        self._problems = problems
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        verb, path, headers = scope["method"], scope["path"], request_headers(scope)
        cors = cors_headers(self._origins, verb, headers)
        send = _adding({"x-content-type-options": "nosniff", **cors}, send)
        if verb == "OPTIONS":
            await respond(send, 204, {})
        elif path in self._routes:
            await self._call(scope, headers, receive, send)
        elif verb not in ("GET", "HEAD"):
            await _refuse(send, 404, CommonReason.UNKNOWN_METHOD.error("There is no such method."))
        elif path == "/readyz":
            found = await self._problems()
            await respond_with_text(send, 503 if found else 200, "\n".join(found or ["ready"]))
        else:
            await serve_file(WEB_FOLDER, path, headers, send)

    async def _call(
        self, scope: Scope, headers: dict[str, str], receive: Receive, send: Send
    ) -> None:
        content_type = headers.get("content-type", "")
        streams = self._routes[scope["path"]].method.server_streaming
        if _NATIVE_GRPC.fullmatch(content_type):
            message = "This port takes JSON and gRPC-Web. Native gRPC has a port of its own."
            await _refuse(send, 415, AdmissionReason.NEEDS_NATIVE_GRPC.error(message))
        elif scope["method"] == "POST" and not (
            (_STREAM_TYPES if streams else _UNARY_TYPES).fullmatch(content_type)
        ):
            wanted = "application/connect+json" if streams else "application/json"
            message = f"Send `content-type: {wanted}`, or its protobuf or gRPC-Web kind."
            await _refuse(send, 415, CommonReason.BAD_REQUEST.error(message))
        else:
            await self._serve(scope, headers, receive, send)

    async def _serve(
        self, scope: Scope, headers: dict[str, str], receive: Receive, send: Send
    ) -> None:
        if (content_type := headers.get("content-type", "")).startswith(grpc_web_text.TEXT_TYPE):
            codec = content_type.removeprefix(grpc_web_text.TEXT_TYPE)
            headers = {**headers, "content-type": grpc_web_text.BINARY_TYPE + codec}
            receive, send = grpc_web_text.decoding(receive), grpc_web_text.encoding(send)
        # The library fails on a header that is not UTF-8, and keeps just one of those repeated.
        joined = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self._connect({**scope, "headers": joined}, receive, send)


def _adding(headers: dict[str, str], send: Send) -> Send:
    async def send_with_headers(message: Any) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], *encoded(headers)]
        await send(message)

    return send_with_headers


async def _refuse(send: Send, status: int, error: ApiError) -> None:
    body = json.dumps({"code": error.code.name.lower(), "message": error.message}).encode()
    headers = {"content-type": "application/json", REASON_HEADER: error.reason}
    await respond(send, status, headers, body)
