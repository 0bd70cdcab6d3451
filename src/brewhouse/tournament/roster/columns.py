"""Which columns hold the names and the ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from brewhouse.tournament.roster.sheet import Cell, Header, RosterError, Row, Way

NO_RATINGS = "none"


class Columns(NamedTuple):
    names: Way
    rating: Way
    """One column, or none."""


def choose_columns(header: Header, body: Sequence[Row], rating_column: str | None) -> Columns:
    """The surest that hold something: an anonymous form leaves its own "Name" column empty."""
    names = _surest(header.names, header, body, "name", blanks=("",))
    # Chess programs fill a kind of rating that nobody has with zeros.
    rating = _surest(_ratings(header, rating_column), header, body, "rating", blanks=("", "0", 0))
    return Columns(names, rating)


def headings(row: Row, columns: Sequence[int]) -> str:
    """The first few, in quotation marks, for a message."""
    quoted = [f'"{row.label(column)}"' for column in columns]
    return ", ".join(quoted[:20]) + (" and more" if quoted[20:] else "")


def _ratings(header: Header, chosen: str | None) -> list[list[Way]]:
    if chosen is None:
        return header.ratings
    if found := header.row.headed(chosen):
        return [[(column,) for column in found]]
    if chosen.strip().casefold() == NO_RATINGS:
        return []
    raise RosterError(
        f'No column is headed "{chosen}". '
        f"Row {header.row.number} has {headings(header.row, header.row.filled())}."
    )


def _surest(
    ranked: list[list[Way]], header: Header, body: Sequence[Row], what: str, blanks: Sequence[Cell]
) -> Way:
    for ways in ranked:
        used = [w for w in ways if any(row.at(at) not in blanks for at in w for row in body)]
        if len(used) > 1:
            raise RosterError(
                f"Row {header.row.number}: the {what}s could be in either of the columns "
                f"{headings(header.row, [way[0] for way in used])}. "
                f"Choose the {what} column, or rename the others.",
                choice=f"{what}_column",
            )
        if used:
            return used[0]
    return ranked[0][0] if ranked else ()
