"""Gets and revokes Apple's tokens. Apple demands the revocation when an account is deleted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import jwt
import structlog

from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredGrant
from brewhouse.v1.app_pb2 import AppleKey
from brewhouse.v1.player_pb2 import AuthorizationCode, Identity
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.players.providers import Provider
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError

_SECRET_SECONDS = 300

_log = structlog.get_logger()


@dataclass(frozen=True)
class AppleGrants:
    issuer: str
    providers: Mapping[str, Provider]
    apps: Apps
    key_without_app: AppleKey | None
    clock: Clock

    async def is_lacking(self, account: StoredAccount, identity: Identity) -> bool:
        """Whether the account should have a grant for this identity, and has none."""
        if identity.issuer != self.issuer or any(g.identity == identity for g in account.grants):
            return False
        return await self._key_for(account) is not None

    async def obtain(
        self, account: StoredAccount, identity: Identity, id_token: str, code: AuthorizationCode
    ) -> StoredGrant:
        """`id_token` has been checked, and is the identity's."""
        if not code.code:
            raise _invalid("Send Apple's `authorization_code` with its ID token.")
        client_id = str(_claims(id_token)["aud"])
        form = {"grant_type": "authorization_code", "code": code.code}
        form |= {"redirect_uri": code.redirect_uri} if code.redirect_uri else {}
        answer = await self._post(account, client_id, "token_endpoint", form)
        if "refresh_token" not in answer:
            raise _invalid(f"Apple refused the authorization code: {answer.get('error')}.")
        if _claims(str(answer.get("id_token"))).get("sub") != identity.subject:
            raise _invalid("The authorization code is for another person than the ID token.")
        token = str(answer["refresh_token"])
        return StoredGrant(identity=identity, client_id=client_id, refresh_token=token)

    async def revoke(self, account: StoredAccount, only: Identity | None = None) -> None:
        """Raises while Apple can't be reached. A refusal is final, so it is only logged."""
        for grant in account.grants:
            if only is None or grant.identity == only:
                form = {"token": grant.refresh_token, "token_type_hint": "refresh_token"}
                answer = await self._post(account, grant.client_id, "revocation_endpoint", form)
                if problem := answer.get("error"):
                    _log.warning("apple token not revoked", player_id=account.id, problem=problem)

    async def erase(self, account: StoredAccount) -> None:
        await self.revoke(account)

    async def _post(
        self, account: StoredAccount, client_id: str, endpoint: str, form: dict[str, str]
    ) -> dict[str, Any]:
        key, now = await self._key_for(account), self.clock() // 1000
        if key is None or self.issuer not in self.providers:
            return {"error": "Apple is no longer set up"}
        claims = {"iss": key.team_id, "sub": client_id, "aud": self.issuer}
        times = {"iat": now, "exp": now + _SECRET_SECONDS}
        secret = jwt.encode({**claims, **times}, key.private_key, "ES256", {"kid": key.key_id})
        client = {"client_id": client_id, "client_secret": secret}
        return await self.providers[self.issuer].post(endpoint, client | form)

    async def _key_for(self, account: StoredAccount) -> AppleKey | None:
        if not account.app_id:
            return self.key_without_app
        stored = await self.apps.get(account.app_id)
        return stored.apple_key if stored.HasField("apple_key") else None


def _claims(id_token: str) -> dict[str, Any]:
    try:
        return jwt.decode(id_token, options={"verify_signature": False})
    except jwt.PyJWTError:
        return {}


def _invalid(sentence: str) -> ApiError:
    return AccountReason.AUTHORIZATION_CODE_INVALID.error(sentence)
