"""Which pages of other origins may call the API. No call uses cookies, so none are allowed."""

from collections.abc import Collection

from aiohttp import web

from brewhouse_gateway.http.errors import REASON_HEADER
from brewhouse_server.rpc.grpc_server import STATUS_TRAILER
from brewhouse_server.telemetry.logging import TRACE_HEADER

_EXPOSED_HEADERS = (
    f"{REASON_HEADER}, {TRACE_HEADER}, {STATUS_TRAILER}, retry-after, connect-content-encoding, "
    "grpc-encoding, grpc-status, grpc-message"
)


def cors_headers(request: web.BaseRequest, origins: Collection[str]) -> dict[str, str]:
    """For any response to `request`, which may be a preflight."""
    if not origins:
        return {}
    headers = {"vary": "Origin"}
    origin = "*" if "*" in origins else request.headers.get("origin", "")
    if origin not in origins:
        return headers
    headers["access-control-allow-origin"] = origin
    if request.method != "OPTIONS":
        headers["access-control-expose-headers"] = _EXPOSED_HEADERS
        return headers
    headers["access-control-allow-methods"] = "GET, POST"
    headers["access-control-max-age"] = "7200"
    if (asked := request.headers.get("access-control-request-headers", "")) and asked.isascii():
        headers["access-control-allow-headers"] = asked
    return headers
