"""Has each signing key vouch for the next, though an engine is given only one of them.

The key in use is kept in Redis, encrypted with the service token, which Redis never holds.
"""

import hmac
import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from brewhouse.game.signing import SigningKey

_FORMAT = b"\x01"
_NONCE_BYTES = 12


def wrap(private_key: bytes, service_token: str) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return _FORMAT + nonce + _cipher(service_token).encrypt(nonce, private_key, _FORMAT)


def unwrap(wrapped: bytes, service_token: str) -> SigningKey | None:
    """None if it was wrapped with another token."""
    nonce, sealed = wrapped[1 : 1 + _NONCE_BYTES], wrapped[1 + _NONCE_BYTES :]
    try:
        return SigningKey(_cipher(service_token).decrypt(nonce, sealed, wrapped[:1]))
    except InvalidTag:
        return None


def _cipher(service_token: str) -> AESGCM:
    return AESGCM(hmac.digest(service_token.encode(), b"brewhouse/wrapped-signer/1", "sha256"))
