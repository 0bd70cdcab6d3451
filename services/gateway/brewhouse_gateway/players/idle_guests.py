"""Deletes the guests who never played and have stopped coming, if the operator asks for that."""

from contextlib import suppress
from dataclasses import dataclass

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import ROLE_PLAYER
from brewhouse_gateway import metrics
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_gateway.players.sign_in_codes import is_live
from brewhouse_server.clock import DAY_MS, Clock


class _CameBackError(Exception):
    pass


@dataclass(frozen=True)
class IdleGuests:
    clock: Clock
    remote_data: RemotePlayerData
    personal_data: PersonalData

    async def expire(self, idle_days: int, account: StoredAccount) -> None:
        if not _is_idle_guest(account, self.clock(), idle_days):
            return
        if await self.remote_data.has_taken_part(account.id):
            return

        def check_unchanged(latest: StoredAccount) -> None:
            if latest != account:
                raise _CameBackError

        with suppress(_CameBackError):
            await self.personal_data.delete(account.id, check_unchanged)
            metrics.EXPIRED_GUESTS.inc()


def _is_idle_guest(account: StoredAccount, now_ms: int, idle_days: int) -> bool:
    """An access token lasts a day at most, so whoever still makes calls has refreshed lately."""
    if account.identities or account.owned_app_ids or account.role != ROLE_PLAYER:
        return False
    if any(is_live(account, code, now_ms) for code in account.codes.values()):
        return False
    refreshes = [device.refresh_time_ms for device in account.devices.values()]
    return max([account.create_time_ms, *refreshes]) < now_ms - idle_days * DAY_MS
