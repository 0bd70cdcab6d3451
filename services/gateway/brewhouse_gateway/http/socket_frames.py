"""The socket's frames, in protobuf and in JSON."""

import math
from typing import NamedTuple

from google.protobuf import json_format

from brewhouse.methods import Method
from brewhouse.v1.socket_pb2 import SocketRequest, SocketResponse
from brewhouse_gateway.http.json_requests import from_document, read_object
from brewhouse_gateway.http.json_responses import to_json
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.requests import parse_request


class Frame(NamedTuple):
    head: SocketRequest
    body: object
    """Its request, as bytes or as parsed JSON, or None."""
    is_json: bool


def read_frame(data: bytes | str) -> Frame:
    if isinstance(data, bytes):
        head = parse_request(SocketRequest, data)
        return Frame(head, head.message if head.HasField("message") else None, is_json=False)
    document = read_object(data)
    body = document.pop("message", None)
    return Frame(SocketRequest.FromString(from_document(SocketRequest, document)), body, True)


def response_frame(
    call_id: int, method: Method, response: bytes, *, end: bool, is_json: bool
) -> bytes:
    if not is_json:
        return SocketResponse(id=call_id, message=response, end=end).SerializeToString()
    message = to_json(method.response_type, response)
    return b'{"id":%d,"message":%b%b}' % (call_id, message, b',"end":true' if end else b"")


def last_frame(call_id: int, error: ApiError | None, *, is_json: bool) -> bytes:
    frame = SocketResponse(id=call_id, end=True)
    if error:
        frame.error.code, frame.error.message = error.code_number, error.message
        frame.error.reason = error.reason
        frame.error.metadata.update(error.metadata)
        if error.retry_seconds is not None:
            frame.error.retry_after_ms = math.ceil(error.retry_seconds * 1000)
    if is_json:
        return json_format.MessageToJson(frame, indent=None).encode()
    return frame.SerializeToString()
