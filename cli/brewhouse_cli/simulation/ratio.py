"""An amount for each of something, such as VP a seat, and how far it can be trusted."""

from dataclasses import dataclass
from math import sqrt

from brewhouse_cli.simulation.wins import Z

_FEWEST_GAMES = 20
"""With fewer, the normal approximation would claim too much."""


@dataclass
class Ratio:
    """A game is one sample, since what happens within it is not independent."""

    games: int = 0
    amount: int = 0
    units: int = 0
    amount_squares: int = 0
    unit_squares: int = 0
    products: int = 0

    def add(self, amount: int, units: int) -> None:
        self.games += 1
        self.amount += amount
        self.units += units
        self.amount_squares += amount * amount
        self.unit_squares += units * units
        self.products += amount * units

    @property
    def mean(self) -> float:
        return self.amount / self.units

    @property
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        """At 95%, by the delta method."""
        if self.games < _FEWEST_GAMES:
            return None, None
        mean = self.mean
        spread = self.amount_squares - 2 * mean * self.products + mean * mean * self.unit_squares
        reach = Z * sqrt(max(0.0, spread) * self.games / (self.games - 1)) / self.units
        return max(0.0, mean - reach), mean + reach
