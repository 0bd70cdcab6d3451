"""RatingService."""

from dataclasses import dataclass

from brewhouse.ids import new_id
from brewhouse.v1 import rating_pb2 as api
from brewhouse_matchmaking.arguments import checked_player_id, player_or_caller
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.ratings.rebuilds import Rebuilds
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_size
from brewhouse_server.rpc.requests import check_request_id

_MOST_PLAYERS = 100


@dataclass(frozen=True)
class RatingHandlers:
    ratings: Ratings
    rebuilds: Rebuilds

    async def get_ratings(
        self, request: api.GetRatingsRequest, call: Call
    ) -> api.GetRatingsResponse:
        if len(request.player_ids) > _MOST_PLAYERS:
            raise CommonReason.BAD_REQUEST.error(
                f"Ask for at most {_MOST_PLAYERS} ratings at a time."
            )
        named = [checked_player_id(player_id) for player_id in request.player_ids]
        ratings = await self.ratings.of(named or [player_or_caller("", call)])
        return api.GetRatingsResponse(ratings=ratings)

    async def list_leaderboard(
        self, request: api.ListLeaderboardRequest, call: Call
    ) -> api.ListLeaderboardResponse:
        player_id, everyone = call.caller.player_id, request.include_provisional
        size = page_size(request.page_size, default=50, most=200)
        page = await self.ratings.leaderboard(request.page_token, size, with_provisional=everyone)
        if player_id and (own := await self.ratings.row_of(player_id, with_provisional=everyone)):
            page.your_row.CopyFrom(own)
        return page

    async def rebuild_ratings(
        self, request: api.RebuildRatingsRequest, call: Call
    ) -> api.RebuildRatingsResponse:
        request_id = request.request_id or new_id()
        check_request_id(request_id)
        return await self.rebuilds.rebuild(request_id)
