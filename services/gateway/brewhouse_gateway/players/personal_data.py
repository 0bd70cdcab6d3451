"""Gathers all that is kept about a player, or erases it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

import structlog
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse_gateway import keys
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.players.accounts import Accounts, Edit, account_view
from brewhouse_gateway.players.redis_files import RedisFiles
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.store import Store
from brewhouse_server.store.leases import take_due

SWEEP_DELAY_MS = 60_000
"""Long enough for whatever was under way at the deletion to have landed."""

_EXPORT_FORMAT = "brewhouse-player-export/1"
_SWEEP_BATCH = 20
_RETRY_MS = 5_000

_log = structlog.get_logger()


class PlayerDataSource(Protocol):
    """Something that keeps data about players."""

    async def export(self, player_id: str) -> object:
        """What it has, ready for `json.dumps`."""

    async def erase(self, player_id: str) -> None:
        """Safe to repeat."""


class AccountPart(Protocol):
    """Something that an account points to, and that must go before the account is emptied."""

    async def erase(self, account: StoredAccount) -> None:
        """Safe to repeat."""


def as_json(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True)


class PersonalData:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        accounts: Accounts,
        parts: Sequence[AccountPart],
        sources: Mapping[str, PlayerDataSource],
    ) -> None:
        self._store = store
        self._clock = clock
        self._accounts = accounts
        self._parts = parts
        self._sources = sources

    async def export(self, player_id: str) -> str:
        document: dict[str, object] = {
            "format": _EXPORT_FORMAT,
            "account": as_json(account_view(await self._accounts.get(player_id))),
        }
        for name, source in self._sources.items():
            document[name] = await source.export(player_id)
        return json.dumps(document, ensure_ascii=False, indent=2)

    async def delete(self, player_id: str, check: Edit = lambda _: None) -> None:
        """Closes the account at once, unless `check` raises. `sweep` erases what is left over."""

        def close(account: StoredAccount) -> None:
            check(account)
            account.deleted = True
            account.devices.clear()
            account.ClearField("display_name")

        # Noted first, so that no kill can leave a closed account with nobody to finish the job.
        await self._sweep_in(SWEEP_DELAY_MS, player_id)
        fact = Kind.DELETED.fact(player_id)
        await self._erase(await self._accounts.change_access(player_id, close, fact))

    async def sweep(self) -> None:
        """Erases each deleted account's data a second time, and until that succeeds."""
        due = await take_due(
            self._store, keys.ERASURES, self._clock(), lease_ms=SWEEP_DELAY_MS, count=_SWEEP_BATCH
        )
        for player_id in due:
            account = await self._accounts.stored.get(player_id)
            if account is None or not account.deleted or await self._erase(account):
                await self._store.call("ZREM", keys.ERASURES, player_id)

    async def _sweep_in(self, delay_ms: int, player_id: str) -> None:
        await self._store.call("ZADD", keys.ERASURES, self._clock() + delay_ms, player_id)

    async def _erase(self, account: StoredAccount) -> bool:
        """Whether this has worked, and was not the first time."""
        bare = StoredAccount(id=account.id, deleted=True, app_id=account.app_id)
        try:
            await self._accounts.members.refile(account.id)
            for source in self._sources.values():
                await source.erase(account.id)
            for part in self._parts:
                await part.erase(account)
            await self._accounts.stored.change(account.id, lambda rest: rest.CopyFrom(bare))
            await RedisFiles(self._store).note_erasure()
        except ApiError as error:
            _log.warning("erasure put off", player_id=account.id, problem=describe(error))
            with suppress(ApiError):
                await self._sweep_in(_RETRY_MS, account.id)
            return False
        return account == bare
