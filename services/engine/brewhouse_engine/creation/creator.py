"""Makes games."""

import asyncio
import secrets
from dataclasses import dataclass

import structlog

from brewhouse.game.chain import SEED_BYTES, commit_to
from brewhouse.game.errors import BrokenLogError
from brewhouse.game.referee import open_game
from brewhouse.game.seats import seats_for
from brewhouse.ids import is_id
from brewhouse.internal.v1.engine_pb2 import CreateGameRequest
from brewhouse.rules import RULES_VERSION
from brewhouse.v1 import game_setup_pb2
from brewhouse.v1.game_setup_pb2 import BotLevel, GameSettings
from brewhouse.v1.log_pb2 import Create
from brewhouse_engine.creation.game_settings import complete_settings, ruleset_name
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, CommonReason

_SECONDS_PER_DAY = 86_400
_DAYS_TO_JOIN_UNTIMED = 7

_log = structlog.get_logger()


@dataclass
class Creator:
    settings: EngineSettings
    games: GameRepository
    logs: GameLogs
    rulesets: Rulesets
    indexes: Indexes
    clock: Clock

    def complete(self, settings: GameSettings) -> GameSettings:
        return complete_settings(settings, self.rulesets.offered)

    async def require_room(self, player_id: str) -> None:
        if self.settings.rate_limits:
            unfinished = await self.indexes.unfinished_games_of(player_id, self.clock())
            if len(unfinished) >= self.settings.unfinished_games_per_player:
                raise self._too_many_games()

    async def create(self, request: CreateGameRequest, sandbox_seed: bytes | None = None) -> None:
        """Does nothing if the game has been made already."""
        game_id, now = request.game_id, self.clock()
        _check(request)
        exists, spent = await asyncio.gather(self.logs.exists(game_id), self.logs.is_spent(game_id))
        if spent:
            raise GameReason.GAME_ID_SPENT.error("A game had that id before a restore.")
        if exists:
            return
        name = ruleset_name(request.settings)
        ruleset = await self.rulesets.for_new_game(name, request.ruleset_hash)
        settings = complete_settings(request.settings, [name])
        players = [occupant.player_id for occupant in request.occupants if occupant.player_id]
        if settings.rated and len(players) < len(request.occupants):
            raise GameReason.BAD_SETTINGS.error("A game with a bot can't be rated.")

        if request.limited_player_id and self.settings.rate_limits:
            most = self.settings.unfinished_games_per_player
            if not await self.indexes.seat_within_limit(
                request.limited_player_id, game_id, now, most
            ):
                raise self._too_many_games()
        *_, seed = await asyncio.gather(
            self.indexes.seat(players, game_id, now),
            self.rulesets.keep(ruleset),
            self.logs.reserve_seed(game_id, sandbox_seed or secrets.token_bytes(SEED_BYTES)),
        )
        create = Create(
            game_id=game_id,
            rules_version=self.settings.rules_version or RULES_VERSION,
            seed_commitment=commit_to(seed),
            settings=settings,
            occupants=request.occupants,
            join_deadline_time_ms=now
            + 1000 * (request.join_seconds or self._join_seconds(settings)),
            no_show_policy=request.no_show_policy or game_setup_pb2.NO_SHOW_POLICY_CALL_OFF,
            sandbox=sandbox_seed is not None,
            tournament_id=request.tournament_id,
            first_seat=request.first_seat if request.HasField("first_seat") else None,
        )
        if await self.games.create(*open_game(create, ruleset, now)):
            _log.info("game made", game_id=game_id)
        elif not await self.logs.exists(game_id):
            raise GameReason.GAME_BUSY.error("The game could not be made just now.")

    def _too_many_games(self) -> ApiError:
        most = self.settings.unfinished_games_per_player
        sentence = f"You have {most} unfinished games, which is the most allowed."
        return GameReason.TOO_MANY_GAMES.error(sentence, retry_seconds=60)

    def _join_seconds(self, settings: GameSettings) -> int:
        control = settings.time_control
        untimed = control.HasField("untimed")
        days = _DAYS_TO_JOIN_UNTIMED if untimed else control.correspondence.days_per_turn
        return days * _SECONDS_PER_DAY or self.settings.join_seconds


def _check(request: CreateGameRequest) -> None:
    if not is_id(request.game_id):
        raise CommonReason.BAD_REQUEST.error("That is not a game id.")
    if any(occupant.bot_level not in BotLevel.values() for occupant in request.occupants):
        raise CommonReason.BAD_REQUEST.error("There is no such level of bot.")
    seats = range(len(request.occupants))
    if request.HasField("first_seat") and not (
        request.tournament_id and request.first_seat in seats
    ):
        raise CommonReason.BAD_REQUEST.error("Only a tournament names the first of a game's seats.")
    try:
        seats_for(request.occupants)
    except BrokenLogError as error:
        raise CommonReason.BAD_REQUEST.error(str(error)) from None
