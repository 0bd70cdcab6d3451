"""A player's apps, as part of their personal data."""

from dataclasses import dataclass

from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.players.personal_data import as_json
from brewhouse_gateway.webhooks.webhooks import Webhooks


@dataclass(frozen=True)
class OwnedApps:
    apps: Apps
    webhooks: Webhooks

    async def export(self, player_id: str) -> object:
        return [as_json(app) for app in await self.apps.owned_by(player_id)]

    async def erase(self, player_id: str) -> None:
        for app in await self.apps.owned_by(player_id):
            # The keys go first, so that none can set the webhook again.
            await self.apps.disown(app.id)
            await self.webhooks.delete(app.id)
