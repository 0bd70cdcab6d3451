"""EngineService: what tournaments ask of the engine."""

from dataclasses import dataclass

from brewhouse.game.chain import request_digest
from brewhouse.game.game import Game
from brewhouse.game.signing import SigningKey
from brewhouse.internal.v1 import engine_pb2
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.games.repository import Command, GameRepository
from brewhouse_engine.play import commands
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.requests import check_request_id


@dataclass
class RulingHandlers:
    games: GameRepository
    indexes: Indexes
    key: SigningKey
    public_keys: PublicKeys

    async def rule_on_game(
        self, request: engine_pb2.RuleOnGameRequest, _call: Call
    ) -> engine_pb2.RuleOnGameResponse:
        game = (await self.games.read(request.game_id, fresh=False)).game
        change = await self.games.change(game.id, _command_for(request, game))
        return engine_pb2.RuleOnGameResponse(result=change.game.result)

    async def set_judges(
        self, request: engine_pb2.SetJudgesRequest, _call: Call
    ) -> engine_pb2.SetJudgesResponse:
        await self.indexes.set_judges(request.tournament_id, request.player_ids)
        return engine_pb2.SetJudgesResponse()

    async def sign_tournament(
        self, request: engine_pb2.SignTournamentRequest, _call: Call
    ) -> engine_pb2.SignTournamentResponse:
        key = self.key
        signature = key.sign_tournament(request.tournament_id, request.version, request.hash)
        listed = next(each for each in await self.public_keys.all() if each.id == key.id)
        public = PublicKey(id=key.id, value=listed.value)
        if listed.HasField("endorsement"):
            public.endorsement.CopyFrom(listed.endorsement)
        return engine_pb2.SignTournamentResponse(signature=signature, key=public)


def _command_for(request: engine_pb2.RuleOnGameRequest, game: Game) -> Command:
    match request.WhichOneof("ruling"):
        case "pause":
            return commands.pause
        case "resume":
            return commands.resume
        case "call_off":
            return commands.call_off
        case "add_time":
            check_request_id(request.request_id)
            return commands.add_time(request.add_time, request_digest(request.request_id))
        case "call_time":
            return commands.call_time(request.call_time.taken_back)
        case "resign_player_id":
            return commands.resign(_seat_of(request.resign_player_id, game))
        case "forfeit_player_id":
            return commands.forfeit(_seat_of(request.forfeit_player_id, game))
    raise CommonReason.BAD_REQUEST.error("Name a ruling.")


def _seat_of(player_id: str, game: Game) -> int:
    if (seat := game.seat_of(player_id)) is None:
        raise GameReason.NOT_SEATED.error("That player has no seat in this game.")
    return seat
