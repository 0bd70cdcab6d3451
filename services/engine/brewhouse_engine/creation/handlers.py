"""The calls that make games: matchmaking's, and a sandbox's."""

from dataclasses import dataclass

from brewhouse.ids import derived_id
from brewhouse.internal.v1 import engine_pb2
from brewhouse.v1.game_pb2 import CreateSandboxGameRequest
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM, Occupant
from brewhouse_engine.creation.creator import Creator
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.view_reader import ViewReader
from brewhouse_engine.reasons import GameReason
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id
from brewhouse_server.telemetry.logging import current_game_id

_LONGEST_SANDBOX_SEED = 64


@dataclass
class CreationHandlers:
    creator: Creator
    games: GameRepository
    views: ViewReader
    is_sandbox: bool

    async def create_game(
        self, request: engine_pb2.CreateGameRequest, _call: Call
    ) -> engine_pb2.CreateGameResponse:
        await self.creator.create(request)
        return engine_pb2.CreateGameResponse()

    async def check_settings(
        self, request: engine_pb2.CheckSettingsRequest, _call: Call
    ) -> engine_pb2.CheckSettingsResponse:
        settings = self.creator.complete(request.settings)
        if request.player_id:
            await self.creator.require_room(request.player_id)
        return engine_pb2.CheckSettingsResponse(settings=settings)

    async def create_sandbox_game(self, request: CreateSandboxGameRequest, call: Call) -> bytes:
        if not self.is_sandbox:
            raise GameReason.SANDBOX_OFF.error("This server is not a sandbox.")
        check_request_id(request.request_id)
        if len(request.seed) > _LONGEST_SANDBOX_SEED:
            raise CommonReason.BAD_REQUEST.error(
                f"A seed has at most {_LONGEST_SANDBOX_SEED} bytes."
            )
        player_id = call.caller.player_id
        bots = [Occupant(bot_level=level) for level in request.opponents or [BOT_LEVEL_RANDOM]]
        creation = engine_pb2.CreateGameRequest(
            game_id=derived_id(f"sandbox/{player_id}/{request.request_id}"),
            settings=request.settings,
            occupants=[Occupant(player_id=player_id), *bots],
            limited_player_id=player_id,
        )
        current_game_id.set(creation.game_id)
        creation.settings.rated, creation.settings.private = False, True
        await self.creator.create(creation, sandbox_seed=request.seed)
        game = (await self.games.read(creation.game_id)).game
        return await self.views.response(game, 0, with_text=False)
