"""Games between one player and bots, which need no table."""

from collections.abc import Sequence

from brewhouse.ids import derived_id
from brewhouse.internal.v1.engine_pb2 import CreateGameRequest
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_HEURISTIC, BotLevel, GameSettings, Occupant
from brewhouse_matchmaking.arguments import checked_bot_level
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.queue.grouping import PLAYER_COUNTS
from brewhouse_server.reasons import CommonReason
from brewhouse_server.telemetry.logging import current_game_id


async def create_bot_game(
    engine: EngineClient,
    player_id: str,
    request_id: str,
    opponents: Sequence[BotLevel.ValueType],
    settings: GameSettings,
) -> str:
    levels = [checked_bot_level(level) for level in opponents] or [BOT_LEVEL_HEURISTIC]
    if 1 + len(levels) not in PLAYER_COUNTS:
        raise CommonReason.BAD_REQUEST.error("You can play against one, two or three bots.")
    if settings.rated:
        raise CommonReason.BAD_REQUEST.error("A game with a bot can't be rated.")

    game_id = derived_id(f"bot-game/{player_id}/{request_id}")
    current_game_id.set(game_id)
    await engine.create_game(
        CreateGameRequest(
            game_id=game_id,
            settings=settings,
            occupants=[Occupant(player_id=player_id), *(Occupant(bot_level=n) for n in levels)],
            limited_player_id=player_id,
        )
    )
    return game_id
