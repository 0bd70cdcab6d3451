"""Deletes the guests who never played and have stopped coming, if the operator asks for that."""

from contextlib import suppress

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import ROLE_PLAYER
from brewhouse_gateway import keys, metrics
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_server.clock import Clock
from brewhouse_server.store import Store
from brewhouse_server.tasks import note_step

CHECK_SECONDS = 3600

_DAY_SECONDS = 24 * 3600


class _CameBackError(Exception):
    pass


class IdleGuests:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        accounts: Accounts,
        remote_data: RemotePlayerData,
        personal_data: PersonalData,
    ) -> None:
        self._store = store
        self._clock = clock
        self._accounts = accounts
        self._remote_data = remote_data
        self._personal_data = personal_data

    async def run(self, idle_days: int) -> None:
        """One replica goes through all the accounts each day, or again in an hour if it fails."""
        if await self._store.call("SET", keys.GUESTS_CHECKED, "", "NX", "EX", CHECK_SECONDS):
            idle_since_ms = self._clock() - idle_days * _DAY_SECONDS * 1000
            async for key in self._store.scan(keys.account("*")):
                await self._expire(key.decode().removeprefix(keys.account("")), idle_since_ms)
                note_step()
            await self._store.call("SET", keys.GUESTS_CHECKED, "", "EX", _DAY_SECONDS)

    async def _expire(self, player_id: str, idle_since_ms: int) -> None:
        account = await self._accounts.find(player_id)
        if account is None or not _is_idle_guest(account, idle_since_ms):
            return
        if await self._remote_data.has_taken_part(player_id):
            return

        def check_unchanged(latest: StoredAccount) -> None:
            if latest != account:
                raise _CameBackError

        with suppress(_CameBackError):
            await self._personal_data.delete(player_id, check_unchanged)
            metrics.EXPIRED_GUESTS.inc()


def _is_idle_guest(account: StoredAccount, idle_since_ms: int) -> bool:
    """An access token lasts a day at most, so whoever still makes calls has refreshed lately."""
    if account.identities or account.owned_app_ids or account.role != ROLE_PLAYER:
        return False
    refreshes = [device.refresh_time_ms for device in account.devices.values()]
    return max([account.create_time_ms, *refreshes]) < idle_since_ms
