"""The ways to pay a cost."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product

from brewhouse.rules.pieces import Ingredients


def payments(
    cost: Ingredients, stock: Ingredients, alchemist: bool = False
) -> tuple[Ingredients, ...]:
    """Every exact payment of a basic `cost` out of `stock`, with the fewest Berries first."""
    if cost.total > stock.total + alchemist:
        return ()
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


@lru_cache(maxsize=1 << 10)
def payments_from(
    stock: Ingredients, alchemist: bool
) -> Mapping[Ingredients, Sequence[Ingredients]]:
    """`payments` for any cost, each worked out once. Games keep coming to the same few stocks."""
    return _ByCost(stock, alchemist)


class _ByCost(dict[Ingredients, Sequence[Ingredients]]):
    def __init__(self, stock: Ingredients, alchemist: bool) -> None:
        self._purse = stock, alchemist

    def __missing__(self, cost: Ingredients) -> Sequence[Ingredients]:
        ways = self[cost] = payments(cost, *self._purse)
        return ways
