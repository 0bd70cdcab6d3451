"""One round of a knockout."""

from collections.abc import Sequence
from itertools import cycle

from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import Pairing, Table, table_sizes, with_byes


def knockout_round(seeds: Sequence[int], history: History) -> Pairing:
    """Deals the seeds, best first, back and forth across the tables, so that the best meet last.

    Short tables and byes are an advantage here, so the best seeds get them: a bye, the best of
    those who have had fewest.
    """
    if history.table_size == 2:
        # Byes bring the field to a power of two at once, so that nobody has one into the final.
        sizes = [2] * (len(seeds) - (1 << (len(seeds) - 1).bit_length() - 1))
    else:
        sizes = table_sizes(len(seeds), history.table_size)[::-1]
    resting = set(sorted(seeds, key=lambda seed: history.byes[seed])[: len(seeds) - sum(sizes)])

    tables: list[Table] = [[] for _ in sizes]
    snake = cycle([*range(len(sizes)), *reversed(range(len(sizes)))])
    for seed in seeds:
        if seed not in resting:
            next(tables[at] for at in snake if len(tables[at]) < sizes[at]).append(seed)
    return history.pairing(tables, seeds)


def seat_by_seed(tables: Sequence[Table], players: Sequence[int], history: History) -> Pairing:
    """Whoever has started least starts, or of several the best seed, who is listed first."""
    ordered = [history.in_seat_order(table, history.owed_the_start(table)[:1]) for table in tables]
    return with_byes(ordered, players)
