"""Identifiers, which are always safe inside a key, a URL or a file name."""

import base64
import hashlib
import re
import secrets

from brewhouse.runtime.reasons import General

_ID_BYTES = 15
_ID = re.compile("[a-z2-7]{24}")
_LONGEST_REQUEST_ID = 64


def new_id() -> str:
    return _spell(secrets.token_bytes(_ID_BYTES))


def derived_id(source: str) -> str:
    """The same id for the same source, so that asking twice makes one thing."""
    return _spell(hashlib.sha256(source.encode()).digest()[:_ID_BYTES])


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def check_request_id(request_id: str) -> None:
    if not 1 <= len(request_id) <= _LONGEST_REQUEST_ID:
        raise General.BAD_REQUEST.error(
            f"A request_id must have 1 to {_LONGEST_REQUEST_ID} characters."
        )


def _spell(value: bytes) -> str:
    return base64.b32encode(value).decode().lower()
