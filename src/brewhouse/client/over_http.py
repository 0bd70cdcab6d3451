"""Calls over HTTP/1.1 in the Connect protocol, with binary messages."""

import base64
import json
import ssl
import struct
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from google.protobuf.message import DecodeError
from grpc import StatusCode

from brewhouse.client.errors import CallError, from_status, no_answer
from brewhouse.client.transport import MAX_MESSAGE_BYTES, SILENCE_SECONDS

_ENVELOPE = struct.Struct(">BI")
_END_OF_STREAM = 0b10
# What a proxy answers by itself while the gateway is away or busy.
_PASSING_STATUSES = {429, 502, 503, 504}


class HttpTransport:
    def __init__(self, url: str, timeout_seconds: float, root_certificates: bytes | None) -> None:
        self._url = url
        self._unary_timeout = aiohttp.ClientTimeout(total=timeout_seconds)
        self._stream_timeout = aiohttp.ClientTimeout(
            connect=timeout_seconds, sock_read=SILENCE_SECONDS
        )
        self._tls: ssl.SSLContext | bool = True
        if root_certificates:
            self._tls = ssl.create_default_context(cadata=root_certificates.decode())
        self._session: aiohttp.ClientSession | None = None

    async def unary(self, path: str, request: bytes, token: str) -> bytes:
        async with self._post(path, request, token, "proto", self._unary_timeout) as response:
            return await response.read()

    async def stream(self, path: str, request: bytes, token: str) -> AsyncGenerator[bytes, None]:
        body = _ENVELOPE.pack(0, len(request)) + request
        async with self._post(path, body, token, "connect+proto", self._stream_timeout) as response:
            while True:
                flags, size = _ENVELOPE.unpack(await response.content.readexactly(_ENVELOPE.size))
                if size > MAX_MESSAGE_BYTES:
                    raise self._stranger(response.status)
                message = await response.content.readexactly(size)
                if flags & _END_OF_STREAM:
                    break
                yield message
            if failure := _json_object(message).get("error"):
                raise _read_error(failure) or self._stranger(response.status)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    @asynccontextmanager
    async def _post(
        self, path: str, body: bytes, token: str, subtype: str, timeout: aiohttp.ClientTimeout
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        if self._session is None:
            # No limit on connections, or open streams would starve the calls behind them. Only
            # the system's resolver knows a local network's names, such as laptop.local.
            resolver = aiohttp.ThreadedResolver()
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._tls, resolver=resolver)
            )
        content_type = f"application/{subtype}"
        headers = {"content-type": content_type, "connect-protocol-version": "1"}
        if token:
            headers["authorization"] = f"Bearer {token}"
        try:
            async with self._session.post(
                self._url + path, data=body, headers=headers, timeout=timeout, allow_redirects=False
            ) as response:
                if response.status != 200 or response.content_type != content_type:
                    failure = _json_object(await response.read())
                    raise _read_error(failure) or self._stranger(response.status)
                yield response
        except aiohttp.ClientConnectorCertificateError as error:
            sentence = f"The certificate of {self._url} isn't trusted: {error.certificate_error}."
            raise CallError(StatusCode.FAILED_PRECONDITION, sentence) from error
        except (aiohttp.ClientError, OSError, EOFError) as error:
            raise no_answer(self._url, error) from error

    def _stranger(self, status: int) -> CallError:
        if status in _PASSING_STATUSES:
            return no_answer(self._url, f"HTTP status {status}")
        sentence = f"{self._url} didn't answer as a Brewhouse gateway does (HTTP status {status})."
        return CallError(StatusCode.UNIMPLEMENTED, sentence)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def _read_error(failure: Any) -> CallError | None:
    """The error that a Connect error object stands for, or None if it isn't one."""
    try:
        code = StatusCode[failure["code"].upper().replace("CANCELED", "CANCELLED")]
        details = [
            (detail["type"], base64.b64decode(detail["value"] + "=="))
            for detail in failure.get("details", ())
        ]
        return from_status(code, str(failure.get("message") or code.name), details)
    except (KeyError, TypeError, AttributeError, ValueError, DecodeError):
        return None
