"""Sends each HTTP request to the API, the socket, the feed, `/readyz` or the web client."""

from collections.abc import Awaitable, Callable, Collection

from aiohttp import web

from brewhouse_gateway.http import changes
from brewhouse_gateway.http.connect import serve_call
from brewhouse_gateway.http.cors import cors_headers
from brewhouse_gateway.http.errors import as_response
from brewhouse_gateway.http.socket import ChargeAddress, Sockets
from brewhouse_gateway.http.static_files import WEB_FOLDER, serve_file, text_response
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.dispatch import Dispatcher

Problems = Callable[[], Awaitable[list[str]]]

_HEADERS = {"server": "Brewhouse", "x-content-type-options": "nosniff"}


class Application:
    def __init__(
        self,
        dispatcher: Dispatcher,
        problems: Problems,
        origins: Collection[str],
        charge_address: ChargeAddress,
    ) -> None:
        self._dispatcher = dispatcher
        self._problems = problems
        self._origins = origins
        self._sockets = Sockets(dispatcher, origins, charge_address)

    def close_sockets(self) -> None:
        self._sockets.close()

    async def answer(self, request: web.BaseRequest, body: bytes | None) -> web.StreamResponse:
        """`body` is None if it was too large to read."""
        verb, path = request.method, request.path
        headers = _HEADERS | cors_headers(request, self._origins)
        if verb == "OPTIONS":
            return web.Response(status=204, headers=headers)
        if route := self._dispatcher.routes.get(path):
            return await serve_call(self._dispatcher, route, request, body, headers)
        if verb not in ("GET", "HEAD"):
            unknown = CommonReason.UNKNOWN_METHOD.error("There is no such method.")
            return as_response(unknown, headers, 404)
        if request.headers.get("upgrade", "").lower() == "websocket":
            return await self._sockets.serve(request, headers)
        if path == changes.PATH and verb == "GET":
            return await changes.serve_changes(self._dispatcher, request, headers)
        if path == "/readyz":
            found = await self._problems()
            return text_response(503 if found else 200, "\n".join(found or ["ready"]), headers)
        return await serve_file(WEB_FOLDER, request, headers)
