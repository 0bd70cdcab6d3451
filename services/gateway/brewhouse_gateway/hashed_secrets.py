"""Random secrets, of which only a hash is kept."""

import hashlib
import hmac
import secrets


def new_secret() -> str:
    """256 random bits, which is why a fast hash with no salt is enough."""
    return secrets.token_urlsafe(32)


def secret_hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


def matches(secret: str, stored_hash: bytes) -> bool:
    return hmac.compare_digest(secret_hash(secret), stored_hash)
