"""Finds out whom an `authorization` header stands for."""

from dataclasses import dataclass, field

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER
from brewhouse_gateway.apps.apps import SECRET_KEY_PREFIX, Apps
from brewhouse_gateway.players.access_tokens import AccessTokens
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.reasons import AdmissionReason


@dataclass(frozen=True, slots=True)
class Credential:
    """By default, that of a caller who sent none."""

    caller: Caller = field(default_factory=Caller)
    authorization: str = field(default="", repr=False)
    device_id: str = ""
    expire_time_ms: int | None = None
    ban_reason: str = ""
    only_tournament_id: str = ""

    @property
    def holder(self) -> str:
        """The player, or else the app, or else empty."""
        return self.caller.player_id or self.caller.app_id

    @property
    def is_app(self) -> bool:
        return bool(self.caller.app_id and not self.caller.player_id)


class Credentials:
    def __init__(self, tokens: AccessTokens, devices: Devices, apps: Apps) -> None:
        self._tokens = tokens
        self._devices = devices
        self._apps = apps

    async def check(self, authorization: str) -> Credential:
        """Asks the store each time, so a revocation holds at once on every replica."""
        if not authorization:
            return Credential()
        scheme, _, token = authorization.partition(" ")
        token = token.strip()
        if scheme.lower() != "bearer" or not token.isascii():
            raise AdmissionReason.TOKEN_INVALID.error("`authorization` must be `Bearer TOKEN`.")
        if token.startswith(SECRET_KEY_PREFIX):
            return Credential(Caller(app_id=await self._apps.holder_of(token)), authorization)

        claims = self._tokens.read(token)
        account = await self._devices.account_for(claims)
        tournament_id = account.devices[claims.device_id].only_tournament_id
        caller = Caller(
            player_id=account.id,
            organiser=not tournament_id and account.role in (ROLE_ORGANISER, ROLE_ADMIN),
            admin=not tournament_id and account.role == ROLE_ADMIN,
            app_id=account.app_id,
        )
        return Credential(
            caller,
            authorization,
            claims.device_id,
            claims.expire_time_ms,
            account.ban_reason,
            tournament_id,
        )
