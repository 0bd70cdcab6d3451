"""Who is an organiser or an admin."""

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.admin_pb2 import SetRoleRequest
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER, ROLE_PLAYER, Role
from brewhouse_gateway import keys
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.fields import display_name
from brewhouse_gateway.players.accounts import ADMIN_CODE, Accounts
from brewhouse_gateway.players.sign_in_codes import issue_code
from brewhouse_server.clock import system_clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Store


class Roles:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._accounts = accounts

    async def give(self, player_id: str, role: Role.ValueType) -> StoredAccount:
        if role not in (ROLE_PLAYER, ROLE_ORGANISER, ROLE_ADMIN):
            raise CommonReason.BAD_REQUEST.error("`role` must be player, organiser or admin.")
        await self._accounts.get(player_id)
        if role != ROLE_PLAYER:
            await self._store.call("SADD", keys.STAFF, player_id)
        return await self._accounts.change_access(
            player_id,
            lambda account: setattr(account, "role", role),
            Kind.ROLE_SET.fact(player_id, Role.Name(role)),
        )

    async def staff(self) -> list[StoredAccount]:
        """Admins first, then by name."""
        ids = await self._store.call("SMEMBERS", keys.STAFF)
        accounts = await self._accounts.find_many(each.decode() for each in ids)
        return sorted(
            (account for account in accounts if account.role != ROLE_PLAYER),
            key=lambda account: (-account.role, account.display_name.casefold(), account.id),
        )


async def appoint_admin(store: Store, player_id: str) -> StoredAccount:
    """The operator's way to make an admin, which needs Redis itself and no call to the gateway."""
    request = SetRoleRequest(player_id=player_id, role=ROLE_ADMIN)
    async with AdminActs(store, system_clock).recording("", request):
        return await Roles(store, Accounts(store)).give(player_id, ROLE_ADMIN)


async def appoint_new_admin(store: Store, name: str) -> tuple[StoredAccount, str]:
    """The same for a server on which nobody can sign in. It also gives the account's code."""
    new = StoredAccount(id=new_id(), display_name=display_name(name), create_time_ms=system_clock())
    await Accounts(store).add(new)
    account = await appoint_admin(store, new.id)
    return account, await issue_code(store, system_clock(), new.id, ADMIN_CODE)
