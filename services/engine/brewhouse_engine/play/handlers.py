"""GameService: the calls that change a game, and the one that tries a change out."""

from dataclasses import dataclass

from brewhouse.v1 import game_pb2
from brewhouse.wire.framing import field
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.games.view_reader import ViewReader
from brewhouse_engine.games.views import entry_bytes
from brewhouse_engine.play import drafts
from brewhouse_engine.play.moves import Moves
from brewhouse_engine.play.previews import preview
from brewhouse_server.rpc.calls import Call

# SubmitActionResponse has the same number for its one entry.
_ENTRIES = game_pb2.SubmitActionsResponse.ENTRIES_FIELD_NUMBER


@dataclass
class PlayHandlers:
    moves: Moves
    views: ViewReader
    games: GameRepository
    access: Access
    outages: Outages

    async def pledge_entropy(self, request: game_pb2.PledgeEntropyRequest, call: Call) -> bytes:
        game, seat, receipt = await self.moves.pledge(request, call)
        response = game_pb2.PledgeEntropyResponse(receipt=receipt).SerializeToString()
        return await self.views.response(game, seat, request.include_text) + response

    async def join_game(self, request: game_pb2.JoinGameRequest, call: Call) -> bytes:
        game, seat, receipt = await self.moves.join(request, call)
        response = game_pb2.JoinGameResponse(receipt=receipt).SerializeToString()
        return await self.views.response(game, seat, request.include_text) + response

    async def submit_actions(
        self, request: game_pb2.SubmitActionRequest | game_pb2.SubmitActionsRequest, call: Call
    ) -> bytes:
        game, seat, entries, _ = await self.moves.make(request.game_id, request, call)
        form = game.state.ruleset, request.include_text, request.include_payload
        encoded = b"".join([field(_ENTRIES, entry_bytes(entry, *form)) for entry in entries])
        return await self.views.response(game, seat, request.include_text) + encoded

    submit_action = submit_actions

    async def preview_actions(self, request: game_pb2.PreviewActionsRequest, call: Call) -> bytes:
        cached = await self.games.read(request.game_id)
        seat, game = await self.access.seat(cached, call.caller), cached.game
        draft = drafts.decode_draft(request.actions)
        drafts.require_current_turn(game, seat, request.expected_version, request.expected_hash)
        return preview(game, seat, draft, await self.outages.entry_time(game), request.include_text)

    async def resign_game(self, request: game_pb2.ResignGameRequest, call: Call) -> bytes:
        game, seat = await self.moves.resign(request.game_id, call)
        return await self.views.response(game, seat, request.include_text)
