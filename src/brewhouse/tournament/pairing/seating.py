"""Turns a draft of one round into the cheapest tables that we can find."""

from collections.abc import Sequence

from brewhouse.tournament.pairing.costs import REPEAT, Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.exhaustive import best_tables
from brewhouse.tournament.pairing.layout import Table
from brewhouse.tournament.pairing.matching import match
from brewhouse.tournament.pairing.swaps import Swaps

# Up to these field sizes, every way to seat the round is tried: always, or before a repeat stands.
_ALWAYS_EXHAUSTIVE, _EXHAUSTIVE = 12, 16


def cheapest_tables(
    draft: list[Table], players: Sequence[int], owed: Sequence[int], costs: Costs, draws: Draws
) -> list[Table]:
    """Tables of the draft's sizes. `owed` is the line for a bye. The draft meets the quota."""
    sizes = [len(table) for table in draft]
    if costs.history.table_size == 2:
        return match(players, owed, costs, draws)
    if sum(sizes) < len(players):
        without_each = ([[player for player in players if player != bye]] for bye in owed)
        return min(without_each, key=lambda tables: costs.of_tables(tables) // REPEAT)
    if len(players) > _ALWAYS_EXHAUSTIVE:
        tables = Swaps(draft, costs, draws).run()
        if len(players) > _EXHAUSTIVE or costs.of_tables(tables) < REPEAT:
            return tables
    return best_tables(players, sizes, costs)
