"""How a field divides into tables."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

TABLE_SIZES = (2, 3, 4)
MAX_PLAYERS = 2000

Table = list[int]
"""The players at one table."""


class Pairing(NamedTuple):
    """One round's tables, each in seat order, and who sits it out."""

    tables: list[Table]
    byes: list[int]


def with_byes(tables: list[Table], players: Iterable[int]) -> Pairing:
    seated = {player for table in tables for player in table}
    return Pairing(tables, [player for player in players if player not in seated])


def table_sizes(players: int, table_size: int) -> list[int]:
    """The size of each table, full ones first. Whoever is left over has a bye.

    Tables one seat smaller come before any bye, so there is a bye only in an odd field at tables
    of two and for five players at tables of four. A field smaller than one table plays together.
    """
    if players <= table_size:
        return [players] if players >= 2 else []
    tables = -(-players // table_size)
    short = tables * table_size - players
    if table_size == 2 or short > tables:
        return [table_size] * (players // table_size)
    return [table_size] * (tables - short) + [table_size - 1] * short


def deal(players: Iterable[int], sizes: Iterable[int]) -> list[Table]:
    """Fill tables of these sizes with the players in order."""
    waiting = iter(players)
    return [list(islice(waiting, size)) for size in sizes]


def refit(draft: Iterable[Table], newcomers: Iterable[int], sizes: Sequence[int]) -> list[Table]:
    """Tables of the given sizes that move as few of the draft's players as they can."""
    tables = sorted(draft, key=len, reverse=True)
    tables += [[] for _ in range(len(sizes) - len(tables))]
    kept = [table[:size] for table, size in zip(tables, sizes, strict=False)]
    staying = {player for table in kept for player in table}
    moving = iter([*(p for table in tables for p in table if p not in staying), *newcomers])
    return [
        [*table, *islice(moving, size - len(table))]
        for table, size in zip(kept, sizes, strict=True)
    ]
