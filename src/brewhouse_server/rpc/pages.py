"""Page sizes, and opaque page tokens.

A token is not a secret and not signed: its check only catches one that was damaged, or that
belongs to another list. So a position is checked like any other input.
"""

import base64
import hashlib
import re

from brewhouse_server.reasons import CommonReason

_CHECK_BYTES = 6


def page_size(asked: int, *, default: int, most: int) -> int:
    return min(asked or default, most)


def page_token(scope: str, position: str | int) -> str:
    """A token for `position` in the list that `scope` names."""
    body = str(position).encode()
    check = hashlib.sha256(scope.encode() + b"\0" + body).digest()[:_CHECK_BYTES]
    return base64.urlsafe_b64encode(check + body).decode().rstrip("=")


def page_position(scope: str, token: str, pattern: str = ".*") -> str | None:
    """The position that `token` was made for, which matches `pattern`. None on the first page."""
    if not token:
        return None
    try:
        position = base64.urlsafe_b64decode(token + "==")[_CHECK_BYTES:].decode()
    except ValueError:
        position = ""
    if page_token(scope, position) != token or not re.fullmatch(pattern, position):
        raise CommonReason.BAD_PAGE_TOKEN.error("That page token did not come from this list.")
    return position


def page_number(scope: str, token: str) -> int:
    """A position that is a whole number, or 0 on the first page."""
    return int(page_position(scope, token, "[0-9]{1,15}") or 0)
