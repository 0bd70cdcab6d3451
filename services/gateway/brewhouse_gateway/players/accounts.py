"""Players' accounts, as they are stored and as they are shown."""

import asyncio
import secrets
from collections.abc import Callable, Iterable

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import Account, Device, Player
from brewhouse_gateway import keys
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.message_store import MessageStore
from brewhouse_gateway.players.member_index import MemberIndex
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.journal import Fact, Journal
from brewhouse_server.journal.secrets import fingerprint
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store

Edit = Callable[[StoredAccount], object]

DEVICE_CODE, RECOVERY_CODE, ADMIN_CODE = "device", "recovery", "admin"


class Accounts:
    """A deleted account counts as none here. `stored` shows what is left of it."""

    def __init__(self, store: Store) -> None:
        self.stored = MessageStore(store, StoredAccount, keys.account)
        self.members = MemberIndex(store, self.stored)
        self.journal = Journal(store)
        self._store = store

    async def add(self, account: StoredAccount) -> bool:
        """False, and no change, if its id is taken."""
        added = await self.stored.add(account.id, account)
        await self.members.refile(account.id)
        return added

    async def find(self, player_id: str) -> StoredAccount | None:
        account = await self.stored.get(player_id)
        return None if account is None or account.deleted else account

    async def find_many(self, player_ids: Iterable[str]) -> list[StoredAccount]:
        found = await asyncio.gather(*map(self.find, dict.fromkeys(player_ids)))
        return [account for account in found if account is not None]

    async def get(self, player_id: str) -> StoredAccount:
        if (account := await self.find(player_id)) is None:
            raise _not_found()
        return account

    async def change(self, player_id: str, edit: Edit) -> StoredAccount:
        """As `MessageStore.change`."""
        names = "", ""

        def edit_unless_deleted(account: StoredAccount) -> None:
            nonlocal names
            if account.deleted:
                raise _not_found()
            names = account.display_name, account.handle
            edit(account)

        if (account := await self.stored.change(player_id, edit_unless_deleted)) is None:
            raise _not_found()
        if names != (account.display_name, account.handle):
            await self.members.refile(player_id)
        return account

    async def change_access(self, player_id: str, edit: Edit, *facts: Fact) -> StoredAccount:
        """A change that may take something away, which open streams and any restore must follow.

        The journal gets `facts`, and each device and code that `edit` ends.
        """
        had: set[tuple[Kind, str]] = set()

        def note_ways_in_and_edit(account: StoredAccount) -> None:
            had.update(_ways_in(account))
            edit(account)

        account = await self.change(player_id, note_ways_in_and_edit)
        await self._store.publish(keys.CREDENTIALS_CHANGED, player_id.encode())
        ended = (kind.fact(player_id, one) for kind, one in had - _ways_in(account))
        await self.journal.record(*facts, *ended)
        return account

    async def set_ban(self, player_id: str, reason: str) -> StoredAccount:
        """An empty reason lifts the ban."""
        fact = (Kind.BANNED if reason else Kind.UNBANNED).fact(player_id)
        return await self.change_access(
            player_id, lambda account: setattr(account, "ban_reason", reason), fact
        )

    async def rename(self, player_id: str, name: str) -> StoredAccount:
        return await self.change(player_id, lambda account: setattr(account, "display_name", name))


def guest_name() -> str:
    return f"Guest {1000 + secrets.randbelow(9000)}"


def player_view(account: StoredAccount) -> Player:
    return Player(id=account.id, display_name=account.display_name, handle=account.handle)


def account_view(account: StoredAccount, current_device_id: str = "") -> Account:
    devices = [
        Device(
            id=device_id,
            current=device_id == current_device_id,
            create_time_ms=device.create_time_ms,
            refresh_time_ms=device.refresh_time_ms,
            only_tournament_id=device.only_tournament_id,
            gets_push=device.HasField("push"),
        )
        for device_id, device in account.devices.items()
    ]
    recovery = account.codes.get(RECOVERY_CODE)
    return Account(
        player=player_view(account),
        role=account.role,
        app_id=account.app_id,
        identities=account.identities,
        devices=sorted(devices, key=lambda device: (device.create_time_ms, device.id)),
        create_time_ms=account.create_time_ms,
        banned=bool(account.ban_reason),
        ban_reason=account.ban_reason,
        recovery_code_time_ms=recovery.create_time_ms if recovery else 0,
    )


def _ways_in(account: StoredAccount) -> set[tuple[Kind, str]]:
    codes = {(Kind.CODE_ENDED, fingerprint(code.hash)) for code in account.codes.values()}
    return codes | {(Kind.SIGNED_OUT, device_id) for device_id in account.devices}


def _not_found() -> ApiError:
    return AccountReason.PLAYER_NOT_FOUND.error("There is no such player.")
