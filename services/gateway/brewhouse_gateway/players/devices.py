"""Signs devices in and out, and rotates their refresh tokens."""

import base64
import hmac
import re
import secrets
from typing import NamedTuple, Self, TypedDict

from brewhouse.ids import derived_id, new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredDevice
from brewhouse.v1.player_pb2 import ROLE_PLAYER, Player
from brewhouse_gateway.hashed_secrets import matches, new_secret, secret_hash
from brewhouse_gateway.players.access_tokens import AccessTokens, Claims
from brewhouse_gateway.players.accounts import Accounts, Edit, player_view
from brewhouse_gateway.reasons import AccountReason, AdmissionReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError

MOST_DEVICES = 20
REPEAT_MS = 60_000
"""How long a refresh can be repeated even though its reply has arrived, as a second tab might."""
SIGN_IN_REPEAT_MS = 600_000

_PREFIX = "bhr1"


class Tokens(TypedDict):
    """The fields that every reply to a sign-in has."""

    player: Player
    access_token: str
    refresh_token: str
    expires_in_seconds: int


class _RefreshToken(NamedTuple):
    player_id: str
    device_id: str
    family: str
    secret: str
    generation: int = 0
    seal: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        match text.split("."):
            case [prefix, player_id, device_id, family, secret, generation, seal] if (
                prefix == _PREFIX and re.fullmatch("[0-9]{1,9}", generation)
            ):
                return cls(player_id, device_id, family, secret, int(generation), seal)
        raise _invalid()

    @property
    def unsealed(self) -> str:
        return ".".join(map(str, (_PREFIX, *self[:-1])))

    def successor(self, salt: bytes) -> Self:
        """It takes both this token, which only the client has, and the server's salt."""
        digest = hmac.digest(salt, self.secret.encode(), "sha256")
        return self._replace(secret=base64.urlsafe_b64encode(digest).decode().rstrip("="))


