"""How Connect and gRPC-Web put a call into HTTP.

Their specifications are connectrpc.com/docs/protocol, and PROTOCOL-WEB.md in gRPC's repository.
"""

import base64
import binascii
import re
import struct
from abc import abstractmethod
from typing import ClassVar

from aiohttp import web

from brewhouse.methods import Method
from brewhouse.v1.game_pb2 import GetRulesetRequest
from brewhouse_gateway.http.compression import accepts_gzip, compress, decompress, note_gzip
from brewhouse_gateway.http.errors import as_connect_json, as_trailers, headers_of, status_of
from brewhouse_gateway.http.http_call import HttpCall
from brewhouse_gateway.http.json_requests import from_json
from brewhouse_gateway.http.json_responses import to_json
from brewhouse_gateway.limits.sizes import check_size
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, CommonReason

_ENVELOPE = struct.Struct(">BI")
_PLAIN, _COMPRESSED, _CONNECT_END, _TRAILERS = 0, 1, 2, 0x80
_GRPC_TIME_UNITS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
# A sender may pad each piece that it flushes, so a body can be several base64 texts end to end.
_PADDED_TEXT = re.compile(b"[^=]+=*|=+")


class ApiCall(HttpCall):
    _CONTENT_TYPE: ClassVar[str]
    """The codec's name follows it."""
    _ENCODING_HEADER: ClassVar[str]
    _ACCEPT_HEADER: ClassVar[str]

    def __init__(
        self,
        method: Method,
        codec: str,
        request: web.BaseRequest,
        body: bytes | None,
        response_headers: dict[str, str],
    ) -> None:
        super().__init__(request, response_headers)
        response_headers["content-type"] = self._CONTENT_TYPE + codec
        self._method = method
        self._is_json = codec == "json"
        self._body = body
        self._zips = accepts_gzip(request.headers.get(self._ACCEPT_HEADER, ""))
        self._answer = b""
        """A unary call's response, which waits until the call has succeeded."""

    def timeout_seconds(self) -> float | None:
        """Also refuses a version of the protocol that it does not know."""
        headers = self._http.headers
        if headers.get("connect-protocol-version", "1") != "1":
            raise _unreadable("`connect-protocol-version` must be 1")
        if not (timeout := headers.get("connect-timeout-ms")):
            return None
        if not re.fullmatch("[0-9]{1,10}", timeout):
            raise _unreadable("`connect-timeout-ms` must have 1 to 10 digits")
        return int(timeout) / 1000

    @abstractmethod
    async def finish(self, error: ApiError | None) -> web.StreamResponse: ...

    @abstractmethod
    def _unpack(self, body: bytes) -> bytes: ...

    def _read_request(self) -> bytes:
        if self._body is None:
            raise AdmissionReason.REQUEST_TOO_LARGE.error("The request is too large.")
        data = self._unpack(self._body)
        check_size(self._method, len(data))
        return from_json(self._method.request_type, data) if self._is_json else data

    def _encode(self, response: bytes) -> bytes:
        data = to_json(self._method.response_type, response) if self._is_json else response
        return compress(data) if self._zips else data


class ConnectPost(ApiCall):
    _CONTENT_TYPE = "application/"
    _ENCODING_HEADER, _ACCEPT_HEADER = "content-encoding", "accept-encoding"

    def _unpack(self, body: bytes) -> bytes:
        return decompress(self._method, body, self._http.headers.get(self._ENCODING_HEADER, ""))

    async def send(self, data: bytes) -> None:
        self._answer = self._encode(data)

    async def finish(self, error: ApiError | None) -> web.StreamResponse:
        headers = self._response_headers
        if error:
            headers |= headers_of(error) | {"content-type": "application/json"}
            body = as_connect_json(error)
            return web.Response(body=body, status=status_of(error), headers=headers)
        note_gzip(headers, zipped=self._zips)
        return web.Response(body=self._answer, headers=headers)


