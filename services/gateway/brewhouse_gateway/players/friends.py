"""Adds what only the gateway knows to matchmaking's calls: who exists, and who is online."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from brewhouse.methods import Method, method_for
from brewhouse.v1 import friend_pb2
from brewhouse.v1.table_pb2 import ChallengePlayerRequest
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.store import Store

_ONLINE_SECONDS = 60


async def note_online(store: Store, player_id: str) -> None:
    # A full Redis refuses this, and the player must still get their notices.
    with suppress(ApiError):
        await store.call("SET", keys.online(player_id), "", "EX", _ONLINE_SECONDS)


@dataclass(frozen=True)
class FriendRoutes:
    store: Store
    accounts: Accounts
    matchmaking: ServiceClient

    def routes(self) -> list[Route]:
        offers = map(method_for, (friend_pb2.AddFriendRequest(), ChallengePlayerRequest()))
        return [
            Route(method_for(friend_pb2.ListFriendsRequest()), self._list_friends),
            *(Route(method, partial(self._offer, method)) for method in offers),
        ]

    async def _offer(self, method: Method, call: Call) -> None:
        request = parse_request(method.request_type, await call.receive())
        await self.accounts.get(getattr(request, "player_id", ""))
        await call.reply(await self.matchmaking.ask(request, method.response_type, call.caller))

    async def _list_friends(self, call: Call) -> None:
        request = parse_request(friend_pb2.ListFriendsRequest, await call.receive())
        page = await self.matchmaking.ask(request, friend_pb2.ListFriendsResponse, call.caller)
        if request.friendship in (friend_pb2.FRIENDSHIP_UNSPECIFIED, friend_pb2.FRIENDSHIP_FRIENDS):
            await asyncio.gather(*map(self._mark, page.friends))
        await call.reply(page)

    async def _mark(self, friend: friend_pb2.Friend) -> None:
        friend.online = bool(await self.store.call("EXISTS", keys.online(friend.player_id)))
