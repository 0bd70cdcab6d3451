"""Searches for one round that gives a repeat-free schedule when it is turned like a dial.

The players stand in rings as long as the schedule, and a few stand still. Turning the rings makes
no repeat if no two pairs of the first round are the same distance apart between the same rings.
This reaches tight schedules that swapping players does not.
"""

from collections.abc import Iterator
from itertools import combinations

from brewhouse.tournament.pairing.designs import Round
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.layout import Table

_ATTEMPTS, _STEPS = 12, 20_000


def turned_rounds(players: int, table_size: int, rounds: int, draws: Draws) -> list[Round]:
    """That many rounds without a repeat, or none. `table_size` divides `players`."""
    for length in range(rounds, (players - 1) // (table_size - 1) + 1):
        rings, still = divmod(players, length)
        # Those who stand still can't share a table, or meet two players of one ring.
        if still > players // table_size or (still and rings < table_size - 1):
            continue
        search = _Search(players, table_size, length)
        for _ in range(_ATTEMPTS):
            if first := search.run(draws):
                turns = range(rounds)
                return [[[search.turned(p, by) for p in table] for table in first] for by in turns]
    return []


class _Search:
    def __init__(self, players: int, table_size: int, length: int) -> None:
        self._players, self._table_size, self._length = players, table_size, length
        self._moving = players - players % length
        self._steps_left = 0
        # Pairs that turn into each other share a bit. A pair that turns into itself has none.
        self._kind = [[0] * players for _ in range(players)]
        for bit, (a, b) in enumerate(combinations(range(players), 2)):
            pairs = [sorted((self.turned(a, by), self.turned(b, by))) for by in range(length)]
            if not self._kind[a][b] and [a, b] not in pairs[1:]:
                for c, d in pairs:
                    self._kind[c][d] = self._kind[d][c] = 1 << bit

    def turned(self, player: int, by: int) -> int:
        if player >= self._moving:
            return player
        return player - player % self._length + (player + by) % self._length

    def run(self, draws: Draws) -> Round | None:
        self._steps_left = _STEPS
        waiting = [*range(self._moving, self._players), *draws.shuffled(range(self._moving))]
        return self._seat(waiting, 0)

    def _seat(self, waiting: list[int], used: int) -> Round | None:
        if not waiting:
            return []
        for table, now_used in self._tables(waiting[:1], waiting[1:], used):
            rest = self._seat([player for player in waiting if player not in table], now_used)
            if rest is not None:
                return [table, *rest]
        return None

    def _tables(self, table: Table, others: list[int], used: int) -> Iterator[tuple[Table, int]]:
        """Each way to fill the table with kinds of pair that are not used yet."""
        if len(table) == self._table_size:
            yield table, used
            return
        self._steps_left -= 1
        for at, player in enumerate(others if self._steps_left > 0 else ()):
            now_used, kinds = used, self._kind[player]
            for mate in table:
                if not kinds[mate] or now_used & kinds[mate]:
                    break
                now_used |= kinds[mate]
            else:
                yield from self._tables([*table, player], others[at + 1 :], now_used)
