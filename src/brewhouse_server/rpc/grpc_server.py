"""Serves a dispatcher's routes over native gRPC."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

import grpc
from google.protobuf import descriptor_pool
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from brewhouse_server.open_files import connections_per_port
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.settings import Address, ListenError

STATUS_TRAILER = "grpc-status-details-bin"
LARGEST_INTERNAL_MESSAGE = 64 << 20

_LARGEST_UNCOMPRESSED_REPLY = 1024
# Given a level and no algorithm, gRPC picks one that the client accepts, and for this level, gzip.
_GZIP_IF_ACCEPTED = 1
_MOST_PUBLIC_CALLS_WAITING, _MOST_INTERNAL_CALLS_WAITING = 2_000, 20_000
_OPTIONS = (
    # Without this, a second server on the port would start, and share its calls.
    ("grpc.so_reuseport", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Probing for bandwidth would answer many moves with a ping, so the window is fixed instead.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 1 << 20),
)

_Context = grpc.aio.ServicerContext[bytes, bytes]


class GrpcServer:
    def __init__(self, dispatcher: Dispatcher, *, public: bool, max_request_bytes: int) -> None:
        self._dispatcher = dispatcher
        # Calls wait in gRPC's core until this process has time for them, so only the core can
        # turn a flood away. It gives no reason, so services leave that to their dispatchers.
        most_waiting = _MOST_PUBLIC_CALLS_WAITING if public else _MOST_INTERNAL_CALLS_WAITING
        self._server = grpc.aio.server(
            options=(
                *_OPTIONS,
                ("grpc.max_allowed_incoming_connections", connections_per_port()),
                ("grpc.default_compression_level", _GZIP_IF_ACCEPTED if public else 0),
                ("grpc.max_receive_message_length", max_request_bytes),
                ("grpc.server.max_pending_requests", most_waiting),
                ("grpc.server.max_pending_requests_hard_limit", most_waiting),
            )
        )
        self._services = sorted({path.split("/")[1] for path in dispatcher.routes})
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        if public:
            names = [*self._services, health.SERVICE_NAME, reflection.SERVICE_NAME]
            pool: Any = _PoolWithMethods()
            reflection.enable_server_reflection(names, self._server, pool)
        self._server.add_generic_rpc_handlers([_Routes(dispatcher)])

    async def start(self, address: Address, credentials: grpc.ServerCredentials | None) -> None:
        await self.set_serving(False)
        try:
            if credentials is None:
                self._server.add_insecure_port(str(address))
            else:
                self._server.add_secure_port(str(address), credentials)
        except RuntimeError:
            raise ListenError(address) from None
        await self._server.start()

    async def set_serving(self, serving: bool) -> None:
        answer = health_pb2.HealthCheckResponse
        for service in ("", *self._services):
            await self._health.set(service, answer.SERVING if serving else answer.NOT_SERVING)

    async def stop(self, grace_seconds: float) -> None:
        self._dispatcher.drain()
        await self._server.stop(grace_seconds)


class _PoolWithMethods:
    """Reflection must find a method's file by its name, and protobuf's own pool does not."""

    def __getattr__(self, name: str) -> Any:
        return getattr(descriptor_pool.Default(), name)

    def FindFileContainingSymbol(self, symbol: str) -> Any:  # noqa: N802
        pool = descriptor_pool.Default()
        try:
            return pool.FindFileContainingSymbol(symbol)
        except KeyError:
            return pool.FindMethodByName(symbol).containing_service.file


class _Routes(grpc.GenericRpcHandler):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._handlers = {
            path: _handler(dispatcher, route) for path, route in dispatcher.routes.items()
        }
        self._unknown: Any = grpc.stream_stream_rpc_method_handler(_refuse_unknown)

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> Any:
        return self._handlers.get(handler_call_details.method, self._unknown)


def _handler(dispatcher: Dispatcher, route: Route) -> Any:
    method = route.method

    async def serve(request: Any, context: _Context) -> bytes | None:
        call = _GrpcCall(context, route, request)
        try:
            await dispatcher.run(route, call)
        except ApiError as error:
            if call.first_write:
                await asyncio.wait([call.first_write])
            await _abort(context, error)
        if len(call.response or b"") <= _LARGEST_UNCOMPRESSED_REPLY:
            context.disable_next_message_compression()
        return call.response

    kinds: dict[tuple[bool, bool], Callable[[Callable[..., Awaitable[Any]]], Any]] = {
        (False, False): grpc.unary_unary_rpc_method_handler,
        (False, True): grpc.unary_stream_rpc_method_handler,
        (True, True): grpc.stream_stream_rpc_method_handler,
    }
    return kinds[method.client_streaming, method.server_streaming](serve)


async def _refuse_unknown(_requests: object, context: _Context) -> None:
    await _abort(context, CommonReason.UNKNOWN_METHOD.error("There is no such method."))


async def _abort(context: _Context, error: ApiError) -> None:
    trailers = ((STATUS_TRAILER, error.status().SerializeToString()),)
    await context.abort(error.code, error.message, trailers)


class _GrpcCall(Call):
    def __init__(self, context: _Context, route: Route, request: Any) -> None:
        # A peer is "ipv4:10.0.0.1:4000" or "ipv6:%5B::1%5D:4000".
        host = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        super().__init__(dict(context.invocation_metadata() or ()), host)
        self._context = context
        self._method = route.method
        self._request: bytes | None = None if route.method.client_streaming else request
        self.response: bytes | None = None
        self.first_write: asyncio.Task[None] | None = None
        """It takes the headers. Were it cancelled, gRPC would send them again with the error."""

    async def receive(self) -> bytes | None:
        if self._method.client_streaming:
            data = await self._context.read()
            return data if isinstance(data, bytes) else None
        request, self._request = self._request, None
        return request

    async def send(self, data: bytes) -> None:
        if not self._method.server_streaming:
            self.response = data
        elif self.first_write:
            await self._write(data)
        else:
            self.first_write = asyncio.create_task(self._write(data))
            await asyncio.wait([self.first_write])
            self.first_write.result()

    async def _write(self, data: bytes) -> None:
        self._context.disable_next_message_compression()
        try:
            await self._context.write(data)
        except grpc.aio.BaseError:
            # The client has gone, and the cancellation that says so is still on its way.
            raise asyncio.CancelledError from None
