"""The unique names by which players find each other."""

import re
from dataclasses import dataclass

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.lookalikes import skeleton
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.unique_keys import hand_over, owner_of
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store


@dataclass(frozen=True)
class Handles:
    """A handle is claimed before an account shows it, so no two show ones that look the same."""

    store: Store
    accounts: Accounts

    async def find(self, typed: str) -> StoredAccount:
        handle = _checked(typed)
        account = await self.accounts.find(await owner_of(self.store, keys.handle(handle)))
        if account is None or account.handle != handle or account.ban_reason:
            raise AccountReason.PLAYER_NOT_FOUND.error("No player has that handle.")
        return account

    async def set(self, player_id: str, typed: str) -> StoredAccount:
        handle, former = typed and _checked(typed), ""
        if handle and not await self._claim(player_id, handle):
            raise _taken()

        def edit(account: StoredAccount) -> None:
            nonlocal former
            former, account.handle = account.handle, handle

        account = await self.accounts.change(player_id, edit)
        if former != handle:
            await self._release(player_id, former, but=handle)
        # Another call of this player's may have released the handle that the account ends up with.
        shown = (await self.accounts.get(player_id)).handle
        if shown and not await self._claim(player_id, shown):
            await self.set(player_id, "")
            raise _taken()
        return account

    async def erase(self, account: StoredAccount) -> None:
        await self._release(account.id, account.handle)

    async def _claim(self, player_id: str, handle: str) -> bool:
        for key in _keys(handle):
            while (owner_id := await owner_of(self.store, key)) != player_id:
                if await self.accounts.find(owner_id):
                    return False
                await hand_over(self.store, key, owner_id, player_id)
        return True

    async def _release(self, player_id: str, handle: str, *, but: str = "") -> None:
        for key in reversed(_keys(handle)):
            if key not in _keys(but):
                await hand_over(self.store, key, player_id, "")


def _keys(handle: str) -> list[str]:
    """The one that its look-alikes share, and its own, which no new Unicode version can move."""
    return [keys.handle(each) for each in dict.fromkeys((skeleton(handle), handle)) if each]


def _checked(typed: str) -> str:
    handle = typed.strip().removeprefix("@")
    if not re.fullmatch("[A-Za-z0-9_]{3,20}", handle):
        raise AccountReason.NAME_INVALID.error(
            "A handle has 3 to 20 letters from A to Z, digits and underscores."
        )
    return handle.lower()


def _taken() -> ApiError:
    return AccountReason.HANDLE_TAKEN.error(
        "Another player has that handle, or one that looks the same."
    )
