"""When a player must be told that a game waits for them.

Nothing records that they were. The same news of the same entry makes one notice, however often it
is sent, so an engine sends it whenever it looks and finds cause.
"""

from collections.abc import Set

from google.protobuf.message import Message

from brewhouse.game.game import Game
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1.log_pb2 import ACTOR_PLAYER

SILENCE_MS = 30_000
"""A phone can sleep with its stream open, so a player who does nothing for this long is away."""
LOW_TIME_MS = 8 * 3_600_000

_SHORTEST_SILENCE_MS = 5_000


def turn_news(game: Game, deadline_ms: int) -> GameNews.TurnPassed | None:
    """None unless a person is to move."""
    if game.seat_to_act is None or game.next_actor != ACTOR_PLAYER or game.paused:
        return None
    player_id = game.seats[game.seat_to_act].player_id
    return GameNews.TurnPassed(player_id=player_id, deadline_time_ms=deadline_ms)


def due_reminder(
    game: Game, deadline_ms: int, now_ms: int, connected: Set[int]
) -> dict[str, Message]:
    """The kind of news to send now, if any."""
    turn = turn_news(game, deadline_ms)
    if 0 < _low_time(game, deadline_ms) <= now_ms:
        joining = [seat.player_id for seat in game.seats if game.waits_for(seat)]
        awaited = [turn.player_id] if turn else joining
        return {"time_low": GameNews.Awaited(player_ids=awaited, deadline_time_ms=deadline_ms)}
    if turn and (game.seat_to_act not in connected or now_ms >= _silence_time(game)):
        return {"turn_passed": turn}
    return {}


def next_look(game: Game, deadline_ms: int, now_ms: int, *, told: bool) -> int:
    """The next time at which a reminder or the deadline falls due, or 0."""
    waits = not told and game.next_actor == ACTOR_PLAYER
    reminders = (_silence_time(game) if waits else 0, _low_time(game, deadline_ms))
    ahead = [time_ms for time_ms in reminders if time_ms > now_ms]
    return min(filter(None, (*ahead, deadline_ms)), default=0)


def _silence_time(game: Game) -> int:
    """With little on the clock, it comes while there is still time to act."""
    half_left_ms = (game.clocks.running_left_ms or 2 * SILENCE_MS) // 2
    return game.time_ms + min(SILENCE_MS, max(half_left_ms, _SHORTEST_SILENCE_MS))


def _low_time(game: Game, deadline_ms: int) -> int:
    """0 in a live game, and if time was low already at the last entry."""
    live = game.create.settings.time_control.HasField("live")
    return 0 if live or deadline_ms - LOW_TIME_MS <= game.time_ms else deadline_ms - LOW_TIME_MS
