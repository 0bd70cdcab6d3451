"""The algorithms of each pairing version."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.pairing.league import Schedule, schedule, schedule_with_even_starts
from brewhouse.tournament.pairing.league_round import league_round
from brewhouse.tournament.pairing.swiss import swiss_round


class Algorithms(NamedTuple):
    swiss_round: Callable[[Mapping[int, int], History, Draws], Pairing]
    schedule: Callable[[int, int, int], Schedule]
    league_round: Callable[[Sequence[Pairing], Sequence[int], History, Draws], Pairing]
    extra_round: Callable[[Mapping[int, int], History, Draws], Pairing]
    """A round that was added to a league after its schedule was made."""


ALGORITHMS = {
    1: Algorithms(swiss_round, schedule, league_round, swiss_round),
    2: Algorithms(
        partial(swiss_round, spread=2),
        schedule_with_even_starts,
        partial(league_round, even_starts=True),
        partial(swiss_round, spread=1),
    ),
}
