"""Serves WatchChanges as server-sent events, for curl and EventSource."""

import json

from aiohttp import web

from brewhouse.methods import method_for
from brewhouse.v1.history_pb2 import Change, WatchChangesRequest, WatchChangesResponse
from brewhouse_gateway.http.errors import as_document, as_response
from brewhouse_gateway.http.http_call import HttpCall
from brewhouse_gateway.http.json_requests import from_document
from brewhouse_gateway.http.json_responses import to_json
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.dispatch import Dispatcher

PATH = "/changes"

_METHOD = method_for(WatchChangesRequest())
_FLAGS = {"true": True, "1": True, "": True, "false": False, "0": False}


class _EventCall(HttpCall):
    def _read_request(self) -> bytes:
        query = self._http.query
        fields = {name: _field(name, query.getall(name)) for name in query}
        # A client that reconnects asks for the same URL, so the header has the later cursor.
        if cursor := self._http.headers.get("last-event-id"):
            fields.pop("afterCursor", None)
            fields["after_cursor"] = cursor
        return from_document(WatchChangesRequest, fields)

    async def send(self, data: bytes) -> None:
        """A heartbeat has an id and no data, which moves a client's place and fires no event."""
        response = WatchChangesResponse.FromString(data)
        event = b"id: %b\n" % response.cursor.encode()
        if response.HasField("change"):
            event += b"data: %b\n" % to_json(Change, response.change.SerializeToString())
        await self._write(event + b"\n")

    async def finish(self, error: ApiError | None) -> web.StreamResponse:
        if error is None:
            return await self._write(b"")
        if self._stream is None:
            return as_response(error, self._response_headers)
        problem = json.dumps(as_document(error)).encode()
        return await self._write(b"event: error\ndata: %b\n\n" % problem)


async def serve_changes(
    dispatcher: Dispatcher, request: web.BaseRequest, headers: dict[str, str]
) -> web.StreamResponse:
    call = _EventCall(request, headers | {"content-type": "text/event-stream"})
    try:
        await dispatcher.run(dispatcher.routes[_METHOD.path], call)
    except ApiError as error:
        return await call.finish(error)
    return await call.finish(None)


def _field(name: str, values: list[str]) -> str | bool:
    if len(values) > 1:
        raise CommonReason.BAD_REQUEST.error(f"The query has {name[:40]!r} twice.")
    if name not in ("from_start", "fromStart"):
        return values[0]
    if values[0] not in _FLAGS:
        raise CommonReason.BAD_REQUEST.error(f"`{name}` must be true or false.")
    return _FLAGS[values[0]]
