"""Registered apps, their audiences and their secret keys."""

from collections.abc import Callable, Sequence

from brewhouse.ids import derived_id, is_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredApp
from brewhouse.v1.app_pb2 import App, AppleKey, Audience
from brewhouse_gateway import keys
from brewhouse_gateway.facts import Kind, mark_of
from brewhouse_gateway.fields import check_length
from brewhouse_gateway.hashed_secrets import matches, new_secret, secret_hash
from brewhouse_gateway.message_store import MessageStore
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.reasons import AccountReason, AdmissionReason
from brewhouse_server.clock import Clock
from brewhouse_server.journal import Journal
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.store import Store

SECRET_KEY_PREFIX = "bhk1."
MOST_APPS = 10
MOST_KEYS = 10

_MOST_AUDIENCES = 20
_LONGEST_CLIENT_ID = 255


class Apps:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        accounts: Accounts,
        trusted_issuers: Sequence[str],
        audiences_without_app: Sequence[Audience],
    ) -> None:
        self.trusted_issuers = trusted_issuers
        self._audiences_without_app = audiences_without_app
        self._store = store
        self._clock = clock
        self._accounts = accounts
        self._stored = MessageStore(store, StoredApp, keys.app)

    async def get(self, app_id: str) -> StoredApp:
        if (stored := await self._stored.get(app_id)) is None:
            raise app_not_found()
        return stored

    async def check_exists(self, app_id: str) -> None:
        """An empty id, which names no app, passes."""
        if app_id:
            await self.get(app_id)

    async def audiences_of(self, app_id: str) -> Sequence[Audience]:
        return (await self.get(app_id)).app.audiences if app_id else self._audiences_without_app

    async def holder_of(self, secret_key: str) -> str:
        """The id of the app that a secret key belongs to."""
        app_id, _, rest = secret_key.removeprefix(SECRET_KEY_PREFIX).partition(".")
        key_id, _, secret = rest.partition(".")
        stored = await self._stored.get(app_id)
        if stored is None or not matches(secret, stored.secret_hashes.get(key_id, b"")):
            raise AdmissionReason.APP_KEY_INVALID.error(
                "That secret key is wrong or has been revoked."
            )
        return app_id

    async def objection(self, app_id: str) -> str:
        """Why the app may not hear about its players, as a sentence. Empty if it may."""
        stored = await self._stored.get(app_id)
        if stored is None or not stored.secret_hashes:
            return "All of the app's keys are revoked."
        owner = await self._accounts.find(stored.owner_id)
        if owner is None or owner.ban_reason:
            return "The app's owner is banned or deleted."
        return ""

    async def owned_by(self, player_id: str) -> list[App]:
        account = await self._accounts.stored.get(player_id) or StoredAccount()
        found = [await self._stored.get(app_id) for app_id in account.owned_app_ids]
        return [stored.app for stored in found if stored is not None]

    async def register(
        self, owner_id: str, app_id: str, name: str, audiences: Sequence[Audience]
    ) -> tuple[App, str]:
        """The app, and its first secret key."""

        def own(account: StoredAccount) -> None:
            if app_id in account.owned_app_ids:
                return
            if len(account.owned_app_ids) >= MOST_APPS:
                raise AccountReason.ACCOUNT_FULL.error(
                    f"A player can own at most {MOST_APPS} apps."
                )
            account.owned_app_ids.append(app_id)

        self._check(audiences)
        await self._accounts.change(owner_id, own)
        app = App(id=app_id, display_name=name, audiences=audiences, create_time_ms=self._clock())
        await self._stored.add(app_id, StoredApp(app=app, owner_id=owner_id))
        return await self.create_key(app_id, derived_id(f"first key/{app_id}"))

    async def update(self, app_id: str, name: str, audiences: Sequence[Audience] | None) -> App:
        def edit(stored: StoredApp) -> None:
            stored.app.display_name = name or stored.app.display_name
            if audiences is not None:
                stored.app.ClearField("audiences")
                stored.app.audiences.extend(audiences)

        self._check(audiences or ())
        return await self._change(app_id, edit)

    async def create_key(self, app_id: str, key_id: str) -> tuple[App, str]:
        """The app, and the secret key. If it has a key with that id, the secret is replaced."""
        secret = new_secret()

        def edit(stored: StoredApp) -> None:
            if key_id not in stored.secret_hashes:
                if len(stored.secret_hashes) >= MOST_KEYS:
                    raise AccountReason.ACCOUNT_FULL.error(
                        f"An app can have at most {MOST_KEYS} keys."
                    )
                stored.app.keys.add(id=key_id, create_time_ms=self._clock())
            stored.secret_hashes[key_id] = secret_hash(secret)

        return await self._change(app_id, edit), f"{SECRET_KEY_PREFIX}{app_id}.{key_id}.{secret}"

    async def revoke_key(self, app_id: str, key_id: str) -> App:
        def edit(stored: StoredApp) -> None:
            stored.secret_hashes.pop(key_id, None)
            for key in [key for key in stored.app.keys if key.id == key_id]:
                stored.app.keys.remove(key)

        return await self._change(app_id, edit, key_id)

    async def set_apple_key(self, app_id: str, key: AppleKey | None) -> App:
        def edit(stored: StoredApp) -> None:
            stored.ClearField("apple_key")
            stored.MergeFrom(StoredApp(apple_key=key))
            stored.app.apple_key_id = stored.apple_key.key_id

        return await self._change(app_id, edit)

    async def drop_audiences(self, app_id: str, unwanted: Callable[[Audience], bool]) -> None:
        def edit(stored: StoredApp) -> None:
            for audience in list(filter(unwanted, stored.app.audiences)):
                stored.app.audiences.remove(audience)

        await self._change(app_id, edit)

    async def disown(self, app_id: str) -> None:
        """Revokes every key. The app itself stays, because its players do."""

        def edit(stored: StoredApp) -> None:
            stored.ClearField("owner_id")
            stored.ClearField("secret_hashes")
            stored.ClearField("apple_key")
            stored.app.ClearField("keys")
            stored.app.ClearField("apple_key_id")

        await self._change(app_id, edit)

    async def _change(self, app_id: str, edit: Callable[[StoredApp], None], *revoked: str) -> App:
        """The journal gets the `revoked` keys, and whatever else `edit` takes away."""
        old = StoredApp()

        def remember_and_edit(stored: StoredApp) -> None:
            old.CopyFrom(stored)
            edit(stored)

        if (stored := await self._stored.change(app_id, remember_and_edit)) is None:
            raise app_not_found()
        await self._store.publish(keys.CREDENTIALS_CHANGED, app_id.encode())
        hashes, audiences = stored.secret_hashes, stored.app.audiences
        ended = {key_id for key_id, was in old.secret_hashes.items() if hashes.get(key_id) != was}
        removed = [mark_of(one) for one in old.app.audiences if one not in audiences]
        await Journal(self._store).record(
            *(
                Kind.APP_KEY_REVOKED.fact(app_id, one)
                for one in ended.union(filter(is_id, revoked))
            ),
            *(Kind.AUDIENCE_REMOVED.fact(app_id, mark) for mark in removed),
        )
        return stored.app

    def _check(self, audiences: Sequence[Audience]) -> None:
        if len(audiences) > _MOST_AUDIENCES:
            raise CommonReason.BAD_REQUEST.error(
                f"An app can have at most {_MOST_AUDIENCES} audiences."
            )
        for audience in audiences:
            check_length("client_id", audience.client_id, 1, _LONGEST_CLIENT_ID)
            if audience.issuer not in self.trusted_issuers:
                trusted = ", ".join(self.trusted_issuers) or "none"
                raise AccountReason.ISSUER_NOT_TRUSTED.error(
                    f"This server does not trust that issuer. It trusts {trusted}."
                )


def app_not_found() -> ApiError:
    return AccountReason.APP_NOT_FOUND.error("There is no such app.")
