"""Raw calls to a gateway in each protocol, with no retry and no refresh."""

import base64
import json
import struct
from contextlib import aclosing, contextmanager
from typing import NamedTuple

import aiohttp
import grpc
import pytest
from google.protobuf.json_format import MessageToJson, Parse

from brewhouse.client import CallError
from brewhouse.client.errors import code_numbered
from brewhouse.methods import method_for, public_methods
from brewhouse.v1.socket_pb2 import SocketRequest, SocketResponse
from brewhouse_server.reasons import ApiError

PROTOCOLS = ("grpc", "grpc-web", "json", "socket")
METHODS = {method.path.removeprefix("/brewhouse.v1."): method for method in public_methods()}


class Answer(NamedTuple):
    """A message, or with another code than "OK", the error that a call ended with."""

    code: str
    reason: str = ""
    body: bytes = b""
    retry_seconds: float | None = None


@contextmanager
def refused(reason):
    with pytest.raises((CallError, ApiError)) as caught:
        yield caught
    assert caught.value.reason == reason, str(caught.value)


def envelope(data):
    return struct.pack(">BI", 0, len(data)) + data


class Wire:
    def __init__(self, gateway):
        self.url = gateway.http_url
        self.http = aiohttp.ClientSession(gateway.http_url)
        options = [("grpc.enable_http_proxy", 0)]
        self.channel = grpc.aio.insecure_channel(gateway.grpc_address, options)

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.http.close()
        await self.channel.close()

    async def ask(self, request, token=None, protocol="grpc", headers=None):
        """The first answer to a message."""
        async with aclosing(self.open(request, token, protocol, headers)) as answers:
            return await anext(answers)

    async def value(self, request, token=None, protocol="grpc", headers=None):
        """The response to a message that must be accepted."""
        answer = await self.ask(request, token, protocol, headers)
        assert answer.code == "OK", answer
        kind = method_for(request).response_type
        return Parse(answer.body, kind()) if protocol == "json" else kind.FromString(answer.body)

    def open(self, request, token=None, protocol="grpc", headers=None):
        as_json = protocol == "json"
        data = MessageToJson(request).encode() if as_json else request.SerializeToString()
        return self.answers(method_for(request), data, token, protocol, headers)

    async def send(self, method, data, token=None, protocol="grpc", headers=None):
        """The first answer to some bytes."""
        async with aclosing(self.answers(method, data, token, protocol, headers)) as answers:
            return await anext(answers, Answer("OK"))

    def answers(self, method, data, token=None, protocol="grpc", headers=None):
        headers = {**(headers or {}), **({"authorization": f"Bearer {token}"} if token else {})}
        if protocol == "grpc":
            return self._native(method, data, headers)
        if protocol == "socket":
            return self._over_socket(method, data, headers)
        if protocol == "json" and not method.server_streaming:
            return self._unary_json(method, data, headers)
        kind = "connect+json" if protocol == "json" else "grpc-web+proto"
        return self._framed(method, data, {**headers, "content-type": f"application/{kind}"})

    async def _native(self, method, data, headers):
        call = self.channel.unary_stream(method.path)(data, metadata=tuple(headers.items()))
        try:
            async for body in call:
                yield Answer("OK", body=body)
        except grpc.aio.AioRpcError as error:
            status = error.trailing_metadata().get("grpc-status-details-bin")
            yield _from_status(status) if status else Answer(error.code().name)
        finally:
            call.cancel()

    async def _over_socket(self, method, data, headers):
        async with self.http.ws_connect("/socket", headers=headers, max_msg_size=0) as socket:
            opening = SocketRequest(id=1, method=method.path, message=data, end=True)
            await socket.send_bytes(opening.SerializeToString())
            frame = SocketResponse()
            while not frame.end:
                frame = SocketResponse.FromString(await socket.receive_bytes())
                if frame.HasField("message"):
                    yield Answer("OK", body=frame.message)
        if (error := frame.error).code:
            retry = error.retry_after_ms / 1000 if error.HasField("retry_after_ms") else None
            yield Answer(
                code_numbered(error.code).name, error.reason, error.message.encode(), retry
            )

    async def _unary_json(self, method, data, headers):
        headers = {**headers, "content-type": "application/json"}
        async with self.http.post(method.path, data=data, headers=headers) as reply:
            body = await reply.read()
        yield Answer("OK", body=body) if reply.status == 200 else _from_json(json.loads(body))

    async def _framed(self, method, data, headers):
        async with self.http.post(method.path, data=envelope(data), headers=headers) as reply:
            assert reply.status == 200
            flags = 0
            while not flags:
                flags, size = struct.unpack(">BI", await reply.content.readexactly(5))
                body = await reply.content.readexactly(size)
                if not flags:
                    yield Answer("OK", body=body)
        if flags == 2 and (error := json.loads(body).get("error")):
            yield _from_json(error)
        elif flags == 128:
            trailers = dict(line.split(": ", 1) for line in body.decode().splitlines())
            if trailers["grpc-status"] != "0":
                yield _from_status(base64.b64decode(trailers["grpc-status-details-bin"] + "=="))


async def ending(answers):
    """The reason that a stream ends with."""
    return [answer async for answer in answers][-1].reason


def _from_status(status):
    error = ApiError.from_status(status)
    return Answer(error.code.name, error.reason, error.message.encode(), error.retry_seconds)


def _from_json(error):
    fields = {k: v for detail in error.get("details", ()) for k, v in detail["debug"].items()}
    retry = float(fields["retryDelay"].rstrip("s")) if "retryDelay" in fields else None
    return Answer(error["code"].upper(), fields.get("reason", ""), error["message"].encode(), retry)
