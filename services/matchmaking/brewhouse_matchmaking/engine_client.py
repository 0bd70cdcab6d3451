"""What matchmaking asks of the engine."""

import structlog

from brewhouse.internal.v1 import engine_pb2
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.v1.game_pb2 import Game, GetGameRequest, GetGameResponse
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.service_client import ServiceClient

_log = structlog.get_logger()

_LASTING_REFUSALS = {Code.INVALID_ARGUMENT, Code.FAILED_PRECONDITION, Code.NOT_FOUND}
_OFFICIAL = Caller(admin=True)


def is_lasting(error: ApiError) -> bool:
    """Whether the engine would only refuse again."""
    return error.code in _LASTING_REFUSALS


def is_unreadable(error: ApiError) -> bool:
    """Whether the game exists, but its log is damaged or its archived copy is away."""
    return error.code == Code.DATA_LOSS or error.reason == "ARCHIVE_UNAVAILABLE"


class EngineClient:
    def __init__(self, service: ServiceClient) -> None:
        self._service = service

    async def check(self) -> None:
        """Raises unless an engine is ready."""
        await self._service.check()

    async def checked_settings(self, settings: GameSettings, player_id: str) -> GameSettings:
        """The settings with their defaults filled in, if this player may start such a game."""
        request = engine_pb2.CheckSettingsRequest(settings=settings, player_id=player_id)
        return (await self._service.ask(request, engine_pb2.CheckSettingsResponse)).settings

    async def create_game(self, game: engine_pb2.CreateGameRequest) -> None:
        await self._service.ask(game, engine_pb2.CreateGameResponse)

    async def keep_promise(self, game: engine_pb2.CreateGameRequest) -> bool:
        """Creates a game that was decided on earlier. False means that it never can be."""
        try:
            await self.create_game(game)
        except ApiError as error:
            if not is_lasting(error):
                raise
            _log.warning("game refused", game_id=game.game_id, reason=error.reason)
            return False
        return True

    async def is_spent(self, game: engine_pb2.CreateGameRequest) -> bool:
        """Whether a game is refused because one had its id before a restore."""
        try:
            await self.create_game(game)
        except ApiError as error:
            if not is_lasting(error):
                raise
            return error.reason == "GAME_ID_SPENT"
        return False

    async def game(self, game_id: str, player_id: str) -> Game:
        """The game as this player sees it."""
        request, caller = GetGameRequest(game_id=game_id), Caller(player_id=player_id)
        return (await self._service.ask(request, GetGameResponse, caller=caller)).game

    async def find(self, game_id: str) -> Game | None:
        """The game, private or not. None if there is none that can be read."""
        try:
            request = GetGameRequest(game_id=game_id)
            return (await self._service.ask(request, GetGameResponse, caller=_OFFICIAL)).game
        except ApiError as error:
            if error.code == Code.NOT_FOUND or is_unreadable(error):
                return None
            raise
