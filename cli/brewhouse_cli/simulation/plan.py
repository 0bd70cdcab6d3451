"""Decides each game's ruleset, seating and luck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, permutations, product
from random import Random

from brewhouse.rules import Ruleset
from brewhouse_cli.simulation.entrants import Entrant
from brewhouse_cli.simulation.errors import SimulationError


@dataclass(frozen=True)
class Fixture:
    """One game to be played."""

    number: int
    """From 1."""
    ruleset: Ruleset
    characters: bool
    order: tuple[Entrant, ...]
    """In the first round's turn order. Chance picks the first seat, so seat numbers say nothing."""
    seed: int


@dataclass(frozen=True)
class Plan:
    """Games are shared evenly among every mix of ruleset, player count and Characters."""

    games: int
    seed: int
    entrants: Sequence[Entrant]
    rulesets: Sequence[Ruleset]
    player_counts: Sequence[int]
    characters: Sequence[bool]

    def __post_init__(self) -> None:
        if len(self.entrants) > (seats := min(self.player_counts)):
            raise SimulationError(f"{len(self.entrants)} bots don't fit in a game of {seats}.")

    def fixtures(self) -> Iterator[Fixture]:
        mixes = [
            (ruleset, characters, cycle(self._orders(players)))
            for players, ruleset, characters in product(
                self.player_counts, self.rulesets, self.characters
            )
        ]
        numbers = range(1, self.games + 1)
        for number, (ruleset, characters, orders) in zip(numbers, cycle(mixes), strict=False):
            # No two games share their luck, which is what the confidence intervals assume.
            seed = Random(f"{self.seed}/{number}").getrandbits(64)
            yield Fixture(number, ruleset, characters, next(orders), seed)

    def _orders(self, players: int) -> list[tuple[Entrant, ...]]:
        """Every way round the table, each in all its rotations. Bots repeat to fill the seats."""
        first, *others = islice(cycle(self.entrants), players)
        circles = [(first, *rest) for rest in permutations(others)]
        return [circle[turn:] + circle[:turn] for circle in circles for turn in range(players)]
