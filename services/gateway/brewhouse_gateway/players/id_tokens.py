"""Validates an ID token, as section 3.1.3.7 of OpenID Connect Core 1.0 lays down."""

import hashlib
from collections.abc import Collection, Iterable
from typing import Any

import jwt

from brewhouse.v1.app_pb2 import Audience
from brewhouse.v1.player_pb2 import Identity
from brewhouse_gateway.players.providers import Provider
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError

_LEEWAY_SECONDS = 60
_LONGEST_SUBJECT = 255
# Google leaves the scheme out of some tokens.
_ISSUER_SPELLINGS = {"accounts.google.com": "https://accounts.google.com"}


class IdTokens:
    def __init__(self, issuers: Iterable[str], clock: Clock) -> None:
        self.providers = {issuer: Provider(issuer, clock) for issuer in issuers}
        self._clock = clock

    async def identity_in(
        self, id_token: str, nonce: str, audiences: Collection[Audience]
    ) -> Identity:
        issuer, claims = await self._signed_claims(id_token)
        _check_audience(claims, [each.client_id for each in audiences if each.issuer == issuer])
        self._check_times(claims)
        # Apple's samples give the provider the nonce's hash, and keep the nonce itself back.
        if claims.get("nonce") not in (nonce, hashlib.sha256(nonce.encode()).hexdigest()):
            raise _invalid("was issued for another nonce")
        subject = claims.get("sub")
        if not (
            isinstance(subject, str) and subject.isascii() and 0 < len(subject) <= _LONGEST_SUBJECT
        ):
            raise _invalid("has no proper `sub`")
        return Identity(issuer=issuer, subject=subject)

    async def _signed_claims(self, id_token: str) -> tuple[str, dict[str, Any]]:
        try:
            token = jwt.decode_complete(id_token, options={"verify_signature": False})
        except (jwt.PyJWTError, RecursionError):
            raise _invalid("is not a JWT") from None
        named = str(token["payload"].get("iss"))
        provider = self.providers.get(_ISSUER_SPELLINGS.get(named, named))
        if provider is None:
            raise AccountReason.ISSUER_NOT_TRUSTED.error(
                "This server does not trust the ID token's issuer."
            )
        key = await provider.key(token["header"].get("kid"))
        if key is None:
            raise _invalid("is signed with a key that its issuer does not list")
        try:
            jwt.PyJWS().decode(id_token, key, algorithms=[key.algorithm_name])
        except jwt.PyJWTError:
            raise _invalid("has a wrong signature") from None
        return provider.issuer, token["payload"]

    def _check_times(self, claims: dict[str, Any]) -> None:
        now = self._clock() / 1000
        expiry, issue, start = claims.get("exp"), claims.get("iat"), claims.get("nbf", 0)
        if not (
            isinstance(expiry, int | float)
            and isinstance(issue, int | float)
            and isinstance(start, int | float)
        ):
            raise _invalid("needs `exp` and `iat`, as numbers")
        if not now - _LEEWAY_SECONDS < expiry:
            raise _invalid("has expired")
        if max(issue, start) > now + _LEEWAY_SECONDS:
            raise _invalid("is not valid yet")


def _check_audience(claims: dict[str, Any], client_ids: list[str]) -> None:
    named = claims.get("aud")
    audiences = named if isinstance(named, list) else [named]
    if not audiences or any(audience not in client_ids for audience in audiences):
        raise _invalid("has an `aud` that the app has not registered")
    if "azp" in claims and claims["azp"] not in client_ids:
        raise _invalid("has an `azp` that the app has not registered")


def _invalid(fault: str) -> ApiError:
    return AccountReason.ID_TOKEN_INVALID.error(f"The ID token {fault}.")
