"""When a game is over, and who came where."""

import math

from brewhouse import rules, wire
from brewhouse.game.game import Game
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_setup_pb2 import NO_SHOW_POLICY_PLAY_ON
from brewhouse.v1.log_pb2 import EndReason, Result, Standing


def end_after_departure(game: Game) -> EndReason.ValueType | None:
    """Why the game can't go on now that a seat has left, if it can't."""
    staying = [seat for seat in game.seats if not seat.departure_version]
    may_play_on = game.state.round or game.create.no_show_policy == NO_SHOW_POLICY_PLAY_ON
    if not staying or not may_play_on:
        return log_pb2.END_REASON_NO_SHOW
    if len(staying) == 1 or all(seat.bot_level for seat in staying):
        return log_pb2.END_REASON_LAST_SEAT_LEFT
    return None


def result_of(game: Game, reason: EndReason.ValueType, seed: bytes) -> Result:
    """The result of a game that ends as it stands."""
    if reason in (log_pb2.END_REASON_NO_SHOW, log_pb2.END_REASON_CALLED_OFF):
        return Result(seed=seed, reason=reason)
    return Result(seed=seed, reason=reason, standings=_standings(game), rated=_is_rated(game))


def _is_rated(game: Game) -> bool:
    # A forfeit before the deal says nothing about how well anybody plays.
    dealt = game.state.round > 0
    tainted = game.create.sandbox or game.restored or any(seat.bot_level for seat in game.seats)
    return game.create.settings.rated and dealt and not tainted


def _standings(game: Game) -> list[Standing]:
    scores = rules.scores(game.state)
    merits = [
        (seat.departure_version,) if seat.departure_version else (math.inf, score.order)
        for seat, score in zip(game.seats, scores, strict=True)
    ]
    standings = [
        Standing(
            player_id=seat.player_id,
            rank=1 + sum(other > merits[number] for other in merits),
            score=scores[number].total,
            seat=number,
            score_by_source=wire.encode_score(scores[number]),
            departure_reason=seat.departure_reason,
        )
        for number, seat in enumerate(game.seats)
    ]
    return sorted(standings, key=lambda standing: standing.rank)
