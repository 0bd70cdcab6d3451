"""Identifiers, which are always safe inside a key, a URL or a file name."""

import base64
import hashlib
import re
import secrets

_ID_BYTES = 15
_ID = re.compile("[a-z2-7]{24}")


def new_id() -> str:
    return _spell(secrets.token_bytes(_ID_BYTES))


def derived_id(source: str) -> str:
    """The same id for the same source, so that asking twice makes one thing."""
    return _spell(hashlib.sha256(source.encode()).digest()[:_ID_BYTES])


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def _spell(value: bytes) -> str:
    return base64.b32encode(value).decode().lower()
