"""Takes each piece of news to the players that it concerns, and to their apps."""

import asyncio

from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.notices import news
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import as_json
from brewhouse_gateway.webhooks.webhooks import Webhooks


class NoticeFanout:
    """Also the PlayerDataSource for notices."""

    def __init__(
        self, accounts: Accounts, inboxes: Inboxes, webhooks: Webhooks, apps: Apps
    ) -> None:
        self._accounts = accounts
        self._inboxes = inboxes
        self._webhooks = webhooks
        self._apps = apps

    async def take_game_news(self, message: bytes) -> None:
        await asyncio.gather(*map(self._post, news.from_game_news(message)))

    async def take_matchmaking_news(self, message: bytes) -> None:
        await asyncio.gather(*map(self._post, news.from_matchmaking_news(message)))

    async def export(self, player_id: str) -> object:
        kept = await self._inboxes.read(player_id)
        return [as_json(notice) for _, notice in kept]

    async def erase(self, player_id: str) -> None:
        # The inbox goes last, since it is what says where the deliveries are.
        app_ids, notice_ids = await self._inboxes.traces(player_id)
        for app_id in app_ids:
            await self._webhooks.erase(app_id, notice_ids)
        await self._inboxes.erase(player_id)

    async def _post(self, notice: Notice) -> None:
        """Both steps are safe to repeat, so news that a crash interrupted is simply taken again."""
        if account := await self._accounts.find(notice.player_id):
            await self._inboxes.add(notice, account.app_id)
            if account.app_id and not await self._apps.objection(account.app_id):
                await self._webhooks.add(account.app_id, notice)
