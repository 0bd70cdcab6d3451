"""Which of the rows below the header are not players."""

from collections.abc import Sequence

from brewhouse.tournament.roster.columns import Columns
from brewhouse.tournament.roster.sheet import Header, Row


def repeats_header(row: Row, header: Header) -> bool:
    return len(row.filled()) > 1 and row.cells == header.row.cells


def other_rows(body: Sequence[Row], columns: Columns) -> dict[int, str]:
    """Why each row that is surely no player's is left out. Any other row needs a name."""
    wanted = (*columns.names, *columns.rating)
    players = {row.number: row for row in body if any(row.at(at) != "" for at in wanted)}
    last = max(players, default=0)
    # What follows an empty row below the list is its foot.
    numbers = {row.number for row in body}
    foot = next(number for number in range(last + 1, last + len(body) + 2) if number not in numbers)
    firsts = [row for row in players.values() if row.at(0) != ""]
    numbered = bool(firsts) and all(map(_has_serial, firsts))

    reasons = {}
    for row in (row for row in body if row.number not in players):
        filled = [
            at for at in row.filled() if row.at(at) != "FALSE" and (at or not _has_serial(row))
        ]
        if not filled:
            reasons[row.number] = "a blank line of a form"
        elif len(filled) == 1 and (row.number > foot or (numbered and filled == [0])):
            reasons[row.number] = "a note"
    return reasons


def _has_serial(row: Row) -> bool:
    return str(row.at(0)).rstrip(".").isdigit()
