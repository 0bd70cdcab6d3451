"""What a tournament's rulings make of one of its games."""

from collections.abc import Sequence

from brewhouse.record.correction import Correction
from brewhouse.tournament.state import State, Status, Table
from brewhouse.v1.log_pb2 import Standing


def disqualified_at(state: State, table: Table) -> list[str]:
    seated = map(state.entrant, table.entrants)
    return [one.player_id for one in seated if one.status is Status.DISQUALIFIED]


def ranks_set_at(state: State, table: Table) -> dict[str, int]:
    """By player, with 0 for a forfeit. A result that is set for a series changes no game's."""
    placings = table.placings if table.ruled and table.length == 1 else None
    return {state.entrant(placing.entrant).player_id: placing.rank for placing in placings or ()}


def correction_in(state: State, game_id: str, standings: Sequence[Standing]) -> Correction | None:
    game = state.games[game_id]
    table = state.table_at((game.round, game.table))
    if table is None or game_id not in table.game_ids:
        return Correction(voided=True)
    ruled = ranks_set_at(state, table) | dict.fromkeys(disqualified_at(state, table), 0)
    if not (ruled and standings):
        return None
    by_seat = sorted(standings, key=lambda standing: standing.seat)
    ranks = [ruled.get(one.player_id, one.rank) or len(standings) + 1 for one in by_seat]
    places = tuple(1 + sum(other < rank for other in ranks) for rank in ranks)
    return Correction(overruled=True, ranks=places)
