"""A column of ratings, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Mapping

from brewhouse.tournament.roster.sheet import Cell, RosterError, Unreadable

_MISSING = re.compile(r"[-\u2013\u2014?.]*|#?n/?a|nan|null|none|nr|unr|unrated|unknown|new|tbd")
_WITH_MARK = {
    ".": re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[+-]?\d\d?)?"),
    ",": re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d*)?(e[+-]?\d\d?)?"),
}
_MAX_LENGTH = 40


def read_ratings(cells: Mapping[int, Cell]) -> dict[int, float]:
    """Each row's rating, if it has one. What 1,500 means is learnt from the other rows."""
    readings = {row: found for row, cell in cells.items() if (found := _readings(row, cell))}
    marks = {mark for found in readings.values() if len(found) == 1 for mark in found}
    ratings = {}
    for row, found in readings.items():
        values = set(found.values())
        if len(values) > 1 and len(marks) != 1:
            low, high = sorted(values)
            raise RosterError(
                f'Row {row}: the rating "{cells[row]}" could be {high:g} or {low:g}. '
                "Leave out the thousands separator, or add a fourth decimal."
            )
        ratings[row] = values.pop() if len(values) == 1 else found[min(marks)]
    return ratings


def _readings(row: int, cell: Cell) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    if isinstance(cell, Unreadable):
        raise RosterError(f"Row {row}: the rating is {cell.what}. Type it as a number.")
    if not isinstance(cell, str):
        return dict.fromkeys(_WITH_MARK, float(cell))
    text = re.sub(r"[\s'\u2019]", "", unicodedata.normalize("NFKC", cell).casefold()).replace(
        "\u2212", "-"
    )
    if _MISSING.fullmatch(text):
        return {}
    text = text.removesuffix("?")  # lichess marks a provisional rating so.
    found = {
        mark: float(text.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, pattern in _WITH_MARK.items()
        if len(text) <= _MAX_LENGTH and pattern.fullmatch(text)
    }
    if not found:
        raise RosterError(
            f'Row {row}: the rating "{cell}" is not a number. '
            "Fix it, clear it, or choose another rating column.",
            choice="rating_column",
        )
    return found
