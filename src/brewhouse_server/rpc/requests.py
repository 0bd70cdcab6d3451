"""The checks that any handler makes of a request."""

from typing import TypeVar

from google.protobuf.message import DecodeError, Message

from brewhouse_server.reasons import CommonReason

_M = TypeVar("_M", bound=Message)

_LONGEST_REQUEST_ID = 64


def parse_request(kind: type[_M], data: bytes | None) -> _M:
    if data is None:
        raise CommonReason.BAD_REQUEST.error("The call ended before its request arrived.")
    try:
        return kind.FromString(data)
    except DecodeError:
        raise CommonReason.BAD_REQUEST.error(f"That is not a {kind.DESCRIPTOR.name}.") from None


def check_request_id(request_id: str) -> None:
    if not 1 <= len(request_id) <= _LONGEST_REQUEST_ID:
        raise CommonReason.BAD_REQUEST.error(
            f"A request_id must have 1 to {_LONGEST_REQUEST_ID} characters."
        )
