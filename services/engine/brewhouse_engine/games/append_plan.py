"""What goes into the store together with an entry: the game's due time, and its news."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from google.protobuf.message import DecodeError

from brewhouse.game.game import Game
from brewhouse.game.seats import Seat
from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import log_pb2
from brewhouse_engine.games.reminders import next_look, turn_news
from brewhouse_engine.storage.game_logs import AppendPlan, Milestone

_SERVER_PLAYS = (log_pb2.ACTOR_BOT, log_pb2.ACTOR_STAND_IN)
_BOT_RESCUE_MS = 3_000
_SHOWN = GameNews(shown=True).SerializeToString()


def server_is_to_move(game: Game) -> bool:
    return game.next_actor in _SERVER_PLAYS


class AppendPlanner:
    def __init__(self, is_connected: Callable[[str, int], bool], idle_ms: int) -> None:
        """`is_connected` takes a game and a seat. A game with no clock may rest for `idle_ms`."""
        self._is_connected = is_connected
        self._idle_ms = idle_ms

    def for_creation(self, game: Game) -> AppendPlan:
        news = news_of(game, created=GameNews.Created(deadline_time_ms=game.deadline_time_ms))
        return AppendPlan(game.time_ms, self._due_time(game, told=False), news, Milestone.OPENED)

    def for_change(self, before: Game, game: Game) -> AppendPlan:
        if game.result:
            return AppendPlan(game.time_ms, 0, ending_news(game), Milestone.ENDED)
        first_move = game.anybody_moved and not before.anybody_moved
        milestone = Milestone.SHOWN if first_move and not game.create.settings.private else None
        turn = turn_news(game, game.deadline_time_ms) if self._passed_by(before, game) else None
        news = news_of(game, turn_passed=turn) if turn else _other_news(before, game)
        if milestone:
            news = (news or news_of(game)) + _SHOWN
        return AppendPlan(game.time_ms, self._due_time(game, told=bool(turn)), news, milestone)

    def for_unreadable(
        self, game_id: str, first_payload: bytes, version: int, time_ms: int, result: log_pb2.Result
    ) -> AppendPlan:
        """Its players and its tournament must hear, so entry 1 is read as far as it can be."""
        ended = GameNews.Ended(result=result)
        news = GameNews(version=version, time_ms=time_ms, ended=ended)
        with suppress(DecodeError):
            news.game.CopyFrom(log_pb2.EntryContent.FromString(first_payload).create)
        news.game.game_id = game_id
        return AppendPlan(time_ms, 0, news.SerializeToString(), Milestone.ENDED)

    def _due_time(self, game: Game, *, told: bool) -> int:
        if server_is_to_move(game):
            # This engine moves at once. The due time is for another, in case this one dies first.
            return game.time_ms + _BOT_RESCUE_MS
        due_ms = next_look(game, game.deadline_time_ms, game.time_ms, told=told)
        return due_ms or game.time_ms + self._idle_ms

    def _passed_by(self, before: Game, game: Game) -> bool:
        """Whether the move has just come to a seat that may not see it."""
        if (seat := game.seat_to_act) is None or seat == before.seat_to_act:
            return False
        return game.clocks.by_correspondence or not self._is_connected(game.id, seat)


def _other_news(before: Game, game: Game) -> bytes:
    if game.seat_to_act is None and game.all_bound and not before.all_bound:
        pledged = [one.player_id for one in game.seats if one.awaited]
        due = GameNews.Awaited(player_ids=pledged, deadline_time_ms=game.deadline_time_ms)
        return news_of(game, reveal_due=due)
    # The entry that marks a restore is one of the few that change more than the table.
    return news_of(game) if game.restored and game.outline_version == game.version else b""


def ending_news(game: Game) -> bytes:
    # When one player gives up before the deal, the others may merely not have joined yet.
    if game.result and game.result.reason == log_pb2.END_REASON_NO_SHOW:
        absent = [seat.player_id for seat in game.seats if seat.departure_version]
    else:
        absent = [seat.player_id for seat in game.seats if not (seat.joined or _stood_by(seat))]
    ended = GameNews.Ended(
        result=game.result,
        absent_player_ids=absent,
        nobody_moved=not game.anybody_moved,
        first_seat=game.state.starter,
    )
    return news_of(game, ended=ended)


def _stood_by(seat: Seat) -> bool:
    return bool(seat.pledge and not seat.departure_version)


def news_of(game: Game, **kind: Any) -> bytes:
    return GameNews(
        game=game.create, version=game.version, time_ms=game.time_ms, restored=game.restored, **kind
    ).SerializeToString()
