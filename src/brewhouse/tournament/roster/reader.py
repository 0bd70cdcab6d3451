"""From a file's bytes to its players, or to a message that names the row at fault."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from brewhouse.lookalikes import NameIndex
from brewhouse.names import BadNameError, checked_name
from brewhouse.tournament.needs import MAX_ENTRANTS
from brewhouse.tournament.roster.columns import choose_columns, headings
from brewhouse.tournament.roster.delimited import delimited_rows
from brewhouse.tournament.roster.encoding import decode
from brewhouse.tournament.roster.ratings import read_ratings
from brewhouse.tournament.roster.report import report_on
from brewhouse.tournament.roster.rows import other_rows, repeats_header
from brewhouse.tournament.roster.sheet import Header, RosterError, Row, Unreadable, find_header
from brewhouse.v1.tournament_pb2 import RosterReport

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
    report: RosterReport


def read_roster(
    data: bytes,
    *,
    name_column: str | None = None,
    rating_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Roster:
    if data.startswith(_OLD_EXCEL):
        raise RosterError("This is an xls or a locked workbook. Save it as xlsx or CSV.")
    if data.startswith(_ZIP):
        # Loading openpyxl would add a third to the start of every command that might need it.
        from brewhouse.tournament.roster.workbook import read_workbook

        sheets, sheet = read_workbook(data, name_column, sheet)
        players, report = _read_rows(sheets.pop(sheet, []), name_column, rating_column, csv=False)
        report.sheet = sheet
        report.unused_sheets.extend(title for title, rows in sheets.items() if rows)
        return Roster(players, "", report)
    if len(data) > _MAX_CSV_BYTES:
        raise RosterError("The file is too large for a roster.")
    text, encoding = decode(data, encoding)
    rows = delimited_rows(text, name_column)
    players, report = _read_rows(rows, name_column, rating_column, csv=True)
    return Roster(players, encoding, report)


def checked_players(players: Iterable[Player]) -> list[Player]:
    """The players, if there are some, and each has a fit name of their own."""
    checked: list[Player] = []
    seen = NameIndex[Player]()
    for player in players:
        if len(checked) == MAX_ENTRANTS:
            raise RosterError(f"A roster holds at most {MAX_ENTRANTS:,} players.")
        try:
            name = checked_name(player.name)
        except BadNameError as error:
            raise RosterError(f"Row {player.row}: {error}") from None
        for first in seen.like(name):
            spelling = "" if first.name == name else f', as "{first.name}", which looks the same'
            raise RosterError(
                f'Row {player.row}: "{name}" is already in row {first.row}{spelling}. '
                "Remove one, or tell the two apart."
            )
        checked.append(Player(player.row, name, player.rating))
        seen.add(name, checked[-1])
    if not checked:
        raise RosterError("The roster has no players.")
    return checked


def _read_rows(
    rows: Sequence[Row], name_column: str | None, rating_column: str | None, *, csv: bool
) -> tuple[list[Player], RosterReport]:
    header = find_header(rows, name_column)
    if header is None:
        raise RosterError(
            f'No column is headed "{name_column or "Name"}". '
            "Add that heading above the names, or give theirs as the name column.",
            choice="name_column",
        )
    left_out = {row.number: "above the header" for row in rows if row.number < header.row.number}
    below = header.below(rows)
    left_out |= {row.number: "the header again" for row in below if repeats_header(row, header)}
    columns = choose_columns(header, [r for r in below if r.number not in left_out], rating_column)
    left_out |= other_rows([row for row in below if row.number not in left_out], columns)
    body = [row for row in below if row.number not in left_out]
    if csv:
        _check_widths(body, header)
    ratings = read_ratings({row.number: row.at(at) for at in columns.rating for row in body})
    players = checked_players(
        Player(row.number, _name(row, columns.names, header), ratings.get(row.number))
        for row in body
    )
    if len(players) > 1 and _SUMMARY.fullmatch(players[-1].name):
        raise RosterError(
            f'Row {players[-1].row}: "{players[-1].name}" looks like a sum of the rows above. '
            "Delete the row, or if it is a player's, move it up."
        )
    report = report_on(rows, header, columns, left_out)
    for player in players:
        report.rows.add(number=player.row, name=player.name, rating=player.rating)
    return players, report


def _check_widths(body: Sequence[Row], header: Header) -> None:
    for row in body:
        if row.filled()[-1] >= len(header.row.cells):
            raise RosterError(
                f"Row {row.number} has more cells than the header. "
                "Put quotation marks around any cell that holds the separator."
            )


def _name(row: Row, columns: Sequence[int], header: Header) -> str:
    parts = [row.at(column) for column in columns if row.at(column) != ""]
    if not parts:
        raise RosterError(
            f"Row {row.number} has no name under {headings(header.row, columns)}. "
            "Add one, delete the row, or choose another name column.",
            choice="name_column",
        )
    for part in parts:
        if isinstance(part, Unreadable):
            raise RosterError(f"Row {row.number}: the name is {part.what}. Type it again as text.")
    first, last = str(parts[0]), str(parts[-1])
    # One of the two columns may hold the whole name already.
    if first.endswith(f" {last}") or last.startswith(f"{first} "):
        return max(first, last, key=len)
    return " ".join(map(str, parts))
