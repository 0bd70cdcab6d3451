"""A win rate, and how far it can be trusted."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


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
        """Wilson's 95% interval, which stays sound at rates near 0 and 1."""
        prior = _Z * _Z / self.games
        centre = self.rate + prior / 2
        reach = sqrt(prior * self.rate * (1 - self.rate) + prior * prior / 4)
        return max(0.0, (centre - reach) / (1 + prior)), min(1.0, (centre + reach) / (1 + prior))
