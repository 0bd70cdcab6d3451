"""Tabu search for a league schedule, where no construction gives one."""

from itertools import combinations

from brewhouse.tournament.pairing.designs import Round
from brewhouse.tournament.pairing.draws import Draws

# How many partners a step considers, which bounds its work in a large field.
_PARTNERS = 64
# A swap that makes things worse is taken one time in this many.
_UPHILL = 60

Score = tuple[int, int]
"""Repeats, then unfairness in short tables. Each is 0 when counting shows that none is better."""


class LeagueSearch:
    """Swaps two players within a round, over and over, and remembers the best schedule seen.

    A pair that meets m times costs m(m-1)/2, so repeats that can't be avoided are spread out. So
    are the sittings at short tables, by the same measure.
    """

    def __init__(self, rounds: list[Round], players: int, table_size: int, draws: Draws) -> None:
        self._rounds = [[list(table) for table in tables] for tables in rounds]
        self._players = players
        self._table_size = table_size
        self._draws = draws
        self._met = [[0] * players for _ in range(players)]
        self._shorts = [0] * players
        self._table_of = [[[0]] * players for _ in rounds]
        self._resting_until = [[0] * players for _ in rounds]

        tables = [table for tables in rounds for table in tables]
        meetings = sum(len(table) * (len(table) - 1) // 2 for table in tables)
        sittings = sum(len(table) for table in tables if len(table) < table_size)
        pairs = players * (players - 1) // 2
        self._fair_meetings = -(-meetings // pairs)
        self._repeats = -_least_cost(meetings, pairs)
        self._unfairness = -_least_cost(sittings, players)
        # Pairs that meet more than their share, and some that no longer do, weeded when drawn.
        self._crowded: list[tuple[int, int]] = []
        for table_of, round_ in zip(self._table_of, self._rounds, strict=True):
            for table in round_:
                for a, b in combinations(table, 2):
                    self._meet(a, b)
                for player in table:
                    table_of[player] = table
                    if len(table) < table_size:
                        self._sit_short(player)

    def run(self, steps: int, *, repeat_weight: int) -> tuple[Score, list[Round]]:
        """The best schedule within `steps` swaps, if a repeat weighs this many unfair sittings."""
        best, trail = self._score(), []
        for step in range(1, steps + 1):
            if best == (0, 0):
                break
            round_, player = self._troubled_seat()
            partner = self._best_partner(round_, player, step, repeat_weight)
            if partner is None:
                continue
            self._swap(round_, player, partner)
            trail.append((round_, player, partner))
            resting = self._resting_until[round_]
            resting[player] = resting[partner] = step + 2 + self._draws.below(8)
            if self._score() < best:
                best = self._score()
                trail.clear()
        for swap in reversed(trail):
            self._swap(*swap)
        return best, self._rounds

    def _score(self) -> Score:
        return self._repeats, self._unfairness

    def _troubled_seat(self) -> tuple[int, int]:
        """A round, and a player who has a repeat or one short table too many in it."""
        draws, seats = self._draws, []
        pair = self._crowded_pair()
        if pair and (not self._unfairness or draws.below(4)):
            player, other = pair if draws.below(2) else pair[::-1]
            seats = [r for r, at in enumerate(self._table_of) if at[player] is at[other]]
        elif self._unfairness:
            most = max(self._shorts)
            player = draws.choice([p for p, count in enumerate(self._shorts) if count == most])
            size = self._table_size
            seats = [r for r, at in enumerate(self._table_of) if len(at[player]) < size]
        if seats:
            return draws.choice(seats), player
        return draws.below(len(self._rounds)), draws.below(self._players)

    def _crowded_pair(self) -> tuple[int, int] | None:
        crowded = self._crowded
        while crowded:
            index = self._draws.below(len(crowded))
            a, b = crowded[index]
            if self._met[a][b] > self._fair_meetings:
                return a, b
            crowded[index] = crowded[-1]
            crowded.pop()
        return None

    def _best_partner(self, round_: int, player: int, step: int, weight: int) -> int | None:
        met, shorts, size = self._met, self._shorts, self._table_size
        home, resting = self._table_of[round_][player], self._resting_until[round_]
        mine = met[player]
        mates = [met[mate] for mate in home if mate != player]
        leaving = sum(mate[player] - 1 for mate in mates)
        tables = self._rounds[round_]
        start = self._draws.below(len(tables))

        best_change = 1 << 60
        best: list[int] = []
        for table in (tables[start:] + tables[:start])[: _PARTNERS // size + 1]:
            if table is home:
                continue
            arriving = -leaving + len(table) - 1
            for other in table:
                arriving += mine[other]
            direction = (len(table) < size) - (len(home) < size)
            for partner in table:
                theirs = met[partner]
                change = arriving - mine[partner]
                for mate in mates:
                    change += mate[partner]
                for other in table:
                    change -= theirs[other]
                change *= weight
                if direction:
                    change += direction * (shorts[player] - shorts[partner]) + 1
                if change > best_change or (resting[partner] > step and change >= 0):
                    continue
                if change < best_change:
                    best_change, best = change, []
                best.append(partner)
        if not best or (best_change > 0 and self._draws.below(_UPHILL)):
            return None
        return self._draws.choice(best)

    def _swap(self, round_: int, a: int, b: int) -> None:
        table_of = self._table_of[round_]
        for table, leaver, joiner in ((table_of[a], a, b), (table_of[b], b, a)):
            for other in table:
                if other != leaver:
                    self._part(leaver, other)
                    self._meet(joiner, other)
            table[table.index(leaver)] = joiner
            table_of[joiner] = table
            if len(table) < self._table_size:
                self._shorts[leaver] -= 1
                self._unfairness -= self._shorts[leaver]
                self._sit_short(joiner)

    def _meet(self, a: int, b: int) -> None:
        times = self._met[a][b]
        self._repeats += times
        self._met[a][b] = self._met[b][a] = times + 1
        if times == self._fair_meetings:
            self._crowded.append((a, b))

    def _part(self, a: int, b: int) -> None:
        times = self._met[a][b] = self._met[b][a] = self._met[a][b] - 1
        self._repeats -= times

    def _sit_short(self, player: int) -> None:
        self._unfairness += self._shorts[player]
        self._shorts[player] += 1


def _least_cost(items: int, bins: int) -> int:
    """The sum of m(m-1)/2 when the items are spread over the bins as evenly as can be."""
    each, extra = divmod(items, bins)
    return bins * each * (each - 1) // 2 + extra * each
