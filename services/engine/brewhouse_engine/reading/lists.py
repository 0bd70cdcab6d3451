"""GameService: the lists of games, rulesets and keys."""

import asyncio
from dataclasses import dataclass

from brewhouse import wire
from brewhouse.v1 import game_pb2
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.views import summary
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_size


@dataclass
class ListHandlers:
    games: GameRepository
    indexes: Indexes
    outages: Outages
    rulesets: Rulesets
    public_keys: PublicKeys
    key_id: str
    clock: Clock

    async def list_my_games(
        self, _request: game_pb2.ListMyGamesRequest, call: Call
    ) -> game_pb2.ListMyGamesResponse:
        player_id = call.caller.player_id
        game_ids = await self.indexes.unfinished_games_of(player_id, self.clock())
        games = await self._summaries(game_ids, player_id)
        games.sort(key=lambda game: (not game.your_move, game.deadline_time_ms or float("inf")))
        return game_pb2.ListMyGamesResponse(games=games, server_time_ms=self.clock())

    async def list_live_games(
        self, request: game_pb2.ListLiveGamesRequest, call: Call
    ) -> game_pb2.ListLiveGamesResponse:
        count = page_size(request.limit, default=20, most=50)
        game_ids = await self.indexes.newest_public(count)
        games = await self._summaries(game_ids, call.caller.player_id)
        return game_pb2.ListLiveGamesResponse(games=games)

    async def list_rulesets(
        self, _request: game_pb2.ListRulesetsRequest, _call: Call
    ) -> game_pb2.ListRulesetsResponse:
        response = game_pb2.ListRulesetsResponse()
        for name, ruleset in sorted(self.rulesets.offered.items()):
            response.rulesets.add(name=name, hash=ruleset.hash, description=ruleset.description)
        return response

    async def get_ruleset(
        self, request: game_pb2.GetRulesetRequest, _call: Call
    ) -> game_pb2.GetRulesetResponse:
        ruleset = await self.rulesets.with_hash(request.hash)
        if ruleset is None:
            raise GameReason.RULESET_NOT_FOUND.error("No ruleset has that hash.")
        content = ruleset.content if request.include_content else b""
        return game_pb2.GetRulesetResponse(ruleset=wire.encode_ruleset(ruleset), content=content)

    async def list_keys(
        self, _request: game_pb2.ListKeysRequest, _call: Call
    ) -> game_pb2.ListKeysResponse:
        keys = await self.public_keys.all()
        return game_pb2.ListKeysResponse(keys=keys, current_key_id=self.key_id)

    async def _summaries(self, game_ids: list[str], player_id: str) -> list[game_pb2.GameSummary]:
        found = await asyncio.gather(*(self._summary(one, player_id) for one in game_ids))
        return [game for game in found if game is not None]

    async def _summary(self, game_id: str, player_id: str) -> game_pb2.GameSummary | None:
        try:
            game = (await self.games.read(game_id)).game
            if not game.result:
                return summary(game, await self.outages.entry_time(game), player_id)
        except ApiError as error:
            # One game that this engine can't read must not hide the others.
            if error.reason not in GameReason.__members__:
                raise
        return None
