"""Sends a ruling so that it applies once, even if its command has to be run again."""

import hashlib
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from google.protobuf.message import DecodeError
from grpc import StatusCode

from brewhouse.client import CallError, Client
from brewhouse.client.methods import new_request_id
from brewhouse.errors import BrewhouseError
from brewhouse.v1.tournament_pb2 import MakeRulingRequest, MakeRulingResponse
from brewhouse_cli.connection import home

_REFUSALS = {
    StatusCode.ALREADY_EXISTS,
    StatusCode.FAILED_PRECONDITION,
    StatusCode.INVALID_ARGUMENT,
    StatusCode.NOT_FOUND,
    StatusCode.OUT_OF_RANGE,
    StatusCode.PERMISSION_DENIED,
}


async def send_once(
    client: Client, make: Callable[[], Awaitable[MakeRulingRequest]]
) -> MakeRulingResponse:
    """A request is kept until it is answered, and the same command line sends it again.

    Its id alone would not do: once it has arrived, "the latest round" may be another.
    """
    file = home() / "rulings" / hashlib.sha256(ascii(sys.argv[1:]).encode()).hexdigest()
    request = _unanswered(file) or await make()
    request.request_id = request.request_id or new_request_id()
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(request.SerializeToString())
        advice = "Run the same command again, and it applies only once."
    except OSError:
        advice = "Look at `rulings` before you try again."
    try:
        reply = await client.tournament.make_ruling.send(request)
    except CallError as error:
        if error.code not in _REFUSALS:
            raise BrewhouseError(f"{error} The ruling may have been made. {advice}") from error
        _forget(file)
        raise
    _forget(file)
    return reply


def _unanswered(file: Path) -> MakeRulingRequest | None:
    with suppress(OSError, DecodeError):
        if (request := MakeRulingRequest.FromString(file.read_bytes())).request_id:
            return request
    return None


def _forget(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
