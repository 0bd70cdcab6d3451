"""Repeatable luck, for games that need no proof of fairness."""

from random import Random

from brewhouse.rules import State


class SeededChance:
    """A `Chance` that gives the same draws, in order, for the same seed."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def draw(self, label: str, sides: int) -> int:
        # `random` is the one method whose sequence Python promises never to change.
        return int(self._random() * sides)


def random_for_move(seed: int, state: State) -> Random:
    """A source that is the same for the same seed and position, and differs from move to move."""
    holdings = [(seat.pool, seat.ingredients.total, seat.creatures) for seat in state.seats]
    steps = (state.placed, state.brewed, state.drank, [c.kind.value for c in state.choices])
    return Random(repr((seed, state.turn, holdings, steps)))
