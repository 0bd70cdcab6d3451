"""Links OpenID Connect identities to accounts, and signs in with them.

An identity counts within one app. Otherwise whoever runs an app could take the ID tokens of its
players, and sign in to their accounts in every other.
"""

import hashlib
import json

from brewhouse.ids import is_id, new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import Identity
from brewhouse_gateway import keys
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.facts import Kind, mark_of
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices, Tokens
from brewhouse_gateway.players.id_tokens import IdTokens
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact

MOST_IDENTITIES = 5
_NONCE_SECONDS = 600


class Identities:
    """The identity's own key decides whose it is. The account's list is brought into line."""

    def __init__(
        self, store: Store, accounts: Accounts, devices: Devices, apps: Apps, id_tokens: IdTokens
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._devices = devices
        self._apps = apps
        self._id_tokens = id_tokens

    async def new_nonce(self) -> str:
        nonce = new_id()
        await self._store.call("SET", keys.nonce(nonce), "", "EX", _NONCE_SECONDS)
        return nonce

    async def link(self, player_id: str, id_token: str, nonce: str) -> StoredAccount:
        account = await self._accounts.get(player_id)
        identity = await self._prove(account.app_id, id_token, nonce)
        key = _key(account.app_id, identity)
        owner = await self._store.call("GET", key) or b""
        if owner != player_id.encode():
            if await self._accounts.find(owner.decode()) is not None:
                raise _taken()
            # A trial on this copy, so that a full account does not spend the nonce.
            _list(account, identity)
            await self._spend(nonce)
            if not await self._hand_over(key, owner, player_id):
                raise _taken()
        try:
            return await self._accounts.change(player_id, lambda account: _list(account, identity))
        except ApiError as error:
            # The account has filled up meanwhile, or was erased with no word of this identity.
            if error.reason in AccountReason.__members__:
                await self.release(account, identity)
            raise

    async def unlink(self, player_id: str, identity: Identity) -> StoredAccount:
        def unlist(account: StoredAccount) -> None:
            if identity in account.identities:
                account.identities.remove(identity)

        await self.release(await self._accounts.get(player_id), identity)
        fact = Kind.UNLINKED.fact(player_id, mark_of(identity))
        return await self._accounts.change_access(player_id, unlist, fact)

    async def release(self, account: StoredAccount, identity: Identity) -> None:
        await self._hand_over(_key(account.app_id, identity), account.id.encode(), None)

    async def sign_in(self, app_id: str, id_token: str, nonce: str) -> Tokens:
        identity = await self._prove(app_id, id_token, nonce)
        owner = await self._store.call("GET", _key(app_id, identity)) or b""
        account = await self._accounts.find(owner.decode())
        if account is None:
            raise AccountReason.IDENTITY_NOT_LINKED.error("No player has linked that identity.")
        await self._spend(nonce)
        return await self._devices.sign_in(account.id, lambda account: _list(account, identity))

    async def _hand_over(self, key: str, owner: bytes, new_owner: str | None) -> bool:
        """False, and no change, unless the identity is still `owner`'s, who is empty for nobody."""

        async def decide(transaction: Transaction) -> bool:
            if (await transaction.read("GET", key) or b"") != owner:
                return False
            transaction.allow_when_full()
            transaction.write(*(("SET", key, new_owner) if new_owner else ("DEL", key)))
            return True

        return await transact(self._store, decide)

    async def _prove(self, app_id: str, id_token: str, nonce: str) -> Identity:
        audiences = await self._apps.audiences_of(app_id)
        return await self._id_tokens.identity_in(id_token, nonce, audiences)

    async def _spend(self, nonce: str) -> None:
        if not (is_id(nonce) and await self._store.call("DEL", keys.nonce(nonce))):
            raise AccountReason.NONCE_INVALID.error(
                "The nonce has been used, has expired, or did not come from CreateNonce."
            )


def _key(app_id: str, identity: Identity) -> str:
    named = json.dumps([app_id, identity.issuer, identity.subject])
    return keys.identity(hashlib.sha256(named.encode()).hexdigest())


def _list(account: StoredAccount, identity: Identity) -> None:
    if identity in account.identities:
        return
    if len(account.identities) >= MOST_IDENTITIES:
        raise AccountReason.ACCOUNT_FULL.error(
            f"An account can have at most {MOST_IDENTITIES} identities."
        )
    account.identities.append(identity)


def _taken() -> ApiError:
    return AccountReason.IDENTITY_TAKEN.error("That identity belongs to another player.")
