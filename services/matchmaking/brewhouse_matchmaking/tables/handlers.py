"""TableService."""

from dataclasses import dataclass, field

from brewhouse.ids import derived_id
from brewhouse.v1 import table_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_bot_level, checked_player_id
from brewhouse_matchmaking.locks import Locks
from brewhouse_matchmaking.queue.grouping import PLAYER_COUNTS
from brewhouse_matchmaking.reasons import TableReason
from brewhouse_matchmaking.tables import seating
from brewhouse_matchmaking.tables.bot_games import create_bot_game
from brewhouse_matchmaking.tables.lobby import Lobby
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.rpc.pages import page_size
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.store import Store


@dataclass(frozen=True)
class TableHandlers:
    store: Store
    lobby: Lobby
    _players: Locks = field(default_factory=Locks)
    """A player's calls take turns, so that each counts the unfinished games that the last made."""

    async def create_bot_game(
        self, request: api.CreateBotGameRequest, call: Call
    ) -> api.CreateBotGameResponse:
        check_request_id(request.request_id)
        game_id = await create_bot_game(
            self.lobby.engine,
            call.caller.player_id,
            request.request_id,
            request.opponents,
            request.settings,
        )
        return api.CreateBotGameResponse(game_id=game_id)

    async def create_table(
        self, request: api.CreateTableRequest, call: Call
    ) -> api.CreateTableResponse:
        check_request_id(request.request_id)
        seat_count = request.seat_count or max(PLAYER_COUNTS)
        if seat_count not in PLAYER_COUNTS:
            raise CommonReason.BAD_REQUEST.error("A table has 2, 3 or 4 seats.")
        table = await self.lobby.create(
            call.caller.player_id,
            request.request_id,
            request.settings,
            seat_count,
            start_when_full=request.start_when_full,
        )
        return api.CreateTableResponse(table=table)

    async def get_table(self, request: api.GetTableRequest, call: Call) -> api.GetTableResponse:
        table = await self.lobby.get(call.caller.player_id, request.table_id, request.invite_code)
        return api.GetTableResponse(table=table)

    async def watch_table(self, request: api.WatchTableRequest, call: Call) -> None:
        player_id = call.caller.player_id
        table = await self.lobby.get(player_id, request.table_id)
        heartbeat, sent = Heartbeat(), table
        with self.store.signals.listen(keys.table(table.id)) as change:
            while True:
                if heartbeat.due or table.version != sent.version:
                    if player_id in seating.players_at(table):
                        await self.lobby.tables.keep_open(table)
                    await heartbeat.reply(call, api.WatchTableResponse(table=table))
                had_seat, has_seat = (seating.seat_of(each, player_id) for each in (sent, table))
                if (had_seat and not has_seat) or table.state != api.TABLE_STATE_OPEN:
                    return
                await heartbeat.wait(change)
                sent, table = table, await self.lobby.get(player_id, table.id)

    async def list_tables(
        self, request: api.ListTablesRequest, call: Call
    ) -> api.ListTablesResponse:
        size = page_size(request.page_size, default=20, most=100)
        player_id = call.caller.player_id
        tables, next_token = await self.lobby.listed(player_id, request.page_token, size)
        return api.ListTablesResponse(tables=tables, next_page_token=next_token)

    async def list_my_tables(
        self, request: api.ListMyTablesRequest, call: Call
    ) -> api.ListMyTablesResponse:
        return api.ListMyTablesResponse(tables=await self.lobby.of_player(call.caller.player_id))

    async def join_table(self, request: api.JoinTableRequest, call: Call) -> api.JoinTableResponse:
        player_id = call.caller.player_id
        table = await self.lobby.get(player_id, request.table_id, request.invite_code)
        agrees = request.agree_to_characters
        async with self._players.of(player_id):
            table = await self.lobby.join(player_id, table, agrees_to_characters=agrees)
        return api.JoinTableResponse(table=table)

    async def leave_table(
        self, request: api.LeaveTableRequest, call: Call
    ) -> api.LeaveTableResponse:
        player_id = call.caller.player_id
        await self.lobby.act(
            player_id, request.table_id, lambda stored: seating.leave(stored, player_id)
        )
        return api.LeaveTableResponse()

    async def invite_to_table(
        self, request: api.InviteToTableRequest, call: Call
    ) -> api.InviteToTableResponse:
        guest_id = checked_player_id(request.player_id)
        await self.lobby.invite(call.caller.player_id, request.table_id, guest_id)
        return api.InviteToTableResponse()

    async def challenge_player(
        self, request: api.ChallengePlayerRequest, call: Call
    ) -> api.ChallengePlayerResponse:
        check_request_id(request.request_id)
        if checked_player_id(request.player_id) == call.caller.player_id:
            raise CommonReason.BAD_REQUEST.error("You can't challenge yourself.")
        table = await self.lobby.create(
            call.caller.player_id,
            f"challenge/{request.request_id}",
            request.settings,
            seat_count=2,
            start_when_full=True,
            challenged_id=request.player_id,
        )
        return api.ChallengePlayerResponse(table=table)

    async def list_my_invitations(
        self, request: api.ListMyInvitationsRequest, call: Call
    ) -> api.ListMyInvitationsResponse:
        invitations = await self.lobby.invitations_of(call.caller.player_id)
        return api.ListMyInvitationsResponse(invitations=invitations)

    async def decline_invitation(
        self, request: api.DeclineInvitationRequest, call: Call
    ) -> api.DeclineInvitationResponse:
        player_id = call.caller.player_id
        await self.lobby.act(
            player_id, request.table_id, lambda stored: seating.decline(stored, player_id)
        )
        return api.DeclineInvitationResponse()

    async def check_free_seat(
        self, request: api.CheckFreeSeatRequest, call: Call
    ) -> api.CheckFreeSeatResponse:
        await self.lobby.check_free_seat(request.table_id, request.invite_code)
        return api.CheckFreeSeatResponse()

    async def seat_bot(self, request: api.SeatBotRequest, call: Call) -> api.SeatBotResponse:
        check_request_id(request.request_id)
        player_id, level = call.caller.player_id, checked_bot_level(request.level)
        seat_id = derived_id(f"bot-seat/{player_id}/{request.request_id}")
        table = await self.lobby.act(
            player_id,
            request.table_id,
            lambda stored: seating.seat_bot(stored, player_id, seat_id, level),
        )
        return api.SeatBotResponse(table=table)

    async def remove_from_table(
        self, request: api.RemoveFromTableRequest, call: Call
    ) -> api.RemoveFromTableResponse:
        player_id = call.caller.player_id
        table = await self.lobby.act(
            player_id,
            request.table_id,
            lambda stored: seating.remove(stored, player_id, request.seat_id),
        )
        return api.RemoveFromTableResponse(table=table)

    async def start_table(
        self, request: api.StartTableRequest, call: Call
    ) -> api.StartTableResponse:
        player_id = call.caller.player_id
        table = await self.lobby.act(
            player_id, request.table_id, lambda stored: seating.start(stored, player_id)
        )
        if not table.game_id:
            raise TableReason.TABLE_CLOSED.error("The server can no longer make such a game.")
        return api.StartTableResponse(table=table)

    async def rematch(self, request: api.RematchRequest, call: Call) -> api.RematchResponse:
        async with self._players.of(call.caller.player_id):
            table = await self.lobby.rematch(call.caller.player_id, request.game_id)
        return api.RematchResponse(table=table)
