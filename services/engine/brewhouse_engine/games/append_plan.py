"""What goes into the store together with an entry: the game's due time, and its news."""

from brewhouse.game.game import Game
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_pb2 import PHASE_JOINING, PHASE_PLAYING, Phase
from brewhouse_engine.storage.game_logs import AppendPlan, Milestone
from brewhouse_engine.streams.subscribers import Subscribers

_SERVER_PLAYS = (log_pb2.ACTOR_BOT, log_pb2.ACTOR_STAND_IN)
_BOT_RESCUE_MS = 3_000


def server_is_to_move(game: Game) -> bool:
    return game.next_actor in _SERVER_PLAYS


def opening_filing(game: Game) -> AppendPlan:
    news = _news(game, GameNews(created=GameNews.Created(deadline_time_ms=game.deadline_time_ms)))
    return AppendPlan(game.time_ms, game.deadline_time_ms, news, Milestone.OPENED)


def filing(
    game: Game, last_phase: Phase.ValueType, last_seat: int | None, audience: Subscribers
) -> AppendPlan:
    """For the entry that has just brought `game` from `last_phase`, with `last_seat` to act."""
    if game.result:
        return AppendPlan(game.time_ms, 0, ending_news(game), Milestone.ENDED)

    dealt = last_phase == PHASE_JOINING and game.phase == PHASE_PLAYING
    milestone = Milestone.SHOWN if dealt and not game.create.settings.private else None
    if server_is_to_move(game):
        # This engine moves at once. The due time is for another, in case this one dies first.
        return AppendPlan(game.time_ms, game.time_ms + _BOT_RESCUE_MS, b"", milestone)

    news, seat = b"", game.seat_to_act
    if seat is not None and seat != last_seat and _needs_telling(game, seat, audience):
        player_id = game.seats[seat].player_id
        turn = GameNews.TurnPassed(player_id=player_id, deadline_time_ms=game.deadline_time_ms)
        news = _news(game, GameNews(turn_passed=turn))
    return AppendPlan(game.time_ms, game.deadline_time_ms, news, milestone)


def restore_filing(game: Game) -> AppendPlan:
    due = game.time_ms + _BOT_RESCUE_MS if server_is_to_move(game) else game.deadline_time_ms
    return AppendPlan(game.time_ms, due, _news(game, GameNews()))


def ending_news(game: Game) -> bytes:
    # When one player gives up before the deal, the others may merely not have joined yet.
    if game.result and game.result.reason == log_pb2.END_REASON_NO_SHOW:
        absent = [seat.player_id for seat in game.seats if seat.departure_version]
    else:
        absent = [seat.player_id for seat in game.seats if not seat.joined]
    ended = GameNews.Ended(
        result=game.result, absent_player_ids=absent, nobody_moved=not game.anybody_moved
    )
    return _news(game, GameNews(ended=ended))


def _needs_telling(game: Game, seat: int, audience: Subscribers) -> bool:
    return game.clocks.by_correspondence or not audience.is_connected(seat)


def _news(game: Game, news: GameNews) -> bytes:
    news.MergeFrom(GameNews(game=game.create, version=game.version, time_ms=game.time_ms))
    news.restored = game.restored
    return news.SerializeToString()
