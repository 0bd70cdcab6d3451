"""A subscription is part of a device, so it ends when that signs out, after a restore too."""

from dataclasses import dataclass

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, EllipticCurvePublicKey
from yarl import URL

from brewhouse.ids import derived_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount, StoredDevice
from brewhouse.v1.notice_pb2 import Notice, PushSubscription
from brewhouse_gateway import keys
from brewhouse_gateway.fields import check_length
from brewhouse_gateway.notices.reading import may_show
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_server.reasons import CommonReason

_KEY_BYTES, _AUTH_BYTES = 65, 16
_LONGEST_ORIGIN = 300


@dataclass(frozen=True)
class PushSubscriptions:
    """Also the PlayerDataSource for them."""

    accounts: Accounts
    destinations: Destinations

    async def set(self, player_id: str, device_id: str, new: PushSubscription | None) -> None:
        def edit(account: StoredAccount) -> None:
            if new:
                _drop(account, new.endpoint)
            if device := account.devices.get(device_id):
                device.ClearField("push")
                device.MergeFrom(StoredDevice(push=new))

        if new:
            self._check(new)
        await self.accounts.change(player_id, edit)

    async def drop(self, player_id: str, endpoint: str) -> None:
        await self.accounts.stored.change(player_id, lambda account: _drop(account, endpoint))

    async def export(self, player_id: str) -> object:
        devices = (await self.accounts.get(player_id)).devices.items()
        return {name: one.push.endpoint for name, one in devices if one.HasField("push")}

    async def erase(self, player_id: str) -> None:
        """They have gone with the devices."""

    def _check(self, subscription: PushSubscription) -> None:
        self.destinations.check_url(subscription.endpoint)
        if ":" in str(URL(subscription.endpoint).host):
            # The library that signs pushes can't name such an audience.
            raise CommonReason.BAD_REQUEST.error("`endpoint` can't have an IPv6 address as host.")
        check_length("origin", subscription.origin, 0, _LONGEST_ORIGIN)
        try:
            if (len(subscription.p256dh), len(subscription.auth)) != (_KEY_BYTES, _AUTH_BYTES):
                raise ValueError
            EllipticCurvePublicKey.from_encoded_point(SECP256R1(), subscription.p256dh)
        except ValueError:
            raise CommonReason.BAD_REQUEST.error(
                "`p256dh` must be a P-256 point of 65 bytes, and `auth` must have 16 bytes."
            ) from None


def subscriptions_for(account: StoredAccount, notice: Notice) -> list[PushSubscription]:
    devices = () if account.ban_reason else account.devices.values()
    return [
        d.push for d in devices if d.HasField("push") and may_show(notice, d.only_tournament_id)
    ]


def origin_of(subscription: PushSubscription) -> str:
    return str(URL(subscription.endpoint).origin())


def queue_of(subscription: PushSubscription) -> str:
    return keys.PUSH_QUEUE + derived_id(origin_of(subscription))


def _drop(account: StoredAccount, endpoint: str) -> None:
    for device in account.devices.values():
        if device.push.endpoint == endpoint:
            device.ClearField("push")
