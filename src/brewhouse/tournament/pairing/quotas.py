"""Who must be kept apart in a round, so that starts stay within a given spread.

Whoever has started least at a table starts there. So it is enough, and necessary, that everyone who
is the whole spread behind has a table to start, or that every table has someone not in front.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb

from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Table, table_sizes


@dataclass(frozen=True)
class Quota:
    """A group that may have only one seat at each table, or else all seats but one."""

    group: frozenset[int] = frozenset()
    must_start: bool = True

    def room_at(self, table: Sequence[int]) -> int:
        """How many more of the table's seats the group may have. Negative if it has too many."""
        return (1 if self.must_start else len(table) - 1) - len(self.group.intersection(table))

    def can_be_met(self, players: int, tables: int, bye: int | None) -> bool:
        if self.must_start:
            return len(self.group) <= tables and bye not in self.group
        return players - len(self.group) - (bye is not None and bye not in self.group) >= tables

    def met_by(self, draft: Iterable[Table]) -> list[Table]:
        """The draft, with each player too many swapped to the nearest table that has room."""
        tables = [list(table) for table in draft]
        roomy = [at for at, table in enumerate(tables) if self.room_at(table) > 0]
        for home, here in enumerate(tables):
            while self.room_at(here) < 0:
                _, away = min((abs(at - home), at) for at in roomy)
                there = tables[away]
                seat = max(seat for seat, player in enumerate(here) if player in self.group)
                place = min(seat for seat, player in enumerate(there) if player not in self.group)
                here[seat], there[place] = there[place], here[seat]
                if not self.room_at(there):
                    roomy.remove(away)
        return tables


NO_QUOTA = Quota()


def quotas(players: Sequence[int], history: History, spread: int) -> list[tuple[Quota, list[int]]]:
    """Each quota that can be met, the looser first, with who is then in line for the bye, if any.

    There is always one: if too few are not in front to have one at each table, then those who are
    behind are few enough to have a table each.
    """
    size, sizes = history.table_size, table_sizes(len(players), history.table_size)
    owed = history.owed_a_bye(players) if sum(sizes) < len(players) else []
    most = max(map(history.starts, players))
    behind = Quota(frozenset(p for p in players if history.starts(p) <= most - spread))
    in_front = Quota(frozenset(p for p in players if history.starts(p) == most), must_start=False)
    if not behind.group:
        return [(NO_QUOTA, owed)]

    # These are in proportion to the chance that a table drawn by lot breaks each quota.
    two_behind = comb(size, 2) * len(behind.group) ** 2 * len(players) ** (size - 2)
    all_in_front = len(in_front.group) ** size
    found = []
    for quota in (behind, in_front) if two_behind <= all_in_front else (in_front, behind):
        in_line = [bye for bye in owed if quota.can_be_met(len(players), len(sizes), bye)]
        if in_line or (not owed and quota.can_be_met(len(players), len(sizes), None)):
            found.append((quota, in_line))
    # Otherwise all who are owed the bye need a start more.
    return found or [(behind, history.owed_a_bye([p for p in players if p not in behind.group]))]
