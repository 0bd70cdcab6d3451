"""Estimates who will claim each Forest, and what it is worth to change a space's top die."""

from functools import lru_cache
from math import exp, fsum
from typing import TypeAlias

from brewhouse.bots.worth import forest_worth
from brewhouse.rules import State
from brewhouse.rules.pieces import DieId, ForestId, Seat, SpaceId

Top: TypeAlias = int
"""What shows on a space: a seat's die, or one of the three below. It indexes a `Tally`."""
ELEMENT, EMPTY, SCORCHED = -3, -2, -1

Tally: TypeAlias = tuple[int, ...]
"""How many of a Forest's spaces show each `Top`."""

_DOUBT = 0.8
_DOUBT_FOR_EACH_DIE = 0.18
_DOUBT_FOR_EACH_OPENING = 0.05
_PRESSURE = 0.1


class Contest:
    """The Forests of one position, as one seat weighs them."""

    def __init__(self, state: State, seat: Seat) -> None:
        self._state = state
        self._seat = seat
        pools = [len(holdings.pool) for holdings in state.seats]
        pools[seat] = max(0, pools[seat] - (not state.placed))
        self._pools = tuple(pools)
        self._forests: dict[ForestId, tuple[Tally, float]] = {}
        self._gains: dict[tuple[ForestId, tuple[tuple[Top, Top], ...]], float] = {}

    def colour(self, die: DieId) -> Top:
        owner = self._state.owner(die)
        return ELEMENT if owner is None else owner

    def top(self, space: SpaceId) -> Top:
        if stack := self._state.stacks.get(space):
            return self.colour(stack[-1])
        return SCORCHED if space in self._state.scorched else EMPTY

    def gain(self, tops: dict[SpaceId, Top]) -> float:
        """The points that the seat gains on its rivals, if these spaces come to show these tops."""
        spaces = self._state.ruleset.spaces
        changes: dict[ForestId, tuple[tuple[Top, Top], ...]] = {}
        for space, top in tops.items():
            if (forest := spaces[space].forest) is not None:
                changes[forest] = (*changes.get(forest, ()), (self.top(space), top))
        total = 0.0
        for key in changes.items():
            if key not in self._gains:
                self._gains[key] = self._gain_in(*key)
            total += self._gains[key]
        return total

    def _gain_in(self, forest: ForestId, changes: tuple[tuple[Top, Top], ...]) -> float:
        if forest not in self._forests:
            self._forests[forest] = self._survey(forest)
        before, worth = self._forests[forest]
        after = list(before)
        for old, new in changes:
            after[old] -= 1
            after[new] += 1
        seat, pools = self._seat, self._pools
        return worth * (_advantage(tuple(after), pools, seat) - _advantage(before, pools, seat))

    def _survey(self, forest: ForestId) -> tuple[Tally, float]:
        card = self._state.ruleset.forests[forest]
        tally = [0] * (len(self._pools) - ELEMENT)
        for space in card.spaces:
            tally[self.top(space.id)] += 1
        return tuple(tally), forest_worth(self._state, self._seat, card)


@lru_cache(maxsize=1 << 16)
def _advantage(tally: Tally, pools: tuple[int, ...], seat: Seat) -> float:
    """The chance that `seat` claims a Forest, less the chance that an average rival does."""
    chances = [_chance_to_claim(tally, pools, each) for each in range(len(pools))]
    return chances[seat] - (fsum(chances) - chances[seat]) / (len(pools) - 1)


def _chance_to_claim(tally: Tally, pools: tuple[int, ...], seat: Seat) -> float:
    rivals = [count for other, count in enumerate(tally[:EMPTY]) if other != seat]
    lead = tally[seat] - max(rivals)
    dice = sum(pools)
    if not dice:
        return lead > 0
    openings = min(tally[EMPTY], dice)
    pressure = _PRESSURE * openings * (2 * pools[seat] - dice - 1) / dice
    doubt = _DOUBT + _DOUBT_FOR_EACH_DIE * min(dice, 6) + _DOUBT_FOR_EACH_OPENING * openings
    return 1 / (1 + exp((0.7 - lead - pressure) / doubt))
