"""Serves a dispatcher's routes over Connect and gRPC-Web."""

import asyncio

from aiohttp import web
from google.protobuf.descriptor_pb2 import MethodOptions

from brewhouse.methods import Method
from brewhouse_gateway.http.errors import as_response
from brewhouse_gateway.http.protocols import (
    ApiCall,
    ConnectGet,
    ConnectPost,
    ConnectStream,
    GrpcWeb,
    GrpcWebText,
)
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher

_Form = tuple[type[ApiCall], str]
"""A protocol and a codec."""

_CODECS = ("proto", "json")
_GRPC_WEB: dict[str, _Form] = {
    f"application/{name}{suffix}": (protocol, suffix[1:] or "proto")
    for name, protocol in (("grpc-web", GrpcWeb), ("grpc-web-text", GrpcWebText))
    for suffix in ("", "+proto", "+json")
}
_UNARY = _GRPC_WEB | {f"application/{codec}": (ConnectPost, codec) for codec in _CODECS}
_STREAM = _GRPC_WEB | {f"application/connect+{codec}": (ConnectStream, codec) for codec in _CODECS}


async def serve_call(
    dispatcher: Dispatcher,
    route: Route,
    request: web.BaseRequest,
    body: bytes | None,
    headers: dict[str, str],
) -> web.StreamResponse:
    method = route.method
    if request.method != "POST" and not (request.method == "GET" and _takes_get(method)):
        allowed = "GET, POST" if _takes_get(method) else "POST"
        return web.Response(status=405, headers=headers | {"allow": allowed})
    try:
        protocol, codec = _form_of(method, request)
    except ApiError as error:
        return as_response(error, headers, 415)
    call = protocol(method, codec, request, body, headers)
    try:
        if method.client_streaming:
            raise AdmissionReason.NEEDS_NATIVE_GRPC.error(
                f"{method.descriptor.name} needs native gRPC, or the socket."
            )
        if (seconds := call.timeout_seconds()) is None:
            await dispatcher.run(route, call)
        else:
            await asyncio.wait_for(dispatcher.run(route, call), seconds)
    except TimeoutError:
        late = AdmissionReason.DEADLINE_PASSED.error("The call's deadline has passed.")
        return await call.finish(late)
    except ApiError as error:
        return await call.finish(error)
    return await call.finish(None)


def _takes_get(method: Method) -> bool:
    level = method.descriptor.GetOptions().idempotency_level
    return level == MethodOptions.NO_SIDE_EFFECTS and not method.server_streaming


def _form_of(method: Method, request: web.BaseRequest) -> _Form:
    if request.method == "GET":
        if (codec := request.query.get("encoding", "")) not in _CODECS:
            raise CommonReason.BAD_REQUEST.error("Add `encoding=json` or `encoding=proto`.")
        return ConnectGet, codec
    content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if form := (_STREAM if method.server_streaming else _UNARY).get(content_type):
        return form
    if content_type.partition("+")[0] == "application/grpc":
        raise AdmissionReason.NEEDS_NATIVE_GRPC.error(
            "This port takes JSON and gRPC-Web. Native gRPC has a port of its own."
        )
    wanted = "application/connect+json" if method.server_streaming else "application/json"
    raise CommonReason.BAD_REQUEST.error(
        f"Send `content-type: {wanted}`, or its protobuf or gRPC-Web kind."
    )
