"""GameService: the calls that ask the expert."""

from dataclasses import dataclass

from brewhouse.v1 import game_pb2
from brewhouse_engine.analysis.hints import Hints
from brewhouse_engine.analysis.reviews import Reviews
from brewhouse_engine.games.access import Access
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.play import drafts
from brewhouse_engine.reasons import GameReason
from brewhouse_server.rpc.calls import Call


@dataclass
class AnalysisHandlers:
    games: GameRepository
    access: Access
    hints: Hints
    reviews: Reviews

    async def get_hint(self, request: game_pb2.GetHintRequest, call: Call) -> bytes:
        cached = await self.games.read(request.game_id)
        seat, game = await self.access.seat(cached, call.caller), cached.game
        if sum(bool(one.player_id) for one in game.seats) > 1:
            raise GameReason.NO_HINTS.error("Hints are only for games against bots alone.")
        draft = drafts.decode_draft(request.actions)
        drafts.require_current_turn(game, seat, request.expected_version)
        seen = drafts.leave_open(game.state, draft).seen_by(seat)
        return await self.hints.suggest(seen, request.include_text)

    async def get_game_review(
        self, request: game_pb2.GetGameReviewRequest, call: Call
    ) -> game_pb2.GetGameReviewResponse:
        cached = await self.games.read(request.game_id)
        await self.access.seat_or_spectator(cached, call.caller)
        game = cached.game
        # Not even for a judge, or a seat that has left: it would be a hint to pass on.
        if not game.result:
            raise GameReason.GAME_NOT_OVER.error("The game has not finished yet.")
        if not game.state.round:
            raise GameReason.NEVER_DEALT.error("The game ended before it was dealt.")
        response = await self.reviews.get_or_begin(game, call.caller)
        if not request.include_text:
            for mistake in response.review.mistakes:
                mistake.ClearField("label")
                mistake.ClearField("better_label")
        return response
