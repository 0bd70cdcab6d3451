"""Rows of cells, whichever kind of file they came from, and the header among them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from brewhouse.tournament.errors import InvalidError

# From the surest heading to the least sure.
_NAME_HEADINGS = (
    "name",
    "(players? ?|participant |attendee |your |what is your |whats your )?(full ?|display ?)?names?",
    "players?|participants?|entrants?|attendee|competitor",
    "nome|nombre|nom|naam|navn|namn|nimi|spieler|joueur|jugador|speler|имя|фио|名前|氏名|姓名|이름",
    "nick ?name|user ?name|handle|alias",
)
_FIRST_NAME = "(first|given) ?name|forename|vorname|prenom"
_LAST_NAME = "(last|family) ?name|surname|nachname"
_RATING = "(player |your |current )?(rating|elo)( elo| rating)?"
_ROWS_ABOVE_HEADER = 50


class RosterError(InvalidError):
    """A roster that can't be read for certain."""


@dataclass(frozen=True)
class Unreadable:
    """A cell of a workbook that no longer holds what was typed."""

    what: str


Cell = str | int | float | Unreadable


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it."""
    cells: Sequence[Cell]

    def at(self, column: int) -> Cell:
        cell = self.cells[column] if column < len(self.cells) else ""
        return cell.strip() if isinstance(cell, str) else cell

    def filled(self) -> list[int]:
        return [column for column in range(len(self.cells)) if self.at(column) != ""]


@dataclass(frozen=True)
class Header:
    row: Row
    sureness: int
    names: list[tuple[int, ...]]
    """Each way to read a name: one column, or a first name's and a last name's."""
    ratings: list[int]


def find_header(rows: Sequence[Row], name_column: str | None) -> Header | None:
    """The fullest row that has a heading for names, since a title above it may have one too."""
    near_top = islice(filter(Row.filled, rows), _ROWS_ABOVE_HEADER)
    headers = filter(None, (_as_header(row, name_column) for row in near_top))
    return max(
        headers, key=lambda h: (bool(h.ratings), len(h.row.filled()), h.sureness), default=None
    )


def _as_header(row: Row, name_column: str | None) -> Header | None:
    headings = [_plain(cell) if isinstance(cell, str) else "" for cell in row.cells]

    def columns(pattern: str) -> list[int]:
        pattern = unicodedata.normalize("NFKD", pattern)
        return [at for at, heading in enumerate(headings) if re.fullmatch(pattern, heading)]

    ways: list[list[tuple[int, ...]]]
    if name_column is None:
        ways = [[(column,) for column in columns(pattern)] for pattern in _NAME_HEADINGS]
        ways.insert(2, list(zip(columns(_FIRST_NAME), columns(_LAST_NAME), strict=False)))
    else:
        wanted = name_column.strip().casefold()
        ways = [[(at,) for at in row.filled() if str(row.at(at)).casefold() == wanted]]
    for doubt, names in enumerate(ways):
        if names:
            return Header(row, -doubt, names, columns(_RATING))
    return None


def _plain(heading: str) -> str:
    """'Player_Name (required) *' gives 'player name'."""
    letters = unicodedata.normalize("NFKD", heading.casefold())
    letters = re.sub(r"\([^()]*\)|[\u0300-\u036f'\u2019]", "", letters)
    return " ".join(re.findall(r"[^\W_]+|#", letters))
