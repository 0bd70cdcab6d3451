"""Checks on the request fields that several services share."""

from brewhouse.ids import is_id
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_HEURISTIC, BotLevel
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call


def checked_player_id(text: str) -> str:
    if not is_id(text):
        raise CommonReason.BAD_REQUEST.error("That is not a player's id.")
    return text


def player_or_caller(text: str, call: Call) -> str:
    if not text and not call.caller.player_id:
        raise CommonReason.BAD_REQUEST.error("Name a player, or sign in.")
    return checked_player_id(text or call.caller.player_id)


def checked_bot_level(level: BotLevel.ValueType) -> BotLevel.ValueType:
    if level not in BotLevel.values():
        raise CommonReason.BAD_REQUEST.error(f"There is no bot of level {level}.")
    return level or BOT_LEVEL_HEURISTIC
