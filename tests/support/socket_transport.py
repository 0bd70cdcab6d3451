"""The library's client over the WebSocket, in either of its forms."""

import asyncio
import itertools
import json

import aiohttp
from google.protobuf.json_format import MessageToDict, ParseDict

from brewhouse.client import CallError
from brewhouse.client.errors import code_numbered, no_answer
from brewhouse.methods import public_methods
from brewhouse.v1.socket_pb2 import SocketRequest, SocketResponse

_METHODS = {method.path: method for method in public_methods()}


class SocketTransport:
    def __init__(self, url, as_json=False, **options):
        self._url, self._as_json, self._options = url, as_json, options
        self._ids, self._calls = itertools.count(1), {}

    async def __aenter__(self):
        self._http = aiohttp.ClientSession()
        self.socket = await self._http.ws_connect(f"{self._url}/socket", **self._options)
        self._reader = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *_):
        await self.close()

    async def close(self):
        await self.socket.close()
        await self._reader
        await self._http.close()

    async def unary(self, path, request, token):
        [reply] = [reply async for reply in self.stream(path, request, token)]
        return reply

    async def stream(self, path, request, token, later_requests=None):
        call_id, frames = next(self._ids), asyncio.Queue()
        self._calls[call_id] = _METHODS[path], frames
        authorization = token and f"Bearer {token}"
        await self.send(request, id=call_id, method=path, authorization=authorization)

        async def pass_on():
            while later_requests and (later := await later_requests.get()) is not None:
                await self.send(later, id=call_id)

        passing, frame = asyncio.create_task(pass_on()), SocketResponse()
        try:
            while not frame.end:
                if (frame := await frames.get()) is None:
                    raise no_answer(self._url, "the socket closed")
                if frame.HasField("message"):
                    yield frame.message
        finally:
            passing.cancel()
            if not (self.socket.closed or frame.end):
                await self.send(id=call_id, cancel=True)
        if (error := frame.error).code:
            code = code_numbered(error.code)
            raise CallError(code, error.message, error.reason, metadata=error.metadata)

    async def duplex(self, path, requests, token):
        async for reply in self.stream(path, await requests.get(), token, requests):
            yield reply

    async def send(self, request=None, **fields):
        if not self._as_json:
            frame = SocketRequest(message=request, **fields)
            return await self.socket.send_bytes(frame.SerializeToString())
        if request is not None:
            method, _ = self._calls[fields["id"]]
            fields["message"] = MessageToDict(method.request_type.FromString(request))
        return await self.socket.send_json(fields)

    async def _read(self):
        async for received in self.socket:
            if self._as_json:
                fields = json.loads(received.data)
                message, frame = fields.pop("message", None), ParseDict(fields, SocketResponse())
                if message is not None:
                    kind = self._calls[frame.id][0].response_type
                    frame.message = ParseDict(message, kind()).SerializeToString()
            else:
                frame = SocketResponse.FromString(received.data)
            self._calls[frame.id][1].put_nowait(frame)
        for _, frames in self._calls.values():
            frames.put_nowait(None)
