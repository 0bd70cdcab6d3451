"""Which other sites' pages may call the API. No call uses cookies, so none are allowed."""

from collections.abc import Collection, Mapping

from brewhouse_gateway.http.errors import REASON_HEADER
from brewhouse_server.telemetry.logging import TRACE_HEADER

_EXPOSED = ", ".join(
    (
        REASON_HEADER,
        TRACE_HEADER,
        "retry-after",
        "connect-content-encoding",
        "grpc-encoding",
        "grpc-status",
        "grpc-message",
        "grpc-status-details-bin",
    )
)


def cors_headers(origins: Collection[str], verb: str, request: Mapping[str, str]) -> dict[str, str]:
    if not origins:
        return {}
    headers = {"vary": "Origin"}
    origin = "*" if "*" in origins else request.get("origin")
    if origin is None or origin not in origins:
        return headers
    headers["access-control-allow-origin"] = origin
    if verb != "OPTIONS":
        return {**headers, "access-control-expose-headers": _EXPOSED}
    return {
        **headers,
        "access-control-allow-methods": "GET, POST",
        "access-control-allow-headers": request.get("access-control-request-headers", ""),
        "access-control-max-age": "7200",
    }
