"""An OpenID Connect provider on loopback."""

import asyncio
import secrets
from functools import cache

import jwt
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

CLIENT_ID = "com.example.brew"


@cache
def private_key(key_id):
    if key_id == "p521":
        return "ES512", ec.generate_private_key(ec.SECP521R1())
    if key_id.startswith("rsa"):
        return "RS256", rsa.generate_private_key(65537, 2048)
    return "ES256", ec.generate_private_key(ec.SECP256R1())


def apple_key():
    pem = private_key("p8")[1].private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return {"team_id": "TEAM567890", "key_id": "KEY4567890", "private_key": pem.decode()}


class LoopbackProvider:
    """It also trades codes for tokens, and revokes those, as Apple does."""

    def __init__(self, clock):
        self.key_ids = ["rsa", "ec", "p521"]
        self.configuration = {}
        self.fetches = 0
        self.down = False
        self.codes = {}  # the subject of each that is unused
        self.refresh_tokens = set()
        self.answering = asyncio.Event()
        self.answering.set()
        self._clock = clock

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/.well-known/openid-configuration", self._configuration)
        app.router.add_get("/keys", self._keys)
        app.router.add_post("/{endpoint:token|revoke}", self._post)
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

    def authorization_code(self, subject):
        self.codes[code := secrets.token_hex()] = subject
        return {"code": code}

    async def _post(self, request):
        form, key = await request.post(), apple_key()
        if self.down:
            return web.Response(status=503)
        assert jwt.get_unverified_header(form["client_secret"])["kid"] == key["key_id"]
        expected = {"audience": self.issuer, "issuer": key["team_id"], "subject": CLIENT_ID}
        jwt.decode(form["client_secret"], private_key("p8")[1].public_key(), ["ES256"], **expected)
        assert form["client_id"] == CLIENT_ID
        if request.match_info["endpoint"] == "revoke":
            self.refresh_tokens.discard(form["token"])
            return web.Response()
        if form["grant_type"] != "authorization_code" or form["code"] not in self.codes:
            return web.json_response({"error": "invalid_grant"}, status=400)
        self.refresh_tokens.add(token := secrets.token_hex())
        id_token = self.id_token(None, sub=self.codes.pop(form["code"]))
        return web.json_response({"refresh_token": token, "id_token": id_token})

    async def _configuration(self, _request):
        self.fetches += 1
        await self.answering.wait()
        document = {
            "issuer": self.issuer,
            "jwks_uri": f"{self.issuer}/keys",
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "revocation_endpoint": f"{self.issuer}/revoke",
        } | self.configuration
        return web.json_response(document, status=503 if self.down else 200)

    async def _keys(self, _request):
        keys = []
        for key_id in self.key_ids:
            algorithm, key = private_key(key_id)
            public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
            keys.append(public | {"kid": key_id, "alg": algorithm, "use": "sig"})
        return web.json_response({"keys": keys})
