"""PlayerDataService: what the gateway asks when a player exports, deletes or loses an account."""

from dataclasses import dataclass

from brewhouse.internal.v1 import matchmaking_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.queue.no_shows import no_show_times
from brewhouse_matchmaking.tournaments.player_data import PersonalData
from brewhouse_matchmaking.wiring import Parts
from brewhouse_server.rpc.calls import Call

_GAMES_PER_PAGE = 500


@dataclass(frozen=True)
class PlayerDataHandlers:
    parts: Parts

    async def export_player_data(
        self, request: api.ExportPlayerDataRequest, call: Call
    ) -> api.ExportPlayerDataResponse:
        parts, player_id = self.parts, checked_player_id(request.player_id)
        page = await parts.history.of_player(
            player_id, request.page_token, _GAMES_PER_PAGE, with_private=True
        )
        games = api.ExportPlayerDataResponse(games=page.games, next_page_token=page.next_token)
        if request.page_token:
            return games
        export = api.ExportPlayerDataResponse(
            rating=(await parts.ratings.of([player_id]))[0],
            blocked_player_ids=sorted(await parts.blocks.of(player_id)),
            ticket=await parts.tickets.poll_latest(player_id),
            tables=await parts.lobby.of_player(player_id),
            no_show_times_ms=await no_show_times(parts.store, player_id, parts.clock()),
            tournaments=await PersonalData(parts.store, parts.clock).export(player_id),
        )
        export.MergeFrom(games)
        return export

    async def withdraw_player(
        self, request: api.WithdrawPlayerRequest, call: Call
    ) -> api.WithdrawPlayerResponse:
        await self._withdraw(checked_player_id(request.player_id))
        return api.WithdrawPlayerResponse()

    async def erase_player_data(
        self, request: api.ErasePlayerDataRequest, call: Call
    ) -> api.ErasePlayerDataResponse:
        parts, player_id = self.parts, checked_player_id(request.player_id)
        await self._withdraw(player_id)
        # This marks the player as erased, so no result that comes later adds to their history.
        await parts.ratings.erase(player_id)
        await parts.history.erase(player_id)
        await parts.blocks.erase(player_id)
        await PersonalData(parts.store, parts.clock).erase(player_id)
        passing = (keys.latest_ticket, keys.kept_place, keys.no_shows, keys.wrong_codes)
        await parts.store.call("DEL", *(key(player_id) for key in passing))
        return api.ErasePlayerDataResponse()

    async def _withdraw(self, player_id: str) -> None:
        if ticket := await self.parts.tickets.poll_latest(player_id):
            await self.parts.tickets.cancel(player_id, ticket.id)
        await self.parts.lobby.withdraw(player_id)
