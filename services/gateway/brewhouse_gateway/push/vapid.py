"""The key by which push services know this server, as RFC 8292 describes."""

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid

from brewhouse.v1.notice_pb2 import PushSubscription
from brewhouse_gateway import keys
from brewhouse_gateway.push.subscriptions import origin_of
from brewhouse_server.clock import Clock
from brewhouse_server.store import Store

_TOKEN_SECONDS = 12 * 3600


class PushKey:
    """Every subscription is bound to it, so it is made once and kept with them, in Redis."""

    def __init__(self, store: Store, clock: Clock, contact: str | None) -> None:
        self._store = store
        self._clock = clock
        self._contact = contact

    async def public(self) -> bytes:
        key = (await self._load()).public_key
        return bytes(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))

    async def headers_for(self, subscription: PushSubscription) -> dict[str, str]:
        claims = {
            "aud": origin_of(subscription),
            "sub": self._contact or subscription.origin,
            "exp": self._clock() // 1000 + _TOKEN_SECONDS,
        }
        return dict((await self._load()).sign(claims))

    async def _load(self) -> Vapid:
        if (pem := await self._store.call("GET", keys.PUSH_KEY)) is None:
            (new := Vapid()).generate_keys()
            pem = await self._store.call("SET", keys.PUSH_KEY, new.private_pem(), "NX", "GET")
            pem = pem or new.private_pem()
        # Its strict mode refuses a contact that has a port.
        return Vapid(Vapid.from_pem(pem).private_key, {"no-strict": True})
