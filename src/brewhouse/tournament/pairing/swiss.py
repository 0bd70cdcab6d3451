"""One round of a Swiss."""

from collections.abc import Mapping
from dataclasses import replace

from brewhouse.tournament.pairing.costs import UNFAIR, Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing, Table, deal, table_sizes, with_byes
from brewhouse.tournament.pairing.quotas import quotas
from brewhouse.tournament.pairing.seating import cheapest_tables

_LEVELS = 1 << 10
# A larger field has so many good pairings that the looser quota is enough.
_MOST_FOR_BOTH_QUOTAS = 32


def swiss_round(
    points: Mapping[int, int], history: History, draws: Draws, *, spread: int | None = None
) -> Pairing:
    """Seats players of near points together, with the leaders at the first table.

    With a `spread`, the first seat starts, and no two players' starts come to differ by more.
    """
    players = sorted(draws.shuffled(sorted(points)), key=lambda player: -points[player])
    least, most = points[players[-1]], points[players[0]]
    level = {p: (points[p] - least) * _LEVELS // (most - least or 1) for p in players}
    costs = Costs(history, lambda a, b: (level[a] - level[b]) ** 2)

    if spread:
        tables = _within_a_quota(players, spread, costs, draws)
    else:
        owed = history.owed_a_bye(players)
        tables = cheapest_tables(_draft(players, history), players, owed, costs, draws)
    tables.sort(key=lambda table: sorted((points[p] for p in table), reverse=True), reverse=True)
    return history.pairing(tables, players, even_starts=bool(spread))


def _within_a_quota(players: list[int], spread: int, costs: Costs, draws: Draws) -> list[Table]:
    tried = 2 if len(players) <= _MOST_FOR_BOTH_QUOTAS else 1
    results = []
    for quota, owed in quotas(players, costs.history, spread)[:tried]:
        draft = quota.met_by(_draft([p for p in players if p not in owed[:1]], costs.history))
        in_order = [*(player for table in draft for player in table), *owed[:1]]
        results.append(cheapest_tables(draft, in_order, owed, replace(costs, quota=quota), draws))

    def cost(tables: list[Table]) -> int:
        above_the_bye = sum(map(players[::-1].index, with_byes(tables, players).byes))
        return costs.of_tables(tables) + above_the_bye * UNFAIR

    return min(results, key=cost) if len(results) > 1 else results[0]


def _draft(players: list[int], history: History) -> list[Table]:
    """Straight down the list, with short tables for the lowest of those who have had fewest."""
    sizes = table_sizes(len(players), history.table_size)
    short_seats = sum(size for size in sizes if size < history.table_size)
    position = {player: index for index, player in enumerate(players)}
    short = sorted(players, key=lambda p: (history.short_tables[p], -position[p]))[:short_seats]
    tables = deal(sorted(players, key=lambda player: player in short), sizes)
    return sorted(tables, key=lambda table: position[table[0]])
