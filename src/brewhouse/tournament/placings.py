"""What a game's result means for its table."""

from brewhouse.tournament.state import Game, State, Table
from brewhouse.v1 import log_pb2
from brewhouse.v1.tournament_log_pb2 import Placing, Ruling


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


def keep_scores(state: State, result: Ruling.SetResult) -> None:
    """Fills in the table's own if none is given. They are a tiebreak, so they must not be lost."""
    if any(placing.score for placing in result.placings):
        return
    table = state.round(result.round).table(result.table)
    played = state.counted.get(table.game_id, []) if table.length == 1 else []
    scores = {each.entrant: each.score for each in (*played, *(table.placings or ())) if each.rank}
    for placing in result.placings:
        placing.score = scores.get(placing.entrant, 0) if placing.rank else 0
