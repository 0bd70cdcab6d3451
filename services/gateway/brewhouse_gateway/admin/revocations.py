"""Takes away again what a restore has brought back."""

from dataclasses import dataclass

from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.player_pb2 import Role
from brewhouse_gateway.admin.members import Members
from brewhouse_gateway.admin.roles import Roles
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.facts import Kind, mark_of
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.devices import Devices
from brewhouse_gateway.players.identities import Identities
from brewhouse_gateway.players.personal_data import PersonalData
from brewhouse_gateway.players.sign_in_codes import SignInCodes
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.journal import Applier
from brewhouse_server.reasons import ApiError, Code

_LOST_REASON = "The reason was lost when the server was restored from a backup."


@dataclass(frozen=True)
class Revocations:
    accounts: Accounts
    devices: Devices
    identities: Identities
    roles: Roles
    personal_data: PersonalData
    members: Members
    codes: SignInCodes
    apps: Apps
    webhooks: Webhooks

    def appliers(self) -> dict[str, Applier]:
        appliers: dict[str, Applier] = {
            Kind.BANNED: self._ban,
            Kind.UNBANNED: lambda player_id: self.members.set_ban(player_id, ""),
            Kind.ROLE_SET: lambda player_id, role: self.roles.give(player_id, Role.Value(role)),
            Kind.NAME_RESET: self.members.reset_name,
            Kind.SIGNED_OUT: self.devices.sign_out,
            Kind.CODE_ENDED: self.codes.end_again,
            Kind.UNLINKED: self._unlink,
            Kind.DELETED: self._delete,
            Kind.APP_KEY_REVOKED: self.apps.revoke_key,
            Kind.AUDIENCE_REMOVED: self._remove_audience,
            Kind.WEBHOOK_CHANGED: self.webhooks.change_again,
        }
        return {kind: _unless_absent(applier) for kind, applier in appliers.items()}

    async def _ban(self, player_id: str) -> None:
        account = await self.accounts.get(player_id)
        await self.members.set_ban(player_id, account.ban_reason or _LOST_REASON)

    async def _unlink(self, player_id: str, mark: str) -> None:
        for identity in (await self.accounts.get(player_id)).identities:
            if mark_of(identity) == mark:
                await self.identities.unlink(player_id, identity)

    async def _delete(self, player_id: str) -> None:
        # A roster in the backup may name a player whose account was made after it.
        await self.accounts.stored.add(player_id, StoredAccount(id=player_id))
        await self.personal_data.delete(player_id)

    async def _remove_audience(self, app_id: str, mark: str) -> None:
        await self.apps.drop_audiences(app_id, lambda audience: mark_of(audience) == mark)


def _unless_absent(applier: Applier) -> Applier:
    async def apply(*values: str) -> None:
        try:
            await applier(*values)
        except ApiError as error:
            if error.code != Code.NOT_FOUND:
                raise

    return apply
