"""PlayerDataService, which the gateway calls."""

from dataclasses import dataclass

from brewhouse.internal.v1 import matchmaking_pb2 as api
from brewhouse.v1.friend_pb2 import FRIENDSHIP_FRIENDS, FRIENDSHIP_RECEIVED, FRIENDSHIP_SENT
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.players.friends import Friends
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.queue.no_shows import no_show_times
from brewhouse_matchmaking.queue.tickets import Tickets
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.results.history import History
from brewhouse_matchmaking.tables.lobby import Lobby
from brewhouse_matchmaking.tournaments.player_data import TournamentPlayerData
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.calls import Call
from brewhouse_server.store import Store

_GAMES_PER_PAGE = 500


@dataclass(frozen=True)
class PlayerDataHandlers:
    """For when a player exports, deletes or loses an account."""

    store: Store
    clock: Clock
    blocks: Blocks
    friends: Friends
    offers: Offers
    history: History
    lobby: Lobby
    ratings: Ratings
    tickets: Tickets
    tournaments: TournamentPlayerData

    async def export_player_data(
        self, request: api.ExportPlayerDataRequest, call: Call
    ) -> api.ExportPlayerDataResponse:
        player_id = checked_player_id(request.player_id)
        page = await self.history.of_player(
            player_id, request.page_token, _GAMES_PER_PAGE, with_private=True
        )
        games = api.ExportPlayerDataResponse(games=page.games, next_page_token=page.next_token)
        if request.page_token:
            return games
        ticket, other_ticket = [*await self.tickets.of_player(player_id), None, None][:2]
        export = api.ExportPlayerDataResponse(
            rating=(await self.ratings.of([player_id]))[0],
            blocked_player_ids=sorted(await self.blocks.of(player_id)),
            friend_ids=await self.friends.all(player_id, FRIENDSHIP_FRIENDS),
            friend_requests_sent=await self.friends.all(player_id, FRIENDSHIP_SENT),
            friend_requests_received=await self.friends.all(player_id, FRIENDSHIP_RECEIVED),
            invite_policy=await self.offers.policy_of(player_id),
            invitations=await self.lobby.invitations_of(player_id),
            ticket=ticket,
            other_ticket=other_ticket,
            tables=await self.lobby.of_player(player_id),
            no_show_times_ms=await no_show_times(self.store, player_id, self.clock()),
            tournaments=await self.tournaments.export(player_id),
        )
        export.MergeFrom(games)
        return export

    async def withdraw_player(
        self, request: api.WithdrawPlayerRequest, call: Call
    ) -> api.WithdrawPlayerResponse:
        player_id = checked_player_id(request.player_id)
        await self.ratings.set_banned(player_id, banned=True)
        await self._withdraw(player_id)
        await self.tournaments.withdraw(player_id)
        return api.WithdrawPlayerResponse()

    async def readmit_player(
        self, request: api.ReadmitPlayerRequest, call: Call
    ) -> api.ReadmitPlayerResponse:
        await self.ratings.set_banned(checked_player_id(request.player_id), banned=False)
        return api.ReadmitPlayerResponse()

    async def erase_player_data(
        self, request: api.ErasePlayerDataRequest, call: Call
    ) -> api.ErasePlayerDataResponse:
        player_id = checked_player_id(request.player_id)
        await self._withdraw(player_id)
        # This marks the player as erased, so no result that comes later adds to their history.
        await self.ratings.erase(player_id)
        await self.history.erase(player_id)
        await self.blocks.erase(player_id)
        await self.friends.erase(player_id)
        await self.offers.erase(player_id)
        await self.tournaments.erase(player_id)
        tickets = (keys.latest_ticket, keys.other_ticket, keys.kept_place)
        passing = (*tickets, keys.no_shows, keys.wrong_codes)
        await self.store.call("DEL", *(key(player_id) for key in passing))
        return api.ErasePlayerDataResponse()

    async def _withdraw(self, player_id: str) -> None:
        for ticket in await self.tickets.of_player(player_id):
            await self.tickets.cancel(player_id, ticket.id)
        await self.lobby.withdraw(player_id)
