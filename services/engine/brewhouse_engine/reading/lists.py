"""GameService: the lists of games, rulesets and keys."""

import asyncio

from brewhouse import wire
from brewhouse.v1 import game_pb2
from brewhouse_engine.games.views import summary
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.public_keys import published_keys
from brewhouse_engine.wiring import Engine
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call

_DEFAULT_LIVE_GAMES = 20
_MOST_LIVE_GAMES = 50


class ListHandlers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def list_my_games(
        self, _request: game_pb2.ListMyGamesRequest, call: Call
    ) -> game_pb2.ListMyGamesResponse:
        engine, player_id = self._engine, call.caller.player_id
        game_ids = await engine.indexes.unfinished_games_of(player_id, engine.clock())
        games = await self._summaries(game_ids, player_id)
        games.sort(key=lambda game: (not game.your_move, game.deadline_time_ms or float("inf")))
        return game_pb2.ListMyGamesResponse(games=games, server_time_ms=engine.clock())

    async def list_live_games(
        self, request: game_pb2.ListLiveGamesRequest, call: Call
    ) -> game_pb2.ListLiveGamesResponse:
        count = min(request.limit or _DEFAULT_LIVE_GAMES, _MOST_LIVE_GAMES)
        game_ids = await self._engine.indexes.newest_public(count)
        games = await self._summaries(game_ids, call.caller.player_id)
        return game_pb2.ListLiveGamesResponse(games=games)

    async def list_rulesets(
        self, _request: game_pb2.ListRulesetsRequest, _call: Call
    ) -> game_pb2.ListRulesetsResponse:
        response = game_pb2.ListRulesetsResponse()
        for name, ruleset in sorted(self._engine.rulesets.offered.items()):
            response.rulesets.add(name=name, hash=ruleset.hash)
        return response

    async def get_ruleset(
        self, request: game_pb2.GetRulesetRequest, _call: Call
    ) -> game_pb2.GetRulesetResponse:
        ruleset = await self._engine.rulesets.with_hash(request.hash)
        if ruleset is None:
            raise GameReason.RULESET_NOT_FOUND.error("No ruleset has that hash.")
        content = ruleset.content if request.include_content else b""
        return game_pb2.GetRulesetResponse(ruleset=wire.encode_ruleset(ruleset), content=content)

    async def list_keys(
        self, _request: game_pb2.ListKeysRequest, _call: Call
    ) -> game_pb2.ListKeysResponse:
        keys = await published_keys(self._engine.store, self._engine.key)
        return game_pb2.ListKeysResponse(keys=keys, current_key_id=self._engine.key.id)

    async def _summaries(self, game_ids: list[str], player_id: str) -> list[game_pb2.GameSummary]:
        found = await asyncio.gather(*(self._summary(one, player_id) for one in game_ids))
        return [game for game in found if game is not None]

    async def _summary(self, game_id: str, player_id: str) -> game_pb2.GameSummary | None:
        try:
            async with self._engine.current(game_id) as live:
                game = live.game
                if not game.result:
                    return summary(game, await self._engine.moment(game), player_id)
        except ApiError as error:
            # One game that this engine can't read must not hide the others.
            if error.reason not in GameReason.__members__:
                raise
        return None
