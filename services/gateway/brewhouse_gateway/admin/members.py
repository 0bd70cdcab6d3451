"""What an admin does to a member's account."""

from dataclasses import dataclass

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.notice_pb2 import Notice
from brewhouse.v1.player_pb2 import ROLE_PLAYER
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.notices.fanout import NoticeFanout
from brewhouse_gateway.players.accounts import ADMIN_CODE, Accounts, guest_name
from brewhouse_gateway.players.handles import Handles
from brewhouse_gateway.players.remote_data import RemotePlayerData
from brewhouse_gateway.players.sign_in_codes import SignInCodes
from brewhouse_server.clock import Clock


@dataclass(frozen=True)
class Members:
    clock: Clock
    accounts: Accounts
    handles: Handles
    codes: SignInCodes
    remote_data: RemotePlayerData
    fanout: NoticeFanout

    async def set_ban(self, player_id: str, reason: str) -> StoredAccount:
        """An empty reason lifts the ban."""
        account = await self.accounts.set_ban(player_id, reason)
        await (self.remote_data.withdraw if reason else self.remote_data.readmit)(player_id)
        return account

    async def reset_name(self, player_id: str) -> StoredAccount:
        await self.handles.set(player_id, "")
        account = await self.accounts.rename(player_id, guest_name())
        await self.accounts.journal.record(Kind.NAME_RESET.fact(player_id))
        return account

    async def invite(self, admin_id: str, account: StoredAccount) -> str:
        """Stores a new account, and gives its code."""
        account.role, account.create_time_ms = ROLE_PLAYER, self.clock()
        if await self.accounts.add(account):
            return await self.codes.issue(account.id, ADMIN_CODE)
        # A repeat may come when the account is in use, and must be no quiet way into it.
        return await self.issue_code(admin_id, account.id)

    async def issue_code(self, admin_id: str, player_id: str) -> str:
        """The player is told first, so that no code exists without that."""
        notice = Notice(id=new_id(), player_id=player_id, time_ms=self.clock())
        notice.recovery_code_issued.from_player_id = admin_id
        await self.fanout.post(notice)
        return await self.codes.issue(player_id, ADMIN_CODE)

    async def mend(self, account: StoredAccount) -> None:
        """Does what a kill, or an earlier release, left undone after a change to an account."""
        await self.accounts.members.refile(account.id)
        if account.ban_reason:
            await self.remote_data.withdraw(account.id)
            latest = await self.accounts.find(account.id)
            if latest and not latest.ban_reason:
                await self.remote_data.readmit(account.id)
