"""Turns a request's JSON into protobuf's bytes."""

import json
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from brewhouse.terminal import printable
from brewhouse_gateway.limits.sizes import DEEPEST_JSON
from brewhouse_server.reasons import ApiError, CommonReason

_LONGEST_EXPLANATION = 300


def from_json(kind: type[Message], text: bytes) -> bytes:
    return from_document(kind, read_object(text))


def read_object(text: bytes | str) -> dict[str, Any]:
    try:
        document = json.loads(text) if text.strip() else {}
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise _refusal("The request is not JSON", error) from None
    return _as_object(document)


def from_document(kind: type[Message], document: object) -> bytes:
    """Takes either spelling of a name, and refuses a field or an enum value that is unknown."""
    _check_depth(document)
    try:
        request = json_format.ParseDict(_as_object(document), kind())
    # The parser lets the errors of some wrong types and values through as they are.
    except (json_format.ParseError, ValueError, TypeError, OverflowError, SystemError) as error:
        raise _refusal(f"That is not a {kind.DESCRIPTOR.name}", _innermost(error)) from None
    return request.SerializeToString()


def _as_object(document: object) -> dict[str, Any]:
    if not isinstance(document, dict):
        raise CommonReason.BAD_REQUEST.error("The request must be a JSON object.")
    return document


def _check_depth(document: object) -> None:
    level = [document]
    for _ in range(DEEPEST_JSON):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return
    raise _too_deep()


def _innermost(error: BaseException) -> BaseException:
    """Each level of nesting wraps the parser's error, whose own text has the whole path."""
    while isinstance(error.__cause__, json_format.ParseError):
        error = error.__cause__
    return error


def _too_deep() -> ApiError:
    return CommonReason.BAD_REQUEST.error(f"JSON can be nested at most {DEEPEST_JSON} deep.")


def _refusal(problem: str, cause: BaseException) -> ApiError:
    explanation = printable(str(cause).partition("\n")[0][:_LONGEST_EXPLANATION]).rstrip(".")
    return CommonReason.BAD_REQUEST.error(f"{problem}: {explanation}.")
