"""Better tables of three or four for one round, by swapping players."""

from collections.abc import Iterator

from brewhouse.tournament.pairing.costs import REPEAT, Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.layout import Table

# How many tables away a partner is sought, to end a repeat and to close a gap.
_FAR, _NEAR = 20, 3
_STEPS = 1500
_PASSES = 6


class Swaps:
    """Improves a draft in which neighbouring tables hold players who suit each other."""

    def __init__(self, draft: list[Table], costs: Costs, draws: Draws) -> None:
        self._tables = [list(table) for table in draft]
        self._costs = costs
        self._draws = draws
        self._cost_at = [costs.of_table(table) for table in draft]

    def run(self) -> list[Table]:
        self._separate_repeats()
        for _ in range(_PASSES):
            if not self._descend():
                break
        return self._tables

    def _separate_repeats(self) -> None:
        """Tabu search: a player with a repeat takes the best swap on offer, even a bad one."""
        best, trail = sum(self._cost_at), []
        resting_until: dict[int, int] = {}
        for step in range(_STEPS):
            troubled = [home for home, cost in enumerate(self._cost_at) if cost >= REPEAT]
            if not troubled:
                break
            home = self._draws.choice(troubled)
            table, met = self._tables[home], self._costs.history.met
            seat = self._draws.choice(
                [seat for seat, p in enumerate(table) if any(other in met[p] for other in table)]
            )
            offers = [
                (change, away, place)
                for change, away, place in self._offers(home, seat, _FAR)
                if resting_until.get(self._tables[away][place], 0) <= step
            ]
            if not offers:
                continue
            _, away, place = min(offers)
            resting_until[table[seat]] = step + 3 + self._draws.below(8)
            self._swap(home, seat, away, place)
            trail.append((home, seat, away, place))
            if sum(self._cost_at) < best:
                best = sum(self._cost_at)
                trail.clear()
        for swap in reversed(trail):
            self._swap(*swap)

    def _descend(self) -> bool:
        improved = False
        for home, table in enumerate(self._tables):
            for seat in range(len(table) if self._cost_at[home] else 0):
                change, away, place = min(self._offers(home, seat, _NEAR), default=(0, 0, 0))
                if change < 0:
                    self._swap(home, seat, away, place)
                    improved = True
        return improved

    def _offers(self, home: int, seat: int, reach: int) -> Iterator[tuple[int, int, int]]:
        """The change in cost from each swap within reach and the quota, and the partner's seat."""
        costs, size = self._costs, self._costs.history.table_size
        of_pair, table = costs.of_pair, self._tables[home]
        player, mates = table[seat], table[:seat] + table[seat + 1 :]
        leaving = sum(of_pair(player, mate) for mate in mates)
        quota, group = costs.quota, costs.quota.group
        full_here = player not in group and not quota.room_at(table)
        for away in range(max(0, home - reach), min(len(self._tables), home + reach + 1)):
            if away == home:
                continue
            others = self._tables[away]
            arriving = [of_pair(player, other) for other in others]
            shorter = (len(others) < size) - (len(table) < size)
            full_there = player in group and not quota.room_at(others)
            for place, partner in enumerate(others):
                if full_here if partner in group else full_there:
                    continue
                change = sum(arriving) - arriving[place] - leaving
                for mate in mates:
                    change += of_pair(partner, mate)
                for other in others:
                    if other != partner:
                        change -= of_pair(partner, other)
                if shorter:
                    change += shorter * (costs.of_short_seat(player) - costs.of_short_seat(partner))
                yield change, away, place

    def _swap(self, home: int, seat: int, away: int, place: int) -> None:
        here, there = self._tables[home], self._tables[away]
        here[seat], there[place] = there[place], here[seat]
        self._cost_at[home] = self._costs.of_table(here)
        self._cost_at[away] = self._costs.of_table(there)
