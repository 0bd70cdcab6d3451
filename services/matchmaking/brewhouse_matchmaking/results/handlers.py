"""HistoryService."""

from dataclasses import dataclass

from brewhouse.v1 import history_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id, player_or_caller
from brewhouse_matchmaking.results.history import History
from brewhouse_matchmaking.results.voiding import Voiding
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.rpc.pages import page_size
from brewhouse_server.store import Store

_FEED_BATCH = 100


@dataclass(frozen=True)
class HistoryHandlers:
    store: Store
    history: History
    voiding: Voiding

    async def list_player_games(
        self, request: api.ListPlayerGamesRequest, call: Call
    ) -> api.ListPlayerGamesResponse:
        player_id = player_or_caller(request.player_id, call)
        page = await self.history.of_player(
            player_id,
            request.page_token,
            page_size(request.page_size, default=20, most=100),
            with_private=_sees_private(call, player_id),
        )
        return api.ListPlayerGamesResponse(games=page.games, next_page_token=page.next_token)

    async def get_player_record(
        self, request: api.GetPlayerRecordRequest, call: Call
    ) -> api.GetPlayerRecordResponse:
        player_id = player_or_caller(request.player_id, call)
        return await self.history.record_of(player_id, with_private=_sees_private(call, player_id))

    async def void_games(self, request: api.VoidGamesRequest, call: Call) -> api.VoidGamesResponse:
        if bool(request.game_id) == bool(request.player_id):
            raise CommonReason.BAD_REQUEST.error("Name either a game or a player.")
        if request.game_id:
            return api.VoidGamesResponse(game_count=await self.voiding.void_game(request.game_id))
        count = await self.voiding.void_games_of(checked_player_id(request.player_id))
        return api.VoidGamesResponse(game_count=count)

    async def list_finished_games(
        self, request: api.ListFinishedGamesRequest, call: Call
    ) -> api.ListFinishedGamesResponse:
        size = page_size(request.page_size, default=100, most=500)
        page = await self.history.public(
            request.page_token, size, newest_first=request.newest_first
        )
        return api.ListFinishedGamesResponse(
            games=page.games,
            next_page_token=page.next_token,
            total_size=await self.history.public_count(),
        )

    async def watch_finished_games(
        self, request: api.WatchFinishedGamesRequest, call: Call
    ) -> None:
        cursor = await self.history.feed_start(request.after_cursor, from_start=request.from_start)
        heartbeat = Heartbeat()
        with self.store.signals.listen(keys.LIVE_GENERATION) as progress:
            while True:
                if heartbeat.due:
                    await heartbeat.reply(call, api.WatchFinishedGamesResponse(cursor=cursor))
                page = await self.history.public(cursor, _FEED_BATCH)
                for game in page.games:
                    cursor = game.cursor
                    await heartbeat.reply(
                        call, api.WatchFinishedGamesResponse(game=game, cursor=cursor)
                    )
                if not page.next_token:
                    await heartbeat.wait(progress)


def _sees_private(call: Call, player_id: str) -> bool:
    return call.caller.admin or call.caller.player_id == player_id
