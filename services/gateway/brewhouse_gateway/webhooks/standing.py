"""Whether an app may still hear about its players."""

from brewhouse.internal.v1.gateway_pb2 import StoredApp
from brewhouse_gateway import keys
from brewhouse_gateway.message_store import MessageStore
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_server.store import Store


class AppStanding:
    """Asks the store each time, so a ban or a revocation holds at once on every replica."""

    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._apps = MessageStore(store, StoredApp, keys.app)
        self._accounts = accounts

    async def exists(self, app_id: str) -> bool:
        return await self._apps.get(app_id) is not None

    async def objection(self, app_id: str) -> str:
        """Why the app gets no notices, as a sentence. Empty if it does."""
        app = await self._apps.get(app_id)
        if app is None or not app.secret_hashes:
            return "All of the app's keys are revoked."
        owner = await self._accounts.find(app.owner_id)
        if owner is None or owner.ban_reason:
            return "The app's owner is banned or deleted."
        return ""
