"""GameAdminService, which works on a game whose log does not replay too."""

from dataclasses import dataclass

from brewhouse.game.clocks import EntryTime
from brewhouse.v1 import game_admin_pb2
from brewhouse_engine.games.replay import FOLD_FAILURES, each_version
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import summary
from brewhouse_engine.play import commands
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.calls import Call


@dataclass
class AdminHandlers:
    games: GameRepository
    logs: GameLogs
    indexes: Indexes
    rulesets: Rulesets
    clock: Clock

    async def inspect_game(
        self, request: game_admin_pb2.InspectGameRequest, _call: Call
    ) -> game_admin_pb2.InspectGameResponse:
        await self.games.read(request.game_id)
        entries = await self.logs.read(request.game_id)
        response = game_admin_pb2.InspectGameResponse(entries=map(StoredEntry.message, entries))
        try:
            async for game in each_version(entries, self.rulesets):
                response.summary.CopyFrom(summary(game, EntryTime(self.clock()), ""))
        except FOLD_FAILURES as failure:
            response.problem = str(failure)
        return response

    async def call_off_game(
        self, request: game_admin_pb2.CallOffGameRequest, _call: Call
    ) -> game_admin_pb2.CallOffGameResponse:
        game = (await self.games.read(request.game_id)).published
        if game and (game.result or await self.logs.seed(game.id)):
            result = (await self.games.change(game.id, commands.call_off)).game.result
        else:
            result = await self.games.call_off_unreadable(request.game_id, self.clock())
        await self.indexes.clear_broken(request.game_id)
        return game_admin_pb2.CallOffGameResponse(result=result)

    async def list_broken_games(
        self, _request: game_admin_pb2.ListBrokenGamesRequest, _call: Call
    ) -> game_admin_pb2.ListBrokenGamesResponse:
        return game_admin_pb2.ListBrokenGamesResponse(problems=await self.indexes.broken())
