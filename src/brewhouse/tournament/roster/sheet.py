"""Rows of cells, whichever kind of file they came from, and the header among them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from brewhouse.tournament.errors import InvalidError

# How a sign-up form leads in to what it asks for.
_ASKING = r"(\d+ )?(please )?(enter |type |what is |whats )?(your )?"
_WHOSE = "(player|participant|attendee|entrant)s?"
# From the surest heading to the least sure.
_NAME_HEADINGS = (
    "name",
    f"{_ASKING}({_WHOSE} ?)?(full ?|display ?|first (name )?(and )?last )?names?"
    f"|(full )?name of (the )?{_WHOSE}|name and surname|team ?players ?1 ?name",
    "players?|participants?|entrants?|attendee|competitor",
    "nome|nombre|nom|naam|navn|namn|nimi|spieler|joueur|jugador|speler|имя|фио|名前|氏名|姓名|이름",
    f"{_ASKING}(nick ?name|user ?name|handle|alias)",
    f"({_WHOSE} )?short gamer ?tag|{_WHOSE} ?user ?name",
    f"{_ASKING}({_WHOSE} )?gamer ?tag|{_ASKING}(challonge|lichess|melee) user ?name",
)
_FIRST_NAME = f"{_ASKING}(name |{_WHOSE} )?((first|given) ?name|forename|first)|vorname|prenom"
_LAST_NAME = f"{_ASKING}(name |{_WHOSE} )?((last|family) ?name|surname|last)|nachname"
# Beside these, a plain "Name" is only one half of a name.
_HALVES = (("name", "surname|(last|family) ?name"), ("vorname", "name"), ("prenom", "nom"))
_RATER = "fide|uscf|ecf|lichess|club|local|nat(ional)?|int(ernational)?|standard|rapid|blitz|[in]"
# From the surest to the least sure, like the names'.
_RATING_HEADINGS = (
    f"{_ASKING}(player |current )?(rating|elo)( elo| rating)?",
    "rtg|rtng|ratings|wertung|рейтинг",
    f"{_ASKING}(({_RATER}) ?(rating|elo|rtg)|(rating|elo|rtg) ?({_RATER})|dwz|mmr|glicko( ?2)?)",
)
_OTHER_HEADINGS = "e ?mail( address)?|timestamp|club|team|country|phone|notes?|id"
_ROWS_ABOVE_HEADER = 50
_LONGEST_HEADING = 200
_MAX_ROWS, _MAX_COLUMNS = 20_000, 200


class RosterError(InvalidError):
    """A roster that can't be read for certain."""

    def __init__(self, message: str, *, choice: str = "") -> None:
        super().__init__(message)
        self.choice = choice
        """The argument of `read_roster` that would settle it, if one would."""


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

    def label(self, column: int) -> str:
        """How a cell begins, on one line."""
        cell = self.at(column)
        text = cell.what if isinstance(cell, Unreadable) else str(cell)
        return " ".join(text[:_LONGEST_HEADING].split())

    def headed(self, typed: str) -> list[int]:
        """The columns that have this heading, in any case or spacing."""
        wanted = _loose(typed)
        return [at for at in self.filled() if _loose(str(self.at(at))) == wanted]


class Budget:
    """The work that one file may cause, in units of about a microsecond."""

    def __init__(self) -> None:
        self._left = 2_000_000

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise RosterError(
                "The file is too large for a roster. Copy the names and ratings into a new one."
            )


def filled_rows(lines: Iterable[Sequence[Cell]], budget: Budget) -> list[Row]:
    """The rows that hold something. Each is paid for before the next is read."""
    rows = []
    for number, cells in enumerate(lines, 1):
        budget.spend(1 + 2 * len(cells))
        if cells and (row := Row(number, cells[:_MAX_COLUMNS])).filled():
            if number > _MAX_ROWS:
                raise RosterError(f"Row {number} is too far down for a roster.")
            rows.append(row)
    return rows


Way = tuple[int, ...]
"""Where to read a name: one column, or a first name's and a last name's."""


@dataclass(frozen=True)
class Header:
    row: Row
    likeness: tuple[int, ...]
    """Higher for a row that is more like a header, and less like a title or a player."""
    names: list[list[Way]]
    """The surest ways first. Those of one list are equally sure."""
    ratings: list[list[Way]]

    def below(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if row.number > self.row.number]


def find_header(rows: Sequence[Row], name_column: str | None) -> Header | None:
    """The likeliest row that has a heading for names, since a title above it may have one too."""
    near_top = rows[:_ROWS_ABOVE_HEADER]
    headers = filter(None, (_as_header(row, name_column) for row in near_top))
    return max(headers, key=lambda header: header.likeness, default=None)


def _as_header(row: Row, name_column: str | None) -> Header | None:
    headings = [_plain(cell) if isinstance(cell, str) else "" for cell in row.cells]

    def columns(pattern: str) -> list[int]:
        pattern = unicodedata.normalize("NFKD", pattern)
        return [at for at, heading in enumerate(headings) if re.fullmatch(pattern, heading)]

    def joined(first: str, last: str) -> list[Way]:
        return list(zip(columns(first), columns(last), strict=False))

    names: list[list[Way]]
    if name_column is None:
        names = [[(column,) for column in columns(pattern)] for pattern in _NAME_HEADINGS]
        names.insert(2, joined(_FIRST_NAME, _LAST_NAME))
        if not names[2]:
            names[0] = [way for halves in _HALVES for way in joined(*halves)] or names[0]
        # Microsoft Forms has a "Name" column of its own, and numbers a question of that title.
        last_resort = r"name ?\d" if any(names) else "first ?name"
        names.append([(column,) for column in columns(last_resort)])
    else:
        first, _, last = name_column.partition("+")
        halves: list[Way] = list(zip(row.headed(first), row.headed(last), strict=False))
        names = [[(at,) for at in row.headed(name_column)] or halves]
    if not any(names):
        return None
    ratings: list[list[Way]] = [[(at,) for at in columns(each)] for each in _RATING_HEADINGS]
    others = columns(_OTHER_HEADINGS)
    doubt = next(doubt for doubt, ways in enumerate(names) if ways)
    likeness = (any(ratings), len(others), doubt == 0, len(row.filled()), -doubt)
    return Header(row, likeness, list(filter(None, names)), list(filter(None, ratings)))


def _loose(heading: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).casefold().split())


def _plain(heading: str) -> str:
    """'Player_Name (required) *' gives 'player name', but 'Name (First)' gives 'name first'."""
    letters = unicodedata.normalize("NFKD", heading[:_LONGEST_HEADING].casefold())
    letters = re.sub(r"\((?!first\)|last\))[^()]*\)|[\u0300-\u036f'\u2019]", "", letters)
    # "Rtg+/-" is a change of rating, and must not come out as "rtg".
    return " ".join(re.findall(r"[^\W_]+|#|\+/?-|±", letters))
