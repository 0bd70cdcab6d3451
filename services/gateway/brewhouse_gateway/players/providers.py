"""Finds and keeps the signing keys and the addresses of an OpenID Connect provider."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import jwt
import structlog

from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError

FRESH_MS = 3_600_000
USABLE_MS = 24 * FRESH_MS
"""How long keys go on being used while the provider can't be reached."""
PAUSE_MS = 10_000
"""Between fetches, so that tokens with made-up key ids can't make us flood the provider."""

# Never a shared secret's algorithm, or the public key would serve as the secret.
_ALGORITHMS = frozenset(
    {"EdDSA"} | {f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)}
)
_LARGEST_DOCUMENT = 1 << 20
_TIMEOUT = aiohttp.ClientTimeout(total=5)

_log = structlog.get_logger()


def is_secure_url(url: str) -> bool:
    """HTTPS, or plain HTTP to this machine, as for a provider in a test."""
    parts = urlsplit(url)
    if parts.scheme == "http":
        with suppress(ValueError):
            return parts.hostname == "localhost" or ip_address(parts.hostname or "").is_loopback
    return parts.scheme == "https" and bool(parts.hostname)


class Provider:
    def __init__(self, issuer: str, clock: Clock) -> None:
        self.issuer = issuer
        self._clock = clock
        self._keys: list[jwt.PyJWK] = []
        self._configuration: dict[str, Any] = {}
        self._fetch_time_ms = -USABLE_MS
        self._pause_end_ms = 0
        self._failing = False
        self._fetching = asyncio.Lock()

    async def key(self, key_id: str | None) -> jwt.PyJWK | None:
        """None if the provider has no such key. One that is new to us may have been rotated in."""
        if (key := self._known(key_id, FRESH_MS)) is not None:
            return key
        await self._refresh_unless(lambda: self._known(key_id, FRESH_MS) is not None)
        key = self._known(key_id, USABLE_MS)
        if key is None and self._failing:
            raise self._unreachable()
        return key

    async def endpoint(self, name: str) -> str:
        """An address from its discovery document, such as "token_endpoint"."""
        await self._refresh_unless(lambda: self._clock() - self._fetch_time_ms < FRESH_MS)
        if not self._is_safe(url := str(self._configuration.get(name))):
            raise self._unreachable()
        return url

    async def post(self, endpoint: str, form: dict[str, str]) -> dict[str, Any]:
        """Its answer. A refusal has an `error`, as OAuth 2.0 lays down."""
        url = await self.endpoint(endpoint)
        try:
            async with (
                aiohttp.ClientSession(timeout=_TIMEOUT) as session,
                session.post(url, data=form, allow_redirects=False) as response,
            ):
                if response.status not in (200, 400, 401):
                    raise self._unreachable()
                return await _document(response)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise self._unreachable() from error

    async def _refresh_unless(self, is_enough: Callable[[], bool]) -> None:
        async with self._fetching:
            if not is_enough() and self._clock() >= self._pause_end_ms:
                await self._refresh()
                if not is_enough():
                    self._pause_end_ms = self._clock() + PAUSE_MS

    def _is_safe(self, url: str) -> bool:
        """A provider on the internet must not be able to point us at this machine."""
        return is_secure_url(url) and urlsplit(url).scheme in (
            "https",
            urlsplit(self.issuer).scheme,
        )

    def _unreachable(self) -> ApiError:
        return AccountReason.PROVIDER_UNAVAILABLE.error(f"{self.issuer} can't be reached.")

    def _known(self, key_id: str | None, oldest_ms: int) -> jwt.PyJWK | None:
        if self._clock() - self._fetch_time_ms >= oldest_ms:
            return None
        # A token may leave its key unnamed only when there is just one.
        found = [key for key in self._keys if key_id in (None, key.key_id)]
        return found[0] if len(found) == 1 else None

    async def _refresh(self) -> None:
        try:
            self._keys = await self._fetch_keys()
        except (aiohttp.ClientError, TimeoutError, ValueError, jwt.PyJWTError) as error:
            _log.warning("provider's keys not fetched", issuer=self.issuer, error=repr(error))
            self._failing = True
        else:
            self._fetch_time_ms, self._failing = self._clock(), False

    async def _fetch_keys(self) -> list[jwt.PyJWK]:
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
            discovery = f"{self.issuer.rstrip('/')}/.well-known/openid-configuration"
            configuration = await _fetch(session, discovery)
            keys_url = str(configuration.get("jwks_uri"))
            if configuration.get("issuer") != self.issuer:
                raise ValueError("its configuration names another issuer")
            if not self._is_safe(keys_url):
                raise ValueError("its jwks_uri is not an https:// address")
            keys = jwt.PyJWKSet.from_dict(await _fetch(session, keys_url)).keys
        self._configuration = configuration
        return [
            key
            for key in keys
            if key.algorithm_name in _ALGORITHMS and key.public_key_use in (None, "sig")
        ]


async def _fetch(session: aiohttp.ClientSession, url: str) -> dict[str, Any]:
    async with session.get(url, allow_redirects=False, raise_for_status=True) as response:
        return await _document(response)


async def _document(response: aiohttp.ClientResponse) -> dict[str, Any]:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > _LARGEST_DOCUMENT:
            raise ValueError(f"{response.url} is too large")
    document = json.loads(body or "{}")
    if not isinstance(document, dict):
        raise ValueError(f"{response.url} is not a JSON object")
    return document
