"""Why a call fails: a status code, a stable reason and a sentence."""

from datetime import timedelta
from enum import Enum
from typing import Any, Self

from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode as Code

from brewhouse.errors import BrewhouseError

__all__ = ["ApiError", "Code", "CommonReason", "Reason", "describe"]

_DOMAIN = "brewhouse"
_CODES = {code.value[0]: code for code in Code}


class ApiError(BrewhouseError):
    """A refusal or a failure, as the caller will get it."""

    def __init__(
        self, code: Code, reason: str, message: str, retry_seconds: float | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.message = message
        self.retry_seconds = retry_seconds
        self.metadata: dict[str, str] = {}

    @property
    def code_number(self) -> int:
        return int(self.code.value[0])

    def status(self) -> Any:
        """As a google.rpc.Status."""
        status = status_pb2.Status(code=self.code_number, message=self.message)
        info = error_details_pb2.ErrorInfo(
            reason=self.reason, domain=_DOMAIN, metadata=self.metadata
        )
        status.details.add().Pack(info)
        if self.retry_seconds is not None:
            retry = error_details_pb2.RetryInfo(retry_delay=timedelta(seconds=self.retry_seconds))
            status.details.add().Pack(retry)
        return status

    @classmethod
    def from_status(cls, serialized: bytes) -> Self:
        status = status_pb2.Status.FromString(serialized)
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        retry_seconds = None
        for detail in status.details:
            if detail.Unpack(retry):
                retry_seconds = retry.retry_delay.ToTimedelta().total_seconds()
            else:
                detail.Unpack(info)
        error = cls(_CODES[status.code], info.reason, status.message, retry_seconds)
        error.metadata.update(info.metadata)
        return error


def describe(failure: BaseException) -> str:
    """For the operator: a failure with its reason, which redis-py leaves out of a repr."""
    if isinstance(failure, ApiError) and failure.__cause__:
        failure = failure.__cause__
    return str(failure) or type(failure).__name__


class Reason(Enum):
    """The base of each list of reasons. A member is a code, and advice for docs/errors.md."""

    code: Code
    advice: str

    def __new__(cls, code: Code, advice: str) -> Self:
        member = object.__new__(cls)
        # Numbered, so that two reasons with the same advice don't become aliases.
        member._value_ = len(cls.__members__)
        member.code, member.advice = code, advice
        return member

    def error(self, message: str, retry_seconds: float | None = None) -> ApiError:
        return ApiError(self.code, self.name, message, retry_seconds)


class CommonReason(Reason):
    """Reasons that any call can fail with."""

    BAD_REQUEST = Code.INVALID_ARGUMENT, "Fix the field that the message names."
    BAD_PAGE_TOKEN = Code.INVALID_ARGUMENT, "Start again with an empty `page_token`."
    UNKNOWN_METHOD = Code.UNIMPLEMENTED, "Check the method's name. The server may be older."
    NOT_A_SERVICE = Code.UNAUTHENTICATED, "This is an internal port. Call the gateway."
    STORE_UNAVAILABLE = Code.UNAVAILABLE, "Repeat the call unchanged. It may have taken effect."
    STORE_FULL = Code.RESOURCE_EXHAUSTED, "Try later. Games that have started go on."
    SERVICE_UNAVAILABLE = Code.UNAVAILABLE, "Repeat the call unchanged, with backoff."
    SHUTTING_DOWN = Code.UNAVAILABLE, "Repeat the call, or resume the stream, at once."
    OVERLOADED = Code.RESOURCE_EXHAUSTED, "Wait for the delay in `RetryInfo`, then repeat the call."
    SLOW_READER = Code.RESOURCE_EXHAUSTED, "Resume the stream from your last version, and keep up."
    INTERNAL = Code.INTERNAL, "Report it to the operator, with the request id in the message."
