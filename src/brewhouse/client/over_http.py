"""Calls over HTTP in the Connect protocol."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import pyqwest
from connectrpc.client import ConnectClient
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from grpc import StatusCode

from brewhouse.client.errors import CallError, from_status, no_answer
from brewhouse.client.transport import MAX_MESSAGE_BYTES, SILENCE_SECONDS

# Less than a gateway's or a load balancer's, or a call could set out as they close its connection.
_IDLE_SECONDS = 50


@dataclass(frozen=True)
class _Serialized:
    """The codec for messages that are bytes already."""

    encoding: str

    def name(self) -> str:
        return self.encoding

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: Any) -> bytes:
        return bytes(data)


class HttpTransport:
    def __init__(
        self,
        url: str,
        timeout_seconds: float,
        root_certificates: bytes | None,
        encoding: str = "proto",
    ) -> None:
        self._url = url
        self._timeout_seconds = timeout_seconds
        self._root_certificates = root_certificates
        self._encoding = encoding
        self._start_pool()

    def _start_pool(self) -> None:
        """Calls that are under way keep the pool that they began with."""
        url, root_certificates = self._url, self._root_certificates
        self._http = pyqwest.HTTPTransport(
            tls_ca_cert=root_certificates or None,
            tls_include_system_certs=url.startswith("https") and not root_certificates,
            http_version=pyqwest.HTTPVersion.HTTP1,
            # Only a proxy that excepts every host turns off the environment's, as for gRPC.
            proxy=pyqwest.Proxy(url, no_proxy="*,0.0.0.0/0,::/0"),
            connect_timeout=self._timeout_seconds,
            pool_idle_timeout=_IDLE_SECONDS,
            # Only the system's resolver knows a local network's names, such as laptop.local.
            use_system_dns=True,
            follow_redirects=False,
            enable_otel=False,
        )
        self._client = ConnectClient(
            url,
            codec=_Serialized(self._encoding),
            send_compression=None,
            read_max_bytes=MAX_MESSAGE_BYTES,
            http_client=pyqwest.Client(self._http),
        )

    async def unary(self, path: str, request: bytes, token: str) -> bytes:
        async with self._waiting(self._timeout_seconds):
            return await self._client.execute_unary(
                request=request, method=_method(path, StreamType.UNARY), headers=_headers(token)
            )

    async def stream(self, path: str, request: bytes, token: str) -> AsyncGenerator[bytes, None]:
        messages: Any = self._client.execute_server_stream(
            request=request, method=_method(path, StreamType.SERVER_STREAM), headers=_headers(token)
        )
        async with aclosing(messages):
            while True:
                async with self._waiting(SILENCE_SECONDS):
                    message = await anext(messages, None)
                if message is None:
                    return
                yield message

    async def close(self) -> None:
        await self._http.aclose()

    @asynccontextmanager
    async def _waiting(self, seconds: float) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                try:
                    yield
                except ConnectError as error:
                    # connectrpc turns a task's cancellation into an error of the call.
                    if isinstance(error.__cause__, asyncio.CancelledError):
                        raise error.__cause__ from None
                    raise self._translate(error) from error
        except TimeoutError as error:
            # If the server was cut off, each idle connection to it would cost as long again.
            self._start_pool()
            raise no_answer(self._url, error) from error

    def _translate(self, error: ConnectError) -> CallError:
        # The gateway's own errors all carry details.
        if details := [(detail.type_name, detail.message_bytes) for detail in error.details]:
            code = StatusCode[error.code.name.replace("CANCELED", "CANCELLED")]
            return from_status(code, error.message, details)
        why = str(error.message)
        if "invalid peer certificate" in why:
            sentence = f"The certificate of {self._url} isn't trusted: {why}."
            return CallError(StatusCode.FAILED_PRECONDITION, sentence)
        # UNAVAILABLE includes a proxy's own 429, 502, 503 and 504. A protocol error is a cut.
        if error.code in (Code.UNAVAILABLE, Code.DEADLINE_EXCEEDED) or "protocol error" in why:
            return no_answer(self._url, why)
        sentence = f"{self._url} didn't answer as a Brewhouse gateway does ({why})."
        return CallError(StatusCode.UNIMPLEMENTED, sentence)


def _method(path: str, stream_type: StreamType) -> MethodInfo[bytes, bytes]:
    _, service, name = path.split("/")
    return MethodInfo(
        name=name,
        service_name=service,
        input=bytes,
        output=bytes,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=stream_type,
    )


def _headers(token: str) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"} if token else {}
