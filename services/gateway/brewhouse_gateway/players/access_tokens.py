"""Short-lived signed tokens that name a player's device."""

import hashlib
import hmac
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import jwt

from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.clock import Clock

_ALGORITHM = "HS256"
_AUDIENCE = "brewhouse/access/1"


class Claims(NamedTuple):
    player_id: str
    device_id: str
    generation: int
    """Of the refresh token that came with this one."""
    expire_time_ms: int


class AccessTokens:
    """The first key signs, and all are accepted, so keys can be rotated with nobody noticing."""

    def __init__(self, keys: Sequence[str], lifetime_seconds: int, clock: Clock) -> None:
        self.lifetime_seconds = lifetime_seconds
        self._clock = clock
        # Hashed, so that any text will do as a key: PyJWT refuses those that look like PEM.
        derived = [hashlib.sha256(key.encode()).hexdigest().encode() for key in keys]
        self._keys = {hmac.digest(key, b"id", "sha256").hex()[:8]: key for key in derived}
        self._verified = lru_cache(maxsize=10_000)(self._verify)

    def issue(self, player_id: str, device_id: str, generation: int) -> str:
        key_id, key = next(iter(self._keys.items()))
        expiry = math.ceil(self._clock() / 1000) + self.lifetime_seconds
        claims = {"sub": player_id, "sid": device_id, "gen": generation, "exp": expiry}
        return jwt.encode({**claims, "aud": _AUDIENCE}, key, _ALGORITHM, headers={"kid": key_id})

    def read(self, token: str) -> Claims:
        claims = self._verified(token)
        if claims.expire_time_ms <= self._clock():
            raise AdmissionReason.TOKEN_EXPIRED.error("The access token has expired.")
        return claims

    def seal(self, text: str) -> str:
        """Shows later, while its key is still listed, that this server wrote `text`."""
        return _seal(next(iter(self._keys.values())), text)

    def is_sealed(self, text: str, seal: str) -> bool:
        seals = (_seal(key, text).encode() for key in self._keys.values())
        return any(hmac.compare_digest(genuine, seal.encode()) for genuine in seals)

    def _verify(self, token: str) -> Claims:
        try:
            key = self._keys[jwt.get_unverified_header(token)["kid"]]
            claims = jwt.decode(
                token, key, [_ALGORITHM], audience=_AUDIENCE, options={"verify_exp": False}
            )
        except (jwt.PyJWTError, KeyError):
            raise AdmissionReason.TOKEN_INVALID.error(
                "That is not this server's access token."
            ) from None
        return Claims(claims["sub"], claims["sid"], claims["gen"], claims["exp"] * 1000)


def _seal(key: bytes, text: str) -> str:
    # A JWT's signed part has no space, so a seal can never pass for a token's signature.
    return hmac.digest(key, f"seal {text}".encode(), "sha256").hex()[:32]
