"""One round of a Swiss."""

from collections.abc import Mapping

from brewhouse.tournament.pairing.costs import Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing, Table, deal, table_sizes
from brewhouse.tournament.pairing.seating import cheapest_tables

_LEVELS = 1 << 10


def swiss_round(points: Mapping[int, int], history: History, draws: Draws) -> Pairing:
    """Seats players of near points together, with the leaders at the first table."""
    players = sorted(draws.shuffled(sorted(points)), key=lambda player: -points[player])
    least, most = points[players[-1]], points[players[0]]
    level = {p: (points[p] - least) * _LEVELS // (most - least or 1) for p in players}
    costs = Costs(history, lambda a, b: (level[a] - level[b]) ** 2)

    tables = cheapest_tables(_draft(players, history), players, costs, draws)
    tables.sort(key=lambda table: sorted((points[p] for p in table), reverse=True), reverse=True)
    return history.pairing(tables, players)


def _draft(players: list[int], history: History) -> list[Table]:
    """Straight down the list, with short tables for the lowest of those who have had fewest."""
    sizes = table_sizes(len(players), history.table_size)
    short_seats = sum(size for size in sizes if size < history.table_size)
    position = {player: index for index, player in enumerate(players)}
    short = sorted(players, key=lambda p: (history.short_tables[p], -position[p]))[:short_seats]
    tables = deal(sorted(players, key=lambda player: player in short), sizes)
    return sorted(tables, key=lambda table: position[table[0]])
