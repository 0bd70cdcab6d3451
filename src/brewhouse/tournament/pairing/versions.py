"""The algorithms of each pairing version."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing, Table
from brewhouse.tournament.pairing.league import Schedule, schedule
from brewhouse.tournament.pairing.league_round import league_round
from brewhouse.tournament.pairing.swiss import swiss_round


class Algorithms(NamedTuple):
    swiss_round: Callable[[Mapping[int, int], History, Draws], Pairing]
    schedule: Callable[[int, int, int], Schedule]
    league_round: Callable[[Sequence[Pairing], Sequence[int], History, Draws], Pairing]
    seat: Callable[[Sequence[Table], Sequence[int], History], Pairing]
    """Orders the seats of given tables, and gives byes to the rest of the players."""


_FIRST = Algorithms(
    swiss_round, schedule, league_round, lambda tables, players, past: past.pairing(tables, players)
)

ALGORITHMS = {1: _FIRST, 2: _FIRST}
