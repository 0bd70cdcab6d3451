"""Calls over native gRPC, which alone can carry the Play stream."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from functools import cached_property
from typing import Any

import grpc
from google.rpc.status_pb2 import Status

from brewhouse.client.errors import CallError, from_status, no_answer
from brewhouse.client.transport import MAX_MESSAGE_BYTES, SILENCE_SECONDS

_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # The default backoff grows to two minutes, which a game's clock can't spare.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A server that is cut off sends no reset, and every new call would use the dead connection.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Otherwise every client in a process shares one connection, and so one gateway.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
)
# How gRPC itself reports a broken connection. The server's own errors all carry details.
_BROKEN = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.UNKNOWN,
}


class GrpcTransport:
    def __init__(
        self, address: str, timeout_seconds: float, tls: bool, root_certificates: bytes | None
    ) -> None:
        self._address = address
        self._timeout_seconds = timeout_seconds
        self._tls = grpc.ssl_channel_credentials(root_certificates) if tls else None

    @cached_property
    def _channel(self) -> grpc.aio.Channel:
        if self._tls:
            return grpc.aio.secure_channel(self._address, self._tls, _OPTIONS)
        return grpc.aio.insecure_channel(self._address, _OPTIONS)

    async def unary(self, path: str, request: bytes, token: str) -> bytes:
        method: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(path)
        try:
            return await method(request, metadata=_metadata(token), timeout=self._timeout_seconds)
        except grpc.aio.AioRpcError as error:
            raise self._translate(error) from error

    async def stream(self, path: str, request: bytes, token: str) -> AsyncGenerator[bytes, None]:
        method: Any = self._channel.unary_stream(path)
        call = method(request, metadata=_metadata(token))
        try:
            while (message := await self._read(call)) is not None:
                yield message
        finally:
            call.cancel()

    async def duplex(
        self, path: str, requests: asyncio.Queue[bytes | None], token: str
    ) -> AsyncGenerator[bytes, None]:
        """A stream that sends whatever is put in `requests` for as long as it is open."""

        async def outgoing() -> AsyncIterator[bytes]:
            while (request := await requests.get()) is not None:
                yield request

        method: Any = self._channel.stream_stream(path)
        call = method(outgoing(), metadata=_metadata(token))
        try:
            while (message := await self._read(call)) is not None:
                yield message
        finally:
            call.cancel()
            # A call that the server ended leaves gRPC's task waiting on `outgoing` for ever.
            requests.put_nowait(None)

    async def close(self) -> None:
        await self._channel.close(None)

    async def _read(self, call: Any) -> bytes | None:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await call.read()
        except grpc.aio.AioRpcError as error:
            raise self._translate(error) from error
        except TimeoutError as error:
            raise no_answer(self._address, error) from error
        return message if isinstance(message, bytes) else None

    def _translate(self, error: grpc.aio.AioRpcError) -> CallError:
        trailers: Any = error.trailing_metadata() or {}
        status = trailers.get("grpc-status-details-bin") or b""
        if not status and error.code() in _BROKEN:
            return no_answer(self._address, error.details())
        details = Status.FromString(status).details
        return from_status(
            error.code(),
            error.details() or error.code().name,
            [(detail.TypeName(), detail.value) for detail in details],
        )


def _metadata(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),) if token else ()
