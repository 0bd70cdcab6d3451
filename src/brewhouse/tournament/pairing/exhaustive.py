"""The very best tables for a small field."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from brewhouse.tournament.pairing.costs import Costs
from brewhouse.tournament.pairing.layout import Table

_Group = tuple[int, ...]


def best_tables(players: Sequence[int], sizes: Sequence[int], costs: Costs) -> list[Table]:
    """Tries every table for the first player, and solves each remainder only once."""
    cost_of = cache(costs.of_table)

    @cache
    def solve(waiting: _Group, sizes: _Group) -> tuple[int, tuple[_Group, ...]]:
        if len(sizes) == 1:
            return cost_of(waiting), (waiting,)
        best: tuple[int, tuple[_Group, ...]] = (1 << 127, ())
        for size in dict.fromkeys(sizes):
            index = sizes.index(size)
            other_sizes = sizes[:index] + sizes[index + 1 :]
            for mates in combinations(waiting[1:], size - 1):
                table = (waiting[0], *mates)
                cost = cost_of(table)
                if cost < best[0]:
                    rest, tables = solve(tuple(p for p in waiting if p not in table), other_sizes)
                    if cost + rest < best[0]:
                        best = cost + rest, (table, *tables)
        return best

    return [list(table) for table in solve(tuple(players), tuple(sizes))[1]]
