"""Gives every error of the HTTP port a stable reason, as on the gRPC port."""

import math
from typing import Any

from connectrpc.code import Code as ConnectCode
from connectrpc.errors import ConnectError
from connectrpc.request import RequestContext
from starlette.responses import JSONResponse, Response

from brewhouse.terminal import printable
from brewhouse_gateway.http.json_responses import parse
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, Code, CommonReason

REASON_HEADER = "brewhouse-reason"

_STATUSES = {
    Code.INVALID_ARGUMENT: 400,
    Code.OUT_OF_RANGE: 400,
    Code.UNAUTHENTICATED: 401,
    Code.PERMISSION_DENIED: 403,
    Code.RESOURCE_EXHAUSTED: 429,
    Code.UNAVAILABLE: 503,
}


class TranslateErrors:
    """An interceptor that hears of every error, those raised before a handler runs included."""

    async def on_start(self, ctx: RequestContext[Any, Any]) -> None:
        pass

    async def on_end(
        self, token: None, ctx: RequestContext[Any, Any], error: Exception | None
    ) -> None:
        if isinstance(error, ConnectError) and error.code != ConnectCode.CANCELED:
            error = _with_reason(error)
        if not isinstance(error, ApiError):
            return
        ctx.response_headers.update(_headers_of(error))
        code = (
            ConnectCode.CANCELED if error.code == Code.CANCELLED else ConnectCode[error.code.name]
        )
        # Given as messages, their fields are shown under `debug`, for clients that only read JSON.
        details = [parse(one.TypeName(), one.value) for one in error.status().details]
        raise ConnectError(code, error.message, details)


def as_response(error: ApiError, status: int = 0) -> Response:
    """For a request that is no Connect call."""
    status = status or _STATUSES.get(error.code, 500)
    return JSONResponse(as_document(error), status, _headers_of(error))


def as_document(error: ApiError) -> dict[str, object]:
    code, message = error.code.name.lower(), error.message
    return {"code": code, "message": message, "reason": error.reason, "metadata": error.metadata}


def _headers_of(error: ApiError) -> dict[str, str]:
    headers = {REASON_HEADER: error.reason}
    if error.retry_seconds is not None:
        headers["retry-after"] = str(math.ceil(error.retry_seconds))
    if error.code == Code.UNAUTHENTICATED:
        headers["www-authenticate"] = "Bearer"
    return headers


def _with_reason(error: ConnectError) -> ApiError:
    """The library's own errors are all about a request's framing, size or deadline."""
    if error.code == ConnectCode.RESOURCE_EXHAUSTED:
        return AdmissionReason.REQUEST_TOO_LARGE.error("The request is too large.")
    if error.code == ConnectCode.DEADLINE_EXCEEDED:
        return AdmissionReason.DEADLINE_PASSED.error("The call's deadline has passed.")
    return CommonReason.BAD_REQUEST.error(f"The request can't be read: {printable(error.message)}.")
