"""HistoryService."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from brewhouse.ids import is_id
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1 import history_pb2 as api
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.arguments import checked_player_id, player_or_caller
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.reasons import HistoryReason
from brewhouse_matchmaking.results.cursors import Cursors
from brewhouse_matchmaking.results.feed import Feed
from brewhouse_matchmaking.results.history import History
from brewhouse_matchmaking.results.results import Results
from brewhouse_matchmaking.results.topics import topics_for
from brewhouse_matchmaking.results.voiding import Voiding
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.rpc.pages import page_size
from brewhouse_server.store import Store

_FEED_BATCH = 100

_Response = api.WatchChangesResponse | api.WatchFinishedGamesResponse


@dataclass(frozen=True)
class HistoryHandlers:
    store: Store
    history: History
    voiding: Voiding
    feed: Feed
    results: Results
    ratings: Ratings

    async def list_player_games(
        self, request: api.ListPlayerGamesRequest, call: Call
    ) -> api.ListPlayerGamesResponse:
        player_id = player_or_caller(request.player_id, call)
        page = await self.history.of_player(
            player_id,
            request.page_token,
            page_size(request.page_size, default=20, most=100),
            with_private=_sees_private(call, player_id),
            since_ms=request.since_time_ms,
        )
        return api.ListPlayerGamesResponse(games=page.games, next_page_token=page.next_token)

    async def get_finished_game(
        self, request: api.GetFinishedGameRequest, call: Call
    ) -> api.GetFinishedGameResponse:
        position = await self.results.position_of(request.game_id)
        for game in await self.history.at([position] if position else []):
            if not game.settings.private or await self.feed.has_part_in(call.caller, game):
                return api.GetFinishedGameResponse(game=game)
        raise HistoryReason.RESULT_NOT_FOUND.error("No finished game has that id.")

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
            request.page_token, size, request.since_time_ms, newest_first=request.newest_first
        )
        return api.ListFinishedGamesResponse(
            games=page.games,
            next_page_token=page.next_token,
            total_size=await self.history.public_count(),
        )

    async def watch_finished_games(
        self, request: api.WatchFinishedGamesRequest, call: Call
    ) -> None:
        async def games(changes: Sequence[api.Change]) -> list[api.WatchFinishedGamesResponse]:
            finishes = [one.position for one in changes if one.kind == api.CHANGE_KIND_FINISHED]
            found = await self.history.at(finishes)
            return [api.WatchFinishedGamesResponse(game=one, cursor=one.cursor) for one in found]

        await self._follow(request, call, Caller(), set(), games, api.WatchFinishedGamesResponse)

    async def list_changes(
        self, request: api.ListChangesRequest, call: Call
    ) -> api.ListChangesResponse:
        size = page_size(request.page_size, default=100, most=500)
        return await self.feed.page(call.caller, _topics(request, call), request.after_cursor, size)

    async def watch_changes(self, request: api.WatchChangesRequest, call: Call) -> None:
        async def each(changes: Sequence[api.Change]) -> list[api.WatchChangesResponse]:
            return [api.WatchChangesResponse(change=one, cursor=one.cursor) for one in changes]

        topics = _topics(request, call)
        await self._follow(request, call, call.caller, topics, each, api.WatchChangesResponse)

    async def _follow(
        self,
        request: api.WatchChangesRequest | api.WatchFinishedGamesRequest,
        call: Call,
        reader: Caller,
        topics: set[str],
        responses: Callable[[Sequence[api.Change]], Awaitable[Sequence[_Response]]],
        empty: type[_Response],
    ) -> None:
        cursors, heartbeat = await Cursors.read(self.store), Heartbeat()
        if cursor := request.after_cursor:
            await cursors.check(cursor)
        else:
            cursor = await cursors.at(0 if request.from_start else await self.ratings.position())
        with self.store.signals.listen(keys.FILED) as filed:
            while True:
                if heartbeat.due:
                    await heartbeat.reply(call, empty(cursor=cursor))
                page = await self.feed.page(reader, topics, cursor, _FEED_BATCH)
                for response in await responses(page.changes):
                    await heartbeat.reply(call, response)
                cursor = page.cursor
                if not page.more:
                    await heartbeat.wait(filed)


def _topics(request: api.ListChangesRequest | api.WatchChangesRequest, call: Call) -> set[str]:
    for name in ("player_id", "tournament_id", "app_id"):
        if (value := getattr(request, name)) and not is_id(value):
            raise CommonReason.BAD_REQUEST.error(f"`{name}` is not an id.")
    caller = call.caller
    if (
        request.app_id
        and not caller.admin
        and (caller.player_id or caller.app_id != request.app_id)
    ):
        raise HistoryReason.NOT_THAT_APP.error(
            "Only an app's own key, or an admin, may ask for it."
        )
    return topics_for(
        players=[request.player_id], tournaments=[request.tournament_id], apps=[request.app_id]
    )


def _sees_private(call: Call, player_id: str) -> bool:
    return call.caller.admin or call.caller.player_id == player_id
