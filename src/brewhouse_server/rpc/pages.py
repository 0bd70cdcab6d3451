"""Opaque page tokens.

A token is not a secret and not signed: its check only catches one that was damaged, or that
belongs to another list. A position must still be validated like any other input.
"""

import base64
import hashlib

from brewhouse_server.reasons import CommonReason

_CHECK_BYTES = 6


def page_token(scope: str, position: str) -> str:
    """A token for `position` in the list that `scope` names."""
    body = position.encode()
    check = hashlib.sha256(scope.encode() + b"\0" + body).digest()[:_CHECK_BYTES]
    return base64.urlsafe_b64encode(check + body).decode().rstrip("=")


def page_position(scope: str, token: str) -> str | None:
    """The position that `token` was made for, or None for the first page."""
    if not token:
        return None
    try:
        position = base64.urlsafe_b64decode(token + "==")[_CHECK_BYTES:].decode()
    except ValueError:
        position = ""
    if page_token(scope, position) != token:
        raise CommonReason.BAD_PAGE_TOKEN.error("That page token did not come from this list.")
    return position
