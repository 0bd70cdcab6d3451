"""Takes each piece of news to the players that it concerns, their apps and their browsers."""

import asyncio

from brewhouse.ids import derived_id
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.notices import news
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.players.personal_data import as_json
from brewhouse_gateway.push.subscriptions import queue_of, subscriptions_for
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.clock import Clock


class NoticeFanout:
    """Also the PlayerDataSource for notices."""

    def __init__(
        self, accounts: Accounts, inboxes: Inboxes, webhooks: Webhooks, apps: Apps, clock: Clock
    ) -> None:
        self._accounts = accounts
        self._inboxes = inboxes
        self._webhooks = webhooks
        self._apps = apps
        self._clock = clock

    async def take_game_news(self, message: bytes) -> None:
        await asyncio.gather(*map(self.post, news.from_game_news(message)))

    async def take_matchmaking_news(self, message: bytes) -> None:
        app_id = MatchmakingNews.FromString(message).app_id
        for notice in news.from_matchmaking_news(message):
            if app_id and notice.player_id == app_id:
                notice.player_id = ""
                await self._tell_app(app_id, notice)
            elif not app_id or await self._belongs_to(app_id, notice.player_id):
                await self.post(notice)

    async def export(self, player_id: str) -> object:
        kept = await self._inboxes.read(player_id)
        return [as_json(notice) for _, notice in kept]

    async def erase(self, player_id: str) -> None:
        # The inbox goes last, since it is what says where the deliveries are.
        queues, notice_ids = await self._inboxes.traces(player_id)
        for queue in queues:
            await self._webhooks.erase(queue, notice_ids)
        await self._inboxes.erase(player_id)
        if account := await self._accounts.stored.get(player_id):
            notice_id, now = derived_id(f"deletion/{player_id}"), self._clock()
            notice = Notice(id=notice_id, player_id=player_id, time_ms=now)
            notice.account_deleted.SetInParent()
            await self._tell_app(account.app_id, notice)

    async def post(self, notice: Notice) -> None:
        """Each step is safe to repeat, so news that a crash interrupted is simply taken again."""
        if account := await self._accounts.find(notice.player_id):
            services = set(map(queue_of, subscriptions_for(account, notice)))
            await self._inboxes.add(notice, account.app_id, *services)
            await self._tell_app(account.app_id, notice)
            for queue in services:
                await self._webhooks.add(queue, notice)

    async def _belongs_to(self, app_id: str, player_id: str) -> bool:
        account = await self._accounts.find(player_id)
        return account is not None and app_id in (account.app_id, *account.owned_app_ids)

    async def _tell_app(self, app_id: str, notice: Notice) -> None:
        if app_id and not await self._apps.objection(app_id):
            await self._webhooks.add(app_id, notice)
