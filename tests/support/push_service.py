"""A stand-in for a browser's push service, on loopback, and for the browsers behind it."""

import asyncio
import base64
import json
import re
import secrets
from dataclasses import dataclass, field

import http_ece
import jwt
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from brewhouse.v1.notice_pb2 import PushSubscription
from tests.support.waiting import PATIENCE

ALLOW_LOOPBACK = {"BREWHOUSE_WEBHOOK_ALLOW_HTTP": "on", "BREWHOUSE_WEBHOOK_NETWORKS": "127.0.0.1"}


@dataclass
class Push:
    event: dict
    headers: dict
    contact: str


@dataclass
class Browser:
    """The service answers each push to it with `status` and `headers`."""

    subscription: PushSubscription
    key: ec.EllipticCurvePrivateKey
    server_key: bytes
    status: int = 201
    headers: dict = field(default_factory=dict)
    pushes: list = field(default_factory=list)
    _unread: asyncio.Queue = field(default_factory=asyncio.Queue)

    async def next_push(self):
        return await asyncio.wait_for(self._unread.get(), PATIENCE)


class PushService:
    """Takes only pushes that decrypt, signed with the key that the browser subscribed with."""

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/{name}", self._receive)
        self._server, self._browsers = TestServer(app, host="127.0.0.1"), {}
        await self._server.start_server()
        self.origin = f"http://127.0.0.1:{self._server.port}"
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def new_browser(self, server_key):
        name, key = secrets.token_hex(16), ec.generate_private_key(ec.SECP256R1())
        subscription = PushSubscription(
            endpoint=f"{self.origin}/{name}",
            p256dh=key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint),
            auth=secrets.token_bytes(16),
            origin="https://play.example.com:8443",
        )
        self._browsers[name] = Browser(subscription, key, server_key)
        return self._browsers[name]

    async def subscribe(self, client):
        browser = self.new_browser((await client.notice.get_push_key()).public_key)
        await client.notice.set_push_subscription(subscription=browser.subscription)
        return browser

    async def _receive(self, request):
        browser, body = self._browsers[request.match_info["name"]], await request.read()
        headers = {name.lower(): value for name, value in request.headers.items()}
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", headers["authorization"]).groups()
        assert base64.urlsafe_b64decode(key + "==") == browser.server_key
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), browser.server_key)
        claims = jwt.decode(
            token, signer, ["ES256"], audience=self.origin, options={"require": ["exp", "sub"]}
        )
        assert headers["content-encoding"] == "aes128gcm"
        assert headers["ttl"].isdecimal()
        assert re.fullmatch(r"[\w-]{1,32}", headers["topic"])
        assert len(body) <= 4096
        text = http_ece.decrypt(
            body, private_key=browser.key, auth_secret=browser.subscription.auth
        )
        browser.pushes.append(Push(json.loads(text), headers, claims["sub"]))
        browser._unread.put_nowait(browser.pushes[-1])
        return web.Response(status=browser.status, headers=browser.headers)
