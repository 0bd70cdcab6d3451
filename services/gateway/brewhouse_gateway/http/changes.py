"""Serves WatchChanges as server-sent events, for curl and EventSource."""

import asyncio
import json

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from brewhouse.methods import method_for
from brewhouse.v1.history_pb2 import Change, WatchChangesRequest, WatchChangesResponse
from brewhouse_gateway.http.errors import as_document, as_response
from brewhouse_gateway.http.json_requests import from_document
from brewhouse_gateway.http.json_responses import to_json
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.tasks import stop_task
from brewhouse_server.telemetry.logging import TRACE_HEADER

PATH = "/changes"

_METHOD = method_for(WatchChangesRequest())
_FLAGS = {"true": True, "1": True, "": True, "false": False, "0": False}
_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


class _EventCall(Call):
    def __init__(self, request: Request, send: Send) -> None:
        headers = {name: ",".join(request.headers.getlist(name)) for name in request.headers}
        super().__init__(headers, request.client.host if request.client else "")
        self.begun = False
        self._query = request.query_params
        self._asked = False
        self._send = send

    async def receive(self) -> bytes | None:
        if self._asked:
            return None
        self._asked = True
        fields = {name: _field(name, self._query.getlist(name)) for name in self._query}
        request = WatchChangesRequest.FromString(from_document(WatchChangesRequest, fields))
        # A client that reconnects asks for the same URL, so the header has the later cursor.
        request.after_cursor = self.headers.get("last-event-id") or request.after_cursor
        return request.SerializeToString()

    async def send(self, data: bytes) -> None:
        """A heartbeat has an id and no data, which moves a client's place and fires no event."""
        response = WatchChangesResponse.FromString(data)
        event = b"id: %b\n" % response.cursor.encode()
        if response.HasField("change"):
            event += b"data: %b\n" % to_json(Change, response.change.SerializeToString())
        await self.write(event + b"\n")

    async def write(self, body: bytes, *, more: bool = True) -> None:
        if not self.begun:
            self.begun = True
            headers = [*_HEADERS, (TRACE_HEADER.encode(), self.trace_id.encode())]
            await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        await self._send({"type": "http.response.body", "body": body, "more_body": more})


async def serve_changes(dispatcher: Dispatcher, scope: Scope, receive: Receive, send: Send) -> None:
    call = _EventCall(Request(scope), send)
    serving = asyncio.create_task(dispatcher.run(dispatcher.routes[_METHOD.path], call))
    leaving = asyncio.create_task(_until_disconnected(receive))
    try:
        await asyncio.wait((serving, leaving), return_when=asyncio.FIRST_COMPLETED)
        if serving.done():
            serving.result()
    except ApiError as error:
        if call.begun:
            problem = json.dumps(as_document(error)).encode()
            await call.write(b"event: error\ndata: %b\n\n" % problem, more=False)
        else:
            await as_response(error)(scope, receive, send)
    finally:
        await stop_task(leaving)
        if not serving.done():
            await stop_task(serving)


def _field(name: str, values: list[str]) -> str | bool:
    if len(values) > 1:
        raise CommonReason.BAD_REQUEST.error(f"The query has {name[:40]!r} twice.")
    if name not in ("from_start", "fromStart"):
        return values[0]
    if values[0] not in _FLAGS:
        raise CommonReason.BAD_REQUEST.error(f"`{name}` must be true or false.")
    return _FLAGS[values[0]]


async def _until_disconnected(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
