"""An OpenID Connect provider on loopback."""

import asyncio
from functools import cache

import jwt
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec, rsa

CLIENT_ID = "com.example.brew"


@cache
def private_key(key_id):
    if key_id == "p521":
        return "ES512", ec.generate_private_key(ec.SECP521R1())
    if key_id.startswith("rsa"):
        return "RS256", rsa.generate_private_key(65537, 2048)
    return "ES256", ec.generate_private_key(ec.SECP256R1())


class LoopbackProvider:
    def __init__(self, clock):
        self.key_ids = ["rsa", "ec", "p521"]
        self.configuration = {}
        self.fetches = 0
        self.down = False
        self.answering = asyncio.Event()
        self.answering.set()
        self._clock = clock

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/.well-known/openid-configuration", self._configuration)
        app.router.add_get("/keys", self._keys)
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        self.issuer = f"http://127.0.0.1:{self._server.port}"
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def claims(self, for_nonce, **changes):
        now = self._clock() // 1000
        usual = {"iss": self.issuer, "sub": "ada", "aud": CLIENT_ID, "iat": now, "exp": now + 600}
        claims = usual | {"nonce": for_nonce} | changes
        return {name: value for name, value in claims.items() if value is not None}

    def id_token(self, for_nonce, key_id="ec", signed_with=None, **changes):
        algorithm, key = private_key(signed_with or key_id)
        return jwt.encode(self.claims(for_nonce, **changes), key, algorithm, {"kid": key_id})

    async def _configuration(self, _request):
        self.fetches += 1
        await self.answering.wait()
        document = {"issuer": self.issuer, "jwks_uri": f"{self.issuer}/keys"} | self.configuration
        return web.json_response(document, status=503 if self.down else 200)

    async def _keys(self, _request):
        keys = []
        for key_id in self.key_ids:
            algorithm, key = private_key(key_id)
            public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
            keys.append(public | {"kid": key_id, "alg": algorithm, "use": "sig"})
        return web.json_response({"keys": keys})
