"""Page tokens for admins' lists, in which a position is a number above zero."""

import re

from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.pages import page_position, page_token

PAGE_SIZE = 100


def token_for(scope: str, number: int) -> str:
    return page_token(scope, str(number)) if number else ""


def number_in(scope: str, token: str) -> int:
    """Zero for the first page."""
    position = page_position(scope, token) or "0"
    if not re.fullmatch("[0-9]{1,9}", position):
        raise CommonReason.BAD_PAGE_TOKEN.error("That page token did not come from this list.")
    return int(position)
