"""An error as a Play stream carries it, without ending."""

from brewhouse.v1.game_pb2 import PlayResponse, Refusal
from brewhouse_server.reasons import ApiError


def play_refusal(request_id: str, error: ApiError) -> PlayResponse:
    status = Refusal.Status(code=error.code_number, message=error.message, reason=error.reason)
    return PlayResponse(refusal=Refusal(request_id=request_id, status=status))