class ConnectGet(ConnectPost):
    def _unpack(self, body: bytes) -> bytes:
        query = self._http.query
        if "message" not in query:
            raise _unreadable("a GET needs `message` in its query")
        data = query["message"].encode(errors="surrogateescape")
        if query.get("base64") == "1":
            try:
                data = base64.urlsafe_b64decode(data + b"===")
            except binascii.Error:
                raise _unreadable("its `message` is not base64") from None
        return decompress(self._method, data, query.get("compression", ""))

    async def finish(self, error: ApiError | None) -> web.StreamResponse:
        found_ruleset = self._method.request_type is GetRulesetRequest and not error
        if found_ruleset and GetRulesetRequest.FromString(self._request or b"").hash:
            self._response_headers["cache-control"] = "public, max-age=31536000, immutable"
        return await super().finish(error)


class _Enveloped(ApiCall):
    """Each message has its flags and its length before it, and the last says how the call ended."""

    def _unpack(self, body: bytes) -> bytes:
        head, data = body[: _ENVELOPE.size], body[_ENVELOPE.size :]
        if head == _ENVELOPE.pack(_PLAIN, len(data)):
            return data
        encoding = self._http.headers.get(self._ENCODING_HEADER, "identity")
        if head == _ENVELOPE.pack(_COMPRESSED, len(data)) and encoding != "identity":
            return decompress(self._method, data, encoding)
        raise _unreadable("its body must be one message in an envelope")

    async def send(self, data: bytes) -> None:
        if self._zips:
            self._response_headers[self._ENCODING_HEADER] = "gzip"
        piece = self._envelope(_COMPRESSED if self._zips else _PLAIN, self._encode(data))
        if self._method.server_streaming:
            await self._write(piece)
        else:
            self._answer = piece

    async def finish(self, error: ApiError | None) -> web.StreamResponse:
        ending = self._ending(error)
        if self._stream is not None:
            return await self._write(ending)
        if error:
            return web.Response(body=ending, headers=self._response_headers | headers_of(error))
        return web.Response(body=self._answer + ending, headers=self._response_headers)

    def _envelope(self, flags: int, data: bytes) -> bytes:
        return _ENVELOPE.pack(flags, len(data)) + data

    @abstractmethod
    def _ending(self, error: ApiError | None) -> bytes: ...


class ConnectStream(_Enveloped):
    _CONTENT_TYPE = "application/connect+"
    _ENCODING_HEADER, _ACCEPT_HEADER = "connect-content-encoding", "connect-accept-encoding"

    def _ending(self, error: ApiError | None) -> bytes:
        document = b'{"error": %b}' % as_connect_json(error) if error else b"{}"
        return self._envelope(_CONNECT_END, document)


class GrpcWeb(_Enveloped):
    _CONTENT_TYPE = "application/grpc-web+"
    _ENCODING_HEADER, _ACCEPT_HEADER = "grpc-encoding", "grpc-accept-encoding"

    def timeout_seconds(self) -> float | None:
        if (timeout := self._http.headers.get("grpc-timeout")) is None:
            return None
        if not re.fullmatch("[0-9]{1,8}[HMSmun]", timeout):
            raise _unreadable("`grpc-timeout` must have 1 to 8 digits and a unit")
        return int(timeout[:-1]) * _GRPC_TIME_UNITS[timeout[-1]]

    def _ending(self, error: ApiError | None) -> bytes:
        return self._envelope(_TRAILERS, as_trailers(error) if error else b"grpc-status: 0\r\n")


class GrpcWebText(GrpcWeb):
    """In base64, which the official browser client sends unless told otherwise."""

    _CONTENT_TYPE = "application/grpc-web-text+"

    def _unpack(self, body: bytes) -> bytes:
        # Twice the room, for padding and line breaks.
        check_size(self._method, len(body) // 2)
        texts = _PADDED_TEXT.findall(b"".join(body.split()))
        try:
            binary = b"".join(base64.b64decode(text, validate=True) for text in texts)
        except binascii.Error:
            raise _unreadable("its body is not base64") from None
        return super()._unpack(binary)

    def _envelope(self, flags: int, data: bytes) -> bytes:
        return base64.b64encode(super()._envelope(flags, data))


def _unreadable(why: str) -> ApiError:
    return CommonReason.BAD_REQUEST.error(f"The request can't be read: {why}.")
