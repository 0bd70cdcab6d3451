"""What makes one way to seat a round better than another, as a single integer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.quotas import NO_QUOTA, Quota

# Each aim outweighs any amount of those after it, given that a distance is at most 2^20.
_OVER_QUOTA = 1 << 100
REPEAT = 1 << 68
_FURTHER_REPEAT = 1 << 46
UNFAIR = 1 << 32


@dataclass(frozen=True)
class Costs:
    """In order: the quota, pairs that have met, how often, short tables again, and distance."""

    history: History
    distance: Callable[[int, int], int]
    """How little two players belong together in this round: in a Swiss, their gap in points."""
    quota: Quota = NO_QUOTA

    def of_pair(self, a: int, b: int) -> int:
        times = self.history.met[a].get(b)
        if times:
            return REPEAT + (times - 1) * _FURTHER_REPEAT + self.distance(a, b)
        return self.distance(a, b)

    def of_short_seat(self, player: int) -> int:
        return self.history.short_tables[player] * UNFAIR

    def of_table(self, table: Sequence[int]) -> int:
        cost = sum(self.of_pair(a, b) for a, b in combinations(table, 2))
        if len(table) < self.history.table_size:
            cost += sum(map(self.of_short_seat, table))
        if self.quota.group and self.quota.room_at(table) < 0:
            cost += _OVER_QUOTA
        return cost

    def of_tables(self, tables: Iterable[Sequence[int]]) -> int:
        return sum(map(self.of_table, tables))
