"""The ways to pay a cost."""

from functools import lru_cache
from itertools import product

from brewhouse.rules.pieces import Ingredients


@lru_cache(maxsize=1 << 15)
def payments(
    cost: Ingredients, stock: Ingredients, alchemist: bool = False
) -> tuple[Ingredients, ...]:
    """Every exact payment of a basic `cost` out of `stock`, with the fewest Berries first."""
    ways = []
    for herb, shroom, crystal in product(
        range(min(cost.herb, stock.herb) + 1),
        range(min(cost.shroom, stock.shroom) + 1),
        range(min(cost.crystal, stock.crystal) + 1),
    ):
        missing = cost.total - herb - shroom - crystal
        # The Alchemist's first Berry can stand for two ingredients (8.2).
        for berries in (missing - 1, missing) if alchemist and missing >= 2 else (missing,):
            if berries <= stock.berry:
                ways.append(Ingredients(herb, shroom, crystal, berries))
    return tuple(sorted(ways, key=lambda way: way.berry))
