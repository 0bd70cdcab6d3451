"""Serves a dispatcher's routes over Connect and gRPC-Web."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any, NamedTuple

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor_pb2 import MethodOptions

from brewhouse.methods import Method
from brewhouse.v1.game_pb2 import GetRulesetRequest
from brewhouse_gateway.http.errors import TranslateErrors
from brewhouse_gateway.http.json_requests import from_json
from brewhouse_gateway.http.json_responses import to_json
from brewhouse_gateway.limits.sizes import LARGEST_REQUEST, check_size
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.tasks import stop_task
from brewhouse_server.telemetry.logging import TRACE_HEADER

_Context = RequestContext[Any, Any]


class _Body(NamedTuple):
    data: bytes
    is_json: bool


class _Untouched:
    """A codec that leaves the work to the call, so that nothing is parsed before it is let in."""

    def __init__(self, name: str) -> None:
        self._name = name

    def name(self) -> str:
        return self._name

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> _Body:
        return _Body(bytes(data), self._name == "json")


class _HttpCall(Call):
    def __init__(self, method: Method, body: _Body, context: _Context) -> None:
        headers = dict(context.request_headers.items())
        super().__init__(headers, (context.client_address or "").rpartition(":")[0])
        context.response_headers[TRACE_HEADER] = self.trace_id
        context.response_headers["cache-control"] = "no-store"
        self.request: bytes | None = None
        self.responses: asyncio.Queue[bytes | None] = asyncio.Queue(maxsize=1)
        self._method = method
        self._body = body

    async def receive(self) -> bytes | None:
        if self.request is not None:
            return None
        data, is_json = self._body
        check_size(self._method, len(data))
        self.request = from_json(self._method.request_type, data) if is_json else data
        return self.request

    async def send(self, data: bytes) -> None:
        is_json = self._body.is_json
        await self.responses.put(to_json(self._method.response_type, data) if is_json else data)


class ConnectApplication(ConnectASGIApplication[Dispatcher]):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(
            service=dispatcher,
            endpoints=_endpoints,
            interceptors=[TranslateErrors()],
            read_max_bytes=LARGEST_REQUEST,
            codecs=[_Untouched("proto"), _Untouched("json")],
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoints(dispatcher: Dispatcher) -> dict[str, Any]:
    return {path: _endpoint(dispatcher, route) for path, route in dispatcher.routes.items()}


def _endpoint(dispatcher: Dispatcher, route: Route) -> Endpoint[Any, Any]:
    method = route.method

    async def unary(body: _Body, context: _Context) -> bytes | None:
        call = _HttpCall(method, body, context)
        await dispatcher.run(route, call)
        if context.http_method == "GET" and _never_changes(method, call.request):
            context.response_headers["cache-control"] = "public, max-age=31536000, immutable"
        return call.responses.get_nowait()

    async def stream(body: _Body, context: _Context) -> AsyncIterator[bytes]:
        if method.client_streaming:
            raise AdmissionReason.NEEDS_NATIVE_GRPC.error(
                f"{method.descriptor.name} needs native gRPC, or the socket."
            )
        call = _HttpCall(method, body, context)
        context.response_headers["x-accel-buffering"] = "no"
        serving = asyncio.create_task(dispatcher.run(route, call))
        serving.add_done_callback(_waking(call.responses))
        try:
            while not (serving.done() and call.responses.empty()):
                if (response := await call.responses.get()) is not None:
                    yield response
            serving.result()
        finally:
            await stop_task(serving)

    safe = method.descriptor.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
    info: MethodInfo[Any, Any] = MethodInfo(
        name=method.descriptor.name,
        service_name=method.descriptor.containing_service.full_name,
        input=_Body,
        output=bytes,
        idempotency_level=IdempotencyLevel.NO_SIDE_EFFECTS if safe else IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )
    if method.server_streaming:
        return Endpoint.server_stream(method=info, function=stream)
    return Endpoint.unary(method=info, function=unary)


def _waking(responses: asyncio.Queue[bytes | None]) -> Callable[[object], None]:
    def wake(_finished: object) -> None:
        # The reader of a full queue is not asleep.
        with suppress(asyncio.QueueFull):
            responses.put_nowait(None)

    return wake


def _never_changes(method: Method, request: bytes | None) -> bool:
    asks_for_ruleset = method.request_type is GetRulesetRequest
    return asks_for_ruleset and bool(GetRulesetRequest.FromString(request or b"").hash)
