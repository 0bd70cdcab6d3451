"""From a file's bytes to its players, or to a message that names the row at fault."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from brewhouse.names import BadNameError, checked_name
from brewhouse.tournament.needs import MAX_ENTRANTS
from brewhouse.tournament.notes import name_key
from brewhouse.tournament.roster.delimited import delimited_rows
from brewhouse.tournament.roster.encoding import decode
from brewhouse.tournament.roster.ratings import read_ratings
from brewhouse.tournament.roster.sheet import Header, RosterError, Row, Unreadable, Way, find_header

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAX_CSV_BYTES = 4 << 20
_SUMMARY = re.compile(r"((grand )?totals?|sum|average|count)( players)?(:.*| \d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Player:
    row: int
    name: str
    rating: float | None = None


@dataclass(frozen=True)
class Roster:
    players: list[Player]
    encoding: str
    """The one that a CSV file was read in, such as "utf-8" or "cp1250". Empty for a workbook."""


def read_roster(
    data: bytes,
    *,
    name_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Roster:
    if data.startswith(_OLD_EXCEL):
        raise RosterError("This is an xls or a locked workbook. Save it as xlsx or CSV.")
    if data.startswith(_ZIP):
        # Loading openpyxl would add a third to the start of every command that might need it.
        from brewhouse.tournament.roster.workbook import workbook_rows

        rows, encoding = workbook_rows(data, name_column, sheet), ""
    elif len(data) > _MAX_CSV_BYTES:
        raise RosterError("The file is too large for a roster.")
    else:
        text, encoding = decode(data, encoding)
        rows = delimited_rows(text, name_column)
    header = find_header(rows, name_column)
    if header is None:
        raise RosterError(
            f'No column is headed "{name_column or "Name"}". '
            "Add that heading above the names, or give theirs with --name-column."
        )
    body = [row for row in header.below(rows) if _is_entry(row, header)]
    if not data.startswith(_ZIP):
        _check_widths(body, header)
    players = checked_players(_players(body, header))
    if len(players) > 1 and _SUMMARY.fullmatch(players[-1].name):
        raise RosterError(
            f'Row {players[-1].row}: "{players[-1].name}" looks like a sum of the rows above. '
            "Delete the row, or if it is a player's, move it up."
        )
    return Roster(players, encoding)


def checked_players(players: Iterable[Player]) -> list[Player]:
    """The players, if there are some, and each has a fit name of their own."""
    seen: dict[str, Player] = {}
    for player in players:
        if len(seen) == MAX_ENTRANTS:
            raise RosterError(f"A roster holds at most {MAX_ENTRANTS:,} players.")
        try:
            name = checked_name(player.name)
        except BadNameError as error:
            raise RosterError(f"Row {player.row}: {error}") from None
        if first := seen.get(name_key(name)):
            raise RosterError(
                f'Row {player.row}: "{name}" is already in row {first.row}. '
                "Remove one, or tell the two apart."
            )
        seen[name_key(name)] = Player(player.row, name, player.rating)
    if not seen:
        raise RosterError("The roster has no players.")
    return list(seen.values())


def _is_entry(row: Row, header: Header) -> bool:
    """Not an empty row, the header again, or a blank line of a form, with its number or its box."""
    filled = row.filled()
    if len(filled) > 1 and row.cells == header.row.cells:
        return False
    wanted = {*header.ratings, *(column for ways in header.names for way in ways for column in way)}
    return any(
        column in wanted or not (row.at(column) == "FALSE" or _is_serial(row, column))
        for column in filled
    )


def _is_serial(row: Row, column: int) -> bool:
    return column == 0 and str(row.at(0)).rstrip(".").isdigit()


def _check_widths(body: Sequence[Row], header: Header) -> None:
    for row in body:
        if row.filled()[-1] >= len(header.row.cells):
            raise RosterError(
                f"Row {row.number} has more cells than the header. "
                "Put quotation marks around any cell that holds the separator."
            )


def _players(body: Sequence[Row], header: Header) -> list[Player]:
    # An anonymous form leaves its own "Name" column empty.
    surest = next((ways for ways in header.names if _in_use(ways, body)), header.names[0])
    names = _only_one(surest, body, header, "names")
    rating = _only_one([(column,) for column in header.ratings], body, header, "ratings")
    ratings = read_ratings({row.number: row.at(column) for column in rating for row in body})
    return [Player(row.number, _name(row, names), ratings.get(row.number)) for row in body]


def _in_use(ways: list[Way], body: Sequence[Row]) -> list[Way]:
    return [way for way in ways if any(row.at(column) != "" for column in way for row in body)]


def _only_one(ways: list[Way], body: Sequence[Row], header: Header, what: str) -> Way:
    used = _in_use(ways, body)
    if len(used) > 1:
        headings = " and ".join(f'"{header.row.at(way[0])}"' for way in used)
        raise RosterError(
            f"Row {header.row.number}: the {what} could be in either of the columns {headings}. "
            "Rename one."
        )
    return next(iter(used or ways), ())


def _name(row: Row, columns: Sequence[int]) -> str:
    parts = [row.at(column) for column in columns if row.at(column) != ""]
    if not parts:
        raise RosterError(f"Row {row.number} has no name. Add one, or delete the row.")
    for part in parts:
        if isinstance(part, Unreadable):
            raise RosterError(f"Row {row.number}: the name is {part.what}. Type it again as text.")
    first, last = str(parts[0]), str(parts[-1])
    # One of the two columns may hold the whole name already.
    if first.endswith(f" {last}") or last.startswith(f"{first} "):
        return max(first, last, key=len)
    return " ".join(map(str, parts))