class Devices:
    def __init__(self, accounts: Accounts, access_tokens: AccessTokens, clock: Clock) -> None:
        self._accounts = accounts
        self._access_tokens = access_tokens
        self._clock = clock

    async def sign_up(self, account: StoredAccount) -> Tokens | None:
        """Stores a new account with its first device. None if its id is taken."""
        account.role, account.create_time_ms = ROLE_PLAYER, self._clock()
        token = _new_token(account.id)
        self._enrol(account, token, "")
        added = await self._accounts.add(account)
        return self._tokens(account, token) if added else None

    async def sign_in(self, player_id: str, prepare: Edit, only_tournament_id: str = "") -> Tokens:
        """Adds a device, in the same write as whatever `prepare` changes."""
        token = _new_token(player_id)

        def edit(account: StoredAccount) -> None:
            prepare(account)
            self._enrol(account, token, only_tournament_id)

        return self._tokens(await self._accounts.change_access(player_id, edit), token)

    async def sign_in_once(
        self, player_id: str, proof: str, spend: Edit, *, only_while_unused: bool = False
    ) -> Tokens:
        """A repeat with the same `proof` gets the same device, and skips `spend`."""
        device_id, family, secret = (
            self._access_tokens.seal(f"{part} of {player_id} for {proof}")
            for part in ("device", "family", "secret")
        )
        token = _RefreshToken(player_id, derived_id(device_id), family, secret)

        def edit(account: StoredAccount) -> None:
            device = account.devices.get(token.device_id)
            if (
                device is None
                or device.generation
                or (only_while_unused and device.confirmed)
                or self._clock() > device.create_time_ms + SIGN_IN_REPEAT_MS
            ):
                spend(account)
                self._enrol(account, token, "")
                account.devices[token.device_id].confirmed = False

        return self._tokens(await self._accounts.change_access(player_id, edit), token)

    async def sign_out(self, player_id: str, device_id: str | None) -> None:
        """None means every device."""

        def edit(account: StoredAccount) -> None:
            if device_id is None:
                account.devices.clear()
            else:
                account.devices.pop(device_id, None)

        await self._accounts.change_access(player_id, edit)

    async def refresh(self, text: str) -> Tokens:
        token = _RefreshToken.parse(text)
        account = await self._accounts.stored.change(
            token.player_id, lambda account: self._rotate(_device_of(account, token), token)
        )
        if account is None:
            raise _invalid()
        device = account.devices[token.device_id]
        if matches(token.secret, device.previous_secret_hash) and self._repeatable(device):
            return self._tokens(account, token.successor(device.salt))
        # The token is real but spent, so two parties hold this chain, and one may be a thief. A
        # player who can sign in again loses nothing if it ends. A guest would lose the account.
        if account.identities:
            await self.sign_out(account.id, token.device_id)
        raise _invalid()

    async def account_for(self, claims: Claims) -> StoredAccount:
        """The account of an access token, if its device is still signed in."""

        def confirm(account: StoredAccount) -> None:
            device = account.devices.get(claims.device_id)
            if device and device.generation == claims.generation:
                device.confirmed = True

        account = await self._accounts.find(claims.player_id)
        if account is None or claims.device_id not in account.devices:
            raise AdmissionReason.TOKEN_REVOKED.error("This device has been signed out.")
        device = account.devices[claims.device_id]
        if not device.confirmed and device.generation == claims.generation:
            await self._accounts.stored.change(account.id, confirm)
        return account

    def _enrol(self, account: StoredAccount, token: _RefreshToken, tournament_id: str) -> None:
        devices = account.devices
        # A device of one kind never pushes out one of the other, or judges could sign players out.
        alike = [d for d in devices if bool(devices[d].only_tournament_id) == bool(tournament_id)]
        if len(alike) >= MOST_DEVICES:
            del devices[min(alike, key=lambda device_id: devices[device_id].refresh_time_ms)]
        now = self._clock()
        devices[token.device_id].CopyFrom(
            StoredDevice(
                family_hash=secret_hash(token.family),
                secret_hash=secret_hash(token.secret),
                confirmed=True,
                create_time_ms=now,
                refresh_time_ms=now,
                only_tournament_id=tournament_id,
            )
        )

    def _rotate(self, device: StoredDevice, token: _RefreshToken) -> None:
        # Restoring a backup rewinds the account, and leaves its player with a later token. The seal
        # counts only then, so that retiring a key signs nobody out.
        if token.generation > device.generation and self._access_tokens.is_sealed(
            token.unsealed, token.seal
        ):
            device.generation, device.secret_hash = token.generation, secret_hash(token.secret)
        if not matches(token.secret, device.secret_hash):
            return
        device.salt = secrets.token_bytes(16)
        device.previous_secret_hash = device.secret_hash
        device.secret_hash = secret_hash(token.successor(device.salt).secret)
        device.generation += 1
        device.confirmed = False
        device.refresh_time_ms = self._clock()

    def _repeatable(self, device: StoredDevice) -> bool:
        return not device.confirmed or self._clock() < device.refresh_time_ms + REPEAT_MS

    def _tokens(self, account: StoredAccount, token: _RefreshToken) -> Tokens:
        generation = account.devices[token.device_id].generation
        unsealed = token._replace(generation=generation).unsealed
        return Tokens(
            player=player_view(account),
            access_token=self._access_tokens.issue(account.id, token.device_id, generation),
            refresh_token=f"{unsealed}.{self._access_tokens.seal(unsealed)}",
            expires_in_seconds=self._access_tokens.lifetime_seconds,
        )


def _new_token(player_id: str) -> _RefreshToken:
    return _RefreshToken(player_id, new_id(), new_secret(), new_secret())


def _device_of(account: StoredAccount, token: _RefreshToken) -> StoredDevice:
    device = account.devices.get(token.device_id)
    if device is None or not matches(token.family, device.family_hash):
        raise _invalid()
    return device


def _invalid() -> ApiError:
    return AccountReason.REFRESH_TOKEN_INVALID.error("That refresh token no longer works.")
