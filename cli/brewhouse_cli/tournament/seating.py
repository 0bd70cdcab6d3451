"""A round's seats as a judge changes them."""

import re
from collections.abc import Sequence

from brewhouse.errors import BrewhouseError
from brewhouse.v1.tournament_log_pb2 import Ruling, TournamentEvent
from brewhouse.v1.tournament_view_pb2 import Tournament, TournamentRound
from brewhouse_cli.tournament.arguments import entrant_number

_BYE = 0


def reseated(
    tournament: Tournament, round_: TournamentRound, typed: Sequence[str], swap: Sequence[str]
) -> Ruling.Reseat:
    """The tables that are `typed` are replaced, and their players leave the seats that they had."""
    before = {table.number: [seat.entrant for seat in table.seats] for table in round_.tables}
    before[_BYE] = [seat.entrant for seat in round_.byes]
    given = _read_tables(tournament, typed)
    moved = {number for seats in given.values() for number in seats}
    pair = [entrant_number(tournament, player) for player in swap]
    other = dict(zip(pair, reversed(pair), strict=True))
    kept = {table: [n for n in seats if n not in moved] for table, seats in before.items()}
    after = {table: [other.get(n, n) for n in seats] for table, seats in (kept | given).items()}
    if after == before:
        raise BrewhouseError(f"That is how round {round_.number} is seated already.")
    last = max((table for table, seats in after.items() if seats), default=0)
    tables = [after.get(table, []) for table in range(1, last + 1)]
    for number, seats in enumerate(tables, 1):
        if not 2 <= len(seats) <= 4:
            raise BrewhouseError(
                f"A table seats 2 to 4, and table {number} would have {len(seats)}."
            )
    return Ruling.Reseat(
        round=round_.number,
        tables=[TournamentEvent.Paired.Seats(entrants=seats) for seats in tables],
        byes=after[_BYE],
    )


def _read_tables(tournament: Tournament, typed: Sequence[str]) -> dict[int, list[int]]:
    tables: dict[int, list[int]] = {}
    for each in typed:
        if not (parts := re.fullmatch("(?:([1-9][0-9]{0,3})|bye)=(.*)", each, re.DOTALL)):
            raise BrewhouseError(f'A table is written as "2=Ann,Bo" or "bye=Cy", not "{each}".')
        if (table := int(parts[1] or _BYE)) in tables:
            raise BrewhouseError(f'"{parts[1] or "bye"}=" is given twice.')
        names = parts[2].split(",") if parts[2] else []
        tables[table] = [entrant_number(tournament, name) for name in names]
    return tables
