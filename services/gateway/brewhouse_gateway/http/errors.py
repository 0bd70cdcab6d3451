"""The forms of an error on the HTTP port. Each has the same stable reason as on the gRPC port."""

import base64
import json
import math
from urllib.parse import quote

from aiohttp import web

from brewhouse_gateway.http.json_responses import parse
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.grpc_server import STATUS_TRAILER

REASON_HEADER = "brewhouse-reason"

_STATUSES = {
    Code.INVALID_ARGUMENT: 400,
    Code.FAILED_PRECONDITION: 400,
    Code.OUT_OF_RANGE: 400,
    Code.UNAUTHENTICATED: 401,
    Code.PERMISSION_DENIED: 403,
    Code.NOT_FOUND: 404,
    Code.ALREADY_EXISTS: 409,
    Code.ABORTED: 409,
    Code.RESOURCE_EXHAUSTED: 429,
    Code.CANCELLED: 499,
    Code.UNIMPLEMENTED: 501,
    Code.UNAVAILABLE: 503,
    Code.DEADLINE_EXCEEDED: 504,
}


def status_of(error: ApiError) -> int:
    return _STATUSES.get(error.code, 500)


def headers_of(error: ApiError) -> dict[str, str]:
    headers = {REASON_HEADER: error.reason}
    if error.retry_seconds is not None:
        headers["retry-after"] = str(math.ceil(error.retry_seconds))
    if error.code == Code.UNAUTHENTICATED:
        headers["www-authenticate"] = "Bearer"
    return headers


def as_response(error: ApiError, headers: dict[str, str], status: int = 0) -> web.Response:
    """For a request that is no Connect call."""
    headers = headers | headers_of(error) | {"content-type": "application/json"}
    body = json.dumps(as_document(error)).encode()
    return web.Response(body=body, status=status or status_of(error), headers=headers)


def as_document(error: ApiError) -> dict[str, object]:
    code, message = error.code.name.lower(), error.message
    return {"code": code, "message": message, "reason": error.reason, "metadata": error.metadata}


def as_connect_json(error: ApiError) -> bytes:
    """Each detail's fields are shown under `debug`, for clients that only read JSON."""
    details = [
        {
            "type": detail.TypeName(),
            "value": _unpadded_base64(detail.value),
            "debug": json.loads(parse(detail.TypeName(), detail.value).to_json()),
        }
        for detail in error.status().details
    ]
    code = "canceled" if error.code == Code.CANCELLED else error.code.name.lower()
    document = {"code": code, "message": error.message, "details": details}
    return json.dumps(document, ensure_ascii=False).encode()


def as_trailers(error: ApiError) -> bytes:
    """For gRPC-Web."""
    return (
        f"grpc-status: {error.code_number}\r\n"
        f"grpc-message: {quote(error.message, safe='')}\r\n"
        f"{STATUS_TRAILER}: {_unpadded_base64(error.status().SerializeToString())}\r\n"
    ).encode()


def _unpadded_base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")
