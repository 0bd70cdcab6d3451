"""One round of a league, for a field that may have changed since its schedule was made."""

from collections.abc import Sequence

from brewhouse.tournament.pairing.costs import Costs
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing, Table, refit, table_sizes
from brewhouse.tournament.pairing.seating import cheapest_tables


def league_round(
    plan: Sequence[Pairing],
    players: Sequence[int],
    history: History,
    draws: Draws,
    *,
    even_starts: bool = False,
) -> Pairing:
    """The first round of `plan`, mended around drops and late entries if there are any."""
    planned = plan[0]
    present, expected = set(players), {player for table in planned.tables for player in table}
    owed = history.owed_a_bye(players)
    if present == expected.union(planned.byes) and all(bye in owed for bye in planned.byes):
        return planned

    kept = [[player for player in table if player in present] for table in planned.tables]
    kept.sort(key=len, reverse=True)
    unplaced = [player for player in players if player not in expected]
    draft = refit(kept, unplaced, table_sizes(len(players), history.table_size))
    now = _mates(kept)
    later = _mates([table for pairing in plan[1:] for table in pairing.tables])

    def distance(a: int, b: int) -> int:
        # Meeting early would make a repeat of a meeting that is still to come.
        return 0 if b in now.get(a, ()) else 3 if b in later.get(a, ()) else 1

    in_order = [*(player for table in kept for player in table), *unplaced]
    tables = cheapest_tables(
        draft, in_order, history.owed_a_bye(in_order), Costs(history, distance), draws
    )
    return history.pairing(tables, players, even_starts=even_starts)


def _mates(tables: list[Table]) -> dict[int, set[int]]:
    mates: dict[int, set[int]] = {}
    for table in tables:
        for player in table:
            mates.setdefault(player, set()).update(table)
    return mates
