"""What a game's result means for its table."""

from brewhouse.tournament.state import Game, Table
from brewhouse.v1 import log_pb2
from brewhouse.v1.tournament_log_pb2 import Placing


def placings_of(result: log_pb2.Result, table: Table | Game) -> list[Placing]:
    """In seat order. A no-show forfeits, while a player who resigned keeps their place."""
    if result.reason == log_pb2.END_REASON_NO_SHOW:
        return [Placing(entrant=entrant) for entrant in table.entrants]
    placings = []
    for standing in sorted(result.standings, key=lambda standing: standing.seat):
        placing = Placing(entrant=table.entrants[standing.seat])
        if standing.departure_reason != log_pb2.DEPARTURE_REASON_NO_SHOW:
            placing.rank, placing.score = standing.rank, standing.score
        placings.append(placing)
    # Someone who resigned before the deadline is ranked behind the no-shows by the game.
    ranks = [placing.rank for placing in placings if placing.rank]
    for placing in placings:
        if placing.rank:
            placing.rank = 1 + sum(rank < placing.rank for rank in ranks)
    return placings
