"""GameService: the calls that change a game."""

from dataclasses import dataclass

from brewhouse.v1 import game_pb2
from brewhouse.wire.framing import field
from brewhouse_engine.games.view_reader import ViewReader
from brewhouse_engine.games.views import entry_bytes
from brewhouse_engine.play.moves import Moves
from brewhouse_server.rpc.calls import Call

_ENTRY = game_pb2.SubmitActionResponse.ENTRY_FIELD_NUMBER


@dataclass
class PlayHandlers:
    moves: Moves
    views: ViewReader

    async def join_game(self, request: game_pb2.JoinGameRequest, call: Call) -> bytes:
        game, seat, receipt = await self.moves.join(request, call)
        response = game_pb2.JoinGameResponse(receipt=receipt).SerializeToString()
        return await self.views.response(game, seat, request.include_text) + response

    async def submit_action(self, request: game_pb2.SubmitActionRequest, call: Call) -> bytes:
        move, with_text = (
            await self.moves.make(request.game_id, request, call),
            request.include_text,
        )
        entry = entry_bytes(move.entry, move.game.state.ruleset, with_text, request.include_payload)
        return await self.views.response(move.game, move.seat, with_text) + field(_ENTRY, entry)

    async def resign_game(self, request: game_pb2.ResignGameRequest, call: Call) -> bytes:
        game, seat = await self.moves.resign(request.game_id, call)
        return await self.views.response(game, seat, request.include_text)
