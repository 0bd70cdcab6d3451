"""The one error that a call raises, whichever protocol carried it."""

from collections.abc import Iterable, Mapping

from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from grpc import StatusCode

from brewhouse.errors import BrewhouseError

_CODES_BY_NUMBER = {code.value[0]: code for code in StatusCode}


class CallError(BrewhouseError):
    """A call failed. `str(error)` is a sentence for a person, and `reason` a name for code.

    `reason` is one of docs/errors.md, or empty if the failure was on the way to the server.
    """

    def __init__(
        self,
        code: StatusCode,
        sentence: str,
        reason: str = "",
        *,
        metadata: Mapping[str, str] | None = None,
        retry_after_seconds: float | None = None,
    ) -> None:
        super().__init__(sentence)
        self.code = code
        self.reason = reason
        self.metadata = dict(metadata or {})
        self.retry_after_seconds = retry_after_seconds

    def __repr__(self) -> str:
        return f"CallError({self.code.name}, {str(self)!r}, {self.reason!r})"


def code_numbered(number: int) -> StatusCode:
    return _CODES_BY_NUMBER.get(number, StatusCode.UNKNOWN)


def from_status(code: StatusCode, sentence: str, details: Iterable[tuple[str, bytes]]) -> CallError:
    """The error for a status whose details are pairs of a message's full name and its bytes."""
    known = dict(details)
    info = ErrorInfo.FromString(known.get("google.rpc.ErrorInfo", b""))
    retry_after = None
    if (retry := known.get("google.rpc.RetryInfo")) is not None:
        retry_after = RetryInfo.FromString(retry).retry_delay.ToMilliseconds() / 1000
    return CallError(
        code, sentence, info.reason, metadata=info.metadata, retry_after_seconds=retry_after
    )


def no_answer(address: str, cause: object) -> CallError:
    why = str(cause).rstrip(".") or "it took too long"
    return CallError(StatusCode.UNAVAILABLE, f"No answer from {address}: {why}.")
