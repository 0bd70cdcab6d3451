"""The score (10)."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct

from brewhouse.rules.pieces import CreatureId, ForestId, Season
from brewhouse.rules.ruleset import Forest, Potion, Ruleset
from brewhouse.rules.state import HIDDEN, Holdings, State

_SEASONS = frozenset(Season)
_SETS_OF_SEASONS = [
    frozenset(seasons) for size in range(len(Season) + 1) for seasons in combinations(Season, size)
]


class Score(Struct, frozen=True):
    """One seat's VP by source."""

    potions: int
    forests: int
    creatures: int
    tokens: int
    ingredients: int
    tiebreak: int = 0

    @property
    def total(self) -> int:
        return self.potions + self.forests + self.creatures + self.tokens + self.ingredients

    @property
    def order(self) -> tuple[int, int]:
        """The higher is ahead, and equals share a rank."""
        return self.total, self.tiebreak


def scores(state: State) -> list[Score]:
    """What each seat would score if the game ended now. A hidden Potion counts for nothing."""
    return [score(state.ruleset, holdings) for holdings in state.seats]


def score(ruleset: Ruleset, holdings: Holdings) -> Score:
    numbers = ruleset.numbers
    brewed, forests = holdings.hand + holdings.drunk, holdings.forests
    creatures = holdings.creatures + holdings.released
    paired = _most_pairs(ruleset, creatures, forests) if creatures and forests else 0
    lone = len(creatures) - paired
    leftovers = holdings.ingredients.total
    return Score(
        potions=_points(ruleset.potions, brewed),
        forests=_points(ruleset.forests, forests),
        creatures=paired * numbers.paired_creature_points + lone * numbers.lone_creature_points,
        tokens=holdings.tokens,
        ingredients=leftovers // numbers.ingredients_per_point,
        tiebreak=leftovers if numbers.tiebreak == "ingredients" else 0,
    )


def _points(cards: Mapping[int, Potion | Forest], held: Sequence[int]) -> int:
    points = 0
    for card in held:
        if card != HIDDEN:
            points += cards[card].points
    return points


@lru_cache(maxsize=1 << 11)
def _most_pairs(
    ruleset: Ruleset, creatures: Sequence[CreatureId], forests: Sequence[ForestId]
) -> int:
    """The size of the largest matching of Creatures with Forests that have their season.

    By König's theorem that is the size of the smallest cover: for some set of seasons, their
    Creatures together with the Forests that also have a season outside the set. A season with no
    Creature adds nothing, so the set may as well have it.
    """
    seasons = [ruleset.creatures[creature].season for creature in creatures]
    homes = [ruleset.forests[forest].seasons for forest in forests]
    absent = _SEASONS.difference(seasons)
    return min(
        sum(map(seasons.count, chosen)) + len(homes) - sum(map(chosen.issuperset, homes))
        for chosen in filter(absent.issubset, _SETS_OF_SEASONS)
    )
