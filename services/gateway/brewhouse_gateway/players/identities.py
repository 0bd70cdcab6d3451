"""Links OpenID Connect identities to accounts, and signs in with them.

An identity counts within one app. Otherwise whoever runs an app could take the ID tokens of its
players, and sign in to their accounts in every other.
"""

import hashlib
import json
from dataclasses import dataclass

from brewhouse.ids import is_id, new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredGrant
from brewhouse.v1.player_pb2 import Identity, LinkIdentityRequest, SignInRequest
from brewhouse_gateway import keys
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.facts import Kind, mark_of
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.apple import AppleGrants
from brewhouse_gateway.players.devices import Devices, Tokens
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.players.unique_keys import hand_over, owner_of
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store

MOST_IDENTITIES = 5
_NONCE_SECONDS = 600

_Proof = LinkIdentityRequest | SignInRequest


@dataclass(frozen=True)
class Identities:
    """The identity's own key decides whose it is. The account's list is brought into line."""

    store: Store
    accounts: Accounts
    devices: Devices
    apps: Apps
    id_tokens: IdTokens
    apple: AppleGrants

    async def new_nonce(self) -> str:
        nonce = new_id()
        await self.store.call("SET", keys.nonce(nonce), "", "EX", _NONCE_SECONDS)
        return nonce

    async def link(self, player_id: str, request: LinkIdentityRequest) -> StoredAccount:
        account = await self.accounts.get(player_id)
        identity = await self._prove(account.app_id, request)
        key = _key(account.app_id, identity)
        if (owner_id := await owner_of(self.store, key)) != player_id:
            if await self.accounts.find(owner_id) is not None:
                raise _taken()
            # A trial on this copy, so that a full account does not spend the nonce.
            _list(account, identity)
        grant = await self._grant(account, identity, request)
        if owner_id != player_id:
            if not await self._on_nonce("DEL", request.nonce):
                raise _spent()
            if not await hand_over(self.store, key, owner_id, player_id):
                raise _taken()
        try:
            return await self.accounts.change(player_id, lambda one: _list(one, identity, grant))
        except ApiError as error:
            # The account has filled up meanwhile, or was erased with no word of this identity.
            if error.reason in AccountReason.__members__:
                await self._release(account, identity)
            raise

    async def revoke_and_unlink(self, player_id: str, identity: Identity) -> StoredAccount:
        await self.apple.revoke(await self.accounts.get(player_id), identity)
        return await self.unlink(player_id, identity)

    async def unlink(self, player_id: str, identity: Identity) -> StoredAccount:
        def unlist(account: StoredAccount) -> None:
            if identity in account.identities:
                account.identities.remove(identity)
            for grant in [each for each in account.grants if each.identity == identity]:
                account.grants.remove(grant)

        await self._release(await self.accounts.get(player_id), identity)
        fact = Kind.UNLINKED.fact(player_id, mark_of(identity))
        return await self.accounts.change_access(player_id, unlist, fact)

    async def erase(self, account: StoredAccount) -> None:
        for identity in account.identities:
            await self._release(account, identity)

    async def sign_in(self, request: SignInRequest) -> Tokens:
        """The nonce is spent last, so that the call can be repeated after a kill at any step."""
        identity = await self._prove(request.app_id, request)
        owner_id = await owner_of(self.store, _key(request.app_id, identity))
        if (account := await self.accounts.find(owner_id)) is None:
            raise AccountReason.IDENTITY_NOT_LINKED.error("No player has linked that identity.")
        fresh, grant = await self._on_nonce("EXISTS", request.nonce), None
        if fresh and request.authorization_code.code:
            grant = await self._grant(account, identity, request)

        def spend(account: StoredAccount) -> None:
            if not fresh:
                raise _spent()
            _list(account, identity, grant)

        tokens = await self.devices.sign_in_once(
            account.id, request.nonce, spend, only_while_unused=True
        )
        await self._on_nonce("DEL", request.nonce)
        return tokens

    async def _release(self, account: StoredAccount, identity: Identity) -> None:
        await hand_over(self.store, _key(account.app_id, identity), account.id, "")

    async def _prove(self, app_id: str, request: _Proof) -> Identity:
        audiences = await self.apps.audiences_of(app_id)
        return await self.id_tokens.identity_in(request.id_token, request.nonce, audiences)

    async def _grant(
        self, account: StoredAccount, identity: Identity, request: _Proof
    ) -> StoredGrant | None:
        if not await self.apple.is_lacking(account, identity):
            return None
        return await self.apple.obtain(
            account, identity, request.id_token, request.authorization_code
        )

    async def _on_nonce(self, command: str, nonce: str) -> bool:
        return is_id(nonce) and bool(await self.store.call(command, keys.nonce(nonce)))


def _key(app_id: str, identity: Identity) -> str:
    named = json.dumps([app_id, identity.issuer, identity.subject])
    return keys.identity(hashlib.sha256(named.encode()).hexdigest())


def _list(account: StoredAccount, identity: Identity, grant: StoredGrant | None = None) -> None:
    if grant:
        account.grants.append(grant)
    if identity in account.identities:
        return
    if len(account.identities) >= MOST_IDENTITIES:
        raise AccountReason.ACCOUNT_FULL.error(
            f"An account can have at most {MOST_IDENTITIES} identities."
        )
    account.identities.append(identity)


def _taken() -> ApiError:
    return AccountReason.IDENTITY_TAKEN.error("That identity belongs to another player.")


def _spent() -> ApiError:
    return AccountReason.NONCE_INVALID.error(
        "The nonce has been used, has expired, or did not come from CreateNonce."
    )
