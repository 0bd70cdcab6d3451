"""GameService: the calls that change a game."""

from brewhouse.ids import derived_id
from brewhouse.internal.v1.engine_pb2 import CreateGameRequest
from brewhouse.v1 import game_pb2
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM, Occupant
from brewhouse.wire.framing import field
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.views import Views, entry_bytes
from brewhouse_engine.play import commands
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.wiring import Engine
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id

_LONGEST_SANDBOX_SEED = 64
# Every response here has the view as its first field.
_GAME = game_pb2.SubmitActionResponse.GAME_FIELD_NUMBER
_ENTRY = game_pb2.SubmitActionResponse.ENTRY_FIELD_NUMBER


class PlayHandlers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def join_game(self, request: game_pb2.JoinGameRequest, call: Call) -> bytes:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            seat = await engine.access.seat(live, call.caller)
            receipt = await engine.join(live, seat, request.entropy, request.seed_commitment)
            response = game_pb2.JoinGameResponse(receipt=receipt).SerializeToString()
            return await self._view(live, seat, request.include_text) + response

    async def submit_action(self, request: game_pb2.SubmitActionRequest, call: Call) -> bytes:
        engine = self._engine
        async with engine.cache.hold(request.game_id) as live:
            if live.fold is None:
                await engine.replayer.catch_up(live)
            seat = await engine.access.seat(live, call.caller)
            move = await engine.moves.make(live, seat, request)
            ruleset = live.game.state.ruleset
            entry = entry_bytes(move.entry, ruleset, request.include_text, request.include_payload)
            return await self._view(live, seat, request.include_text) + field(_ENTRY, entry)

    async def resign_game(self, request: game_pb2.ResignGameRequest, call: Call) -> bytes:
        engine = self._engine
        async with engine.current(request.game_id) as live:
            seat = await engine.access.seat(live, call.caller)
            await engine.scribe.write(live, commands.resign(seat))
            return await self._view(live, seat, request.include_text)

    async def create_sandbox_game(
        self, request: game_pb2.CreateSandboxGameRequest, call: Call
    ) -> bytes:
        engine, player_id = self._engine, call.caller.player_id
        if not engine.settings.sandbox:
            raise GameReason.SANDBOX_OFF.error("This server is not a sandbox.")
        check_request_id(request.request_id)
        if len(request.seed) > _LONGEST_SANDBOX_SEED:
            raise CommonReason.BAD_REQUEST.error(
                f"A seed has at most {_LONGEST_SANDBOX_SEED} bytes."
            )
        bots = [Occupant(bot_level=level) for level in request.opponents or [BOT_LEVEL_RANDOM]]
        creation = CreateGameRequest(
            game_id=derived_id(f"sandbox/{player_id}/{request.request_id}"),
            settings=request.settings,
            occupants=[Occupant(player_id=player_id), *bots],
        )
        creation.settings.rated, creation.settings.private = False, True
        if not await engine.creator.exists(creation.game_id):
            await engine.creator.require_room(player_id)
            await engine.creator.create(creation, sandbox_seed=request.seed)
        async with engine.current(creation.game_id) as live:
            return await self._view(live, 0, with_text=False)

    async def _view(self, live: CachedGame, seat: int, with_text: bool) -> bytes:
        views = Views(live.game, await self._engine.moment(live.game), live.audience.table)
        return field(_GAME, views.whole(seat, with_text))
