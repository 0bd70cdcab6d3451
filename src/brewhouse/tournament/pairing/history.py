"""What earlier rounds gave each player, which is what fairness is judged by."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from brewhouse.tournament.pairing.layout import TABLE_SIZES, Pairing, Table, with_byes

_MOST_SEATS = max(TABLE_SIZES)


class History:
    """Meetings, byes, short tables and seats so far."""

    def __init__(self, table_size: int) -> None:
        self.table_size = table_size
        self.rounds = 0
        self.met: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self.byes: Counter[int] = Counter()
        self.short_tables: Counter[int] = Counter()
        self._seats: defaultdict[int, list[int]] = defaultdict(lambda: [0] * _MOST_SEATS)

    def record(self, tables: Iterable[Sequence[int]], byes: Iterable[int] = ()) -> None:
        self.rounds += 1
        self.byes.update(byes)
        for table in tables:
            if len(table) < self.table_size:
                self.short_tables.update(table)
            for seat, player in enumerate(table):
                self._seats[player][seat] += 1
                met = self.met[player]
                for other in table:
                    if other != player:
                        met[other] = met.get(other, 0) + 1

    def starts(self, player: int) -> int:
        """How often they have had the first seat. A series counts once, however long it ran."""
        return self._seats[player][0]

    def owed_a_bye(self, players: Sequence[int]) -> list[int]:
        """Those who have had the fewest byes, starting from the last of `players`.

        Anyone who has missed a round goes to the back, so that arriving late or leaving for a while
        isn't a way to free points.
        """
        fewest = min(self.byes[player] for player in players)
        owed = [player for player in reversed(players) if self.byes[player] == fewest]
        return sorted(owed, key=lambda player: sum(self._seats[player]) + fewest < self.rounds)

    def in_seat_order(self, table: Table, first: Sequence[int] = ()) -> Table:
        """The order that gives the players the seats they have had least.

        If `first` names any of them, it begins with one of those.
        """
        seats = self._seats

        def familiarity(order: tuple[int, ...]) -> int:
            return sum(seats[player][seat] for seat, player in enumerate(order))

        orders = [order for order in permutations(table) if not first or order[0] in first]
        return list(min(orders, key=familiarity))

    def owed_the_start(self, table: Table) -> list[int]:
        fewest = min(map(self.starts, table))
        return [player for player in table if self.starts(player) == fewest]

    def pairing(
        self, tables: Sequence[Table], players: Sequence[int], *, even_starts: bool = False
    ) -> Pairing:
        """These tables with their seats shared out fairly, and byes for the rest of `players`."""
        ordered = [
            self.in_seat_order(table, self.owed_the_start(table) if even_starts else ())
            for table in tables
        ]
        return with_byes(ordered, players)
