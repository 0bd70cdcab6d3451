"""A win rate, and how far it can be trusted."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


@dataclass
class Wins:
    games: int = 0
    wins: float = 0.0
    """Seats that share a victory split it."""
    even_wins: float = 0.0
    """What the wins would be if every seat were as good as another."""

    def add(self, won: float, even: float) -> None:
        self.games += 1
        self.wins += won
        self.even_wins += even

    @property
    def rate(self) -> float:
        return self.wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.rate, self.games)


def wilson(rate: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sound at rates near 0 and 1."""
    prior = Z * Z / trials
    centre = rate + prior / 2
    reach = sqrt(prior * max(0.0, rate * (1 - rate)) + prior * prior / 4)
    return max(0.0, (centre - reach) / (1 + prior)), min(1.0, (centre + reach) / (1 + prior))
