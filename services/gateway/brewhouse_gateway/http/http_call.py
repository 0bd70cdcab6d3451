"""A call that is one HTTP request and its response."""

import asyncio
from abc import abstractmethod

from aiohttp import web

from brewhouse_server.rpc.calls import Call
from brewhouse_server.telemetry.logging import TRACE_HEADER

_HEADERS_OF_A_CALL = ("authorization", "x-forwarded-for", TRACE_HEADER)


def call_headers(request: web.BaseRequest) -> dict[str, str]:
    """One that is repeated is joined, so that a client can't hide a proxy's behind its own."""
    values = request.headers.getall
    return {name: ",".join(values(name, ())) for name in _HEADERS_OF_A_CALL}


class HttpCall(Call):
    def __init__(self, request: web.BaseRequest, response_headers: dict[str, str]) -> None:
        super().__init__(call_headers(request), request.remote or "")
        response_headers[TRACE_HEADER] = self.trace_id
        response_headers["cache-control"] = "no-store"
        self._http = request
        self._response_headers = response_headers
        self._stream: web.StreamResponse | None = None
        self._request: bytes | None = None

    async def receive(self) -> bytes | None:
        """Nothing is unpacked or parsed before the call has been let in."""
        if self._request is not None:
            return None
        self._request = self._read_request()
        return self._request

    @abstractmethod
    def _read_request(self) -> bytes: ...

    async def _write(self, piece: bytes) -> web.StreamResponse:
        """Sends a piece of a streamed response, after the headers if it is the first."""
        try:
            if self._stream is None:
                self._response_headers["x-accel-buffering"] = "no"
                self._stream = web.StreamResponse(headers=self._response_headers)
                await self._stream.prepare(self._http)
            await self._stream.write(piece)
        except ConnectionError:
            # The client has gone, and the cancellation that says so is still on its way.
            raise asyncio.CancelledError from None
        return self._stream
