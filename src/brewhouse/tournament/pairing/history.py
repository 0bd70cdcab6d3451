"""What earlier rounds gave each player, which is what fairness is judged by."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from brewhouse.tournament.pairing.layout import TABLE_SIZES, Pairing, Table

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

    def owed_a_bye(self, players: Sequence[int]) -> list[int]:
        """Those who have had the fewest byes, starting from the last of `players`.

        Anyone who has missed a round goes to the back, so that arriving late or leaving for a while
        isn't a way to free points.
        """
        fewest = min(self.byes[player] for player in players)
        owed = [player for player in reversed(players) if self.byes[player] == fewest]
        return sorted(owed, key=lambda player: sum(self._seats[player]) + fewest < self.rounds)

    def in_seat_order(self, table: Table) -> Table:
        """The order that gives the players the seats they have had least."""
        seats = self._seats

        def familiarity(order: tuple[int, ...]) -> int:
            return sum(seats[player][seat] for seat, player in enumerate(order))

        return list(min(permutations(table), key=familiarity))

    def pairing(self, tables: Sequence[Table], players: Sequence[int]) -> Pairing:
        """These tables with their seats shared out fairly, and byes for the rest of `players`."""
        seated = {player for table in tables for player in table}
        byes = [player for player in players if player not in seated]
        return Pairing([self.in_seat_order(table) for table in tables], byes)
