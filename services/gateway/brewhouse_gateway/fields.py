"""Checks on the fields that several of the gateway's own calls share."""

from brewhouse.ids import derived_id, new_id
from brewhouse.names import BadNameError, checked_name
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.requests import check_request_id


def display_name(typed: str) -> str:
    try:
        return checked_name(typed)
    except BadNameError as error:
        raise AccountReason.NAME_INVALID.error(str(error)) from None


def check_length(field: str, text: str, shortest: int, longest: int) -> None:
    if not shortest <= len(text) <= longest:
        raise CommonReason.BAD_REQUEST.error(
            f"`{field}` must have {shortest} to {longest} characters."
        )


def id_for_request(scope: str, request_id: str) -> str:
    """An id that is the same when a request is repeated, or a new one if it has no `request_id`."""
    if not request_id:
        return new_id()
    check_request_id(request_id)
    return derived_id(f"{scope}/{request_id}")
