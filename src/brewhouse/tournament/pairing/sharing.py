"""Shares one seat out among the players of a whole schedule."""

from collections.abc import Sequence


def holders(tables: Sequence[Sequence[int]], players: int) -> list[int]:
    """One player of each table, so that the players have as nearly the same number as can be.

    Each table in turn goes to the player with fewest who can be reached by handing tables on, which
    gives an optimal semi-matching. Handing on only a player's latest table is tried first, since
    that leaves earlier rounds as even as they were.
    """
    sharing = _Sharing(tables, players)
    for table in range(len(tables)):
        sharing.add(table)
    return sharing.holders


class _Sharing:
    def __init__(self, tables: Sequence[Sequence[int]], players: int) -> None:
        self.holders = [0] * len(tables)
        self._tables = tables
        self._held: list[list[int]] = [[] for _ in range(players)]
        self._fewest, self._with_fewest = 0, players

    def add(self, table: int) -> None:
        held = self._held
        taker, offers = self._search(table, latest_only=True)
        if len(held[taker]) > self._fewest:
            taker, offers = self._search(table, latest_only=False)
        self._with_fewest -= len(held[taker]) == self._fewest

        while (passed := offers[taker]) != table:
            giver, self.holders[passed] = self.holders[passed], taker
            held[giver].remove(passed)
            held[taker].append(passed)
            taker = giver
        self.holders[table] = taker
        held[taker].append(table)

        if not self._with_fewest:
            self._fewest += 1
            self._with_fewest = list(map(len, held)).count(self._fewest)

    def _search(self, table: int, *, latest_only: bool) -> tuple[int, dict[int, int]]:
        """Breadth first: who should gain a table, and the table offered to each who was reached."""
        held, offers, queue = self._held, {}, [table]
        for offered in queue:
            for player in self._tables[offered]:
                if player not in offers:
                    offers[player] = offered
                    if len(held[player]) == self._fewest:
                        return player, offers
                    queue += held[player][-1:] if latest_only else reversed(held[player])
        return min(offers, key=lambda player: len(held[player])), offers
