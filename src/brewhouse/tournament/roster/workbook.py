"""The rows of an xlsx file."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from brewhouse.tournament.roster.sheet import (
    Budget,
    Cell,
    RosterError,
    Row,
    Unreadable,
    filled_rows,
    find_header,
)
from brewhouse.unpacking import read_member

_MAX_UNPACKED_BYTES = 30 << 20
# Any XML element but those of cells and their text: a style, a sheet, a rule. They cost far more.
_COSTLY_ELEMENT = re.compile(rb"<(?!/|(?:\w{1,9}:)?(?:[cvft]|row|si|is)[ />])")


class _MeteredFile(io.BytesIO):
    """An uncompressed workbook, which charges for its XML before openpyxl gets to parse it."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._budget.spend(len(data) // 50 + 4 * (data.count(b"<") - data.count(b"</")))
        self._budget.spend(20 * len(_COSTLY_ELEMENT.findall(data)))
        return data


def read_workbook(
    data: bytes, name_column: str | None, sheet: str | None
) -> tuple[dict[str, list[Row]], str]:
    """Its sheets, and which to read: the one asked for, or else the only one that lists names."""
    try:
        sheets = _visible_sheets(data)
    except RosterError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise RosterError(
            "The file is not a sound xlsx workbook. Save it as xlsx or CSV."
        ) from None
    if sheet is not None:
        if sheet not in sheets:
            raise RosterError(f'There is no sheet "{sheet}". There are: {", ".join(sheets)}.')
        return sheets, sheet
    lists = [title for title, rows in sheets.items() if _lists_names(rows, name_column)]
    if len(lists) > 1:
        raise RosterError(
            f"Several sheets list names: {', '.join(lists)}. Choose one.", choice="sheet"
        )
    return sheets, next(iter(lists or sheets), "")


def _lists_names(rows: list[Row], name_column: str | None) -> bool:
    header = find_header(rows, name_column)
    return header is not None and bool(header.below(rows))


def _visible_sheets(data: bytes) -> dict[str, list[Row]]:
    budget = Budget()
    file = _MeteredFile(budget)
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(file, "w") as unpacked:
        if sum(member.file_size for member in packed.infolist()) > _MAX_UNPACKED_BYTES:
            raise RosterError("The workbook is too large. Save the roster's sheet by itself.")
        for name in set(packed.namelist()):
            budget.spend(200)
            unpacked.writestr(name, read_member(packed, name))
    # openpyxl warns of every feature that it would lose in saving, which we never do.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as values,
        closing(openpyxl.load_workbook(file, read_only=True)) as formulas,
    ):
        return {
            sheet.title: filled_rows(_lines(sheet, formulas[sheet.title], budget), budget)
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        }


def _lines(values: Any, formulas: Any, budget: Budget) -> Iterator[Sequence[Cell]]:
    budget.spend(50_000)  # The search for its header.
    # Some programs state a sheet's size wrongly, which would hide its later rows.
    values.reset_dimensions()
    formulas.reset_dimensions()
    for saved, typed in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        if saved:
            # Any number of cells can share one long text.
            budget.spend(sum(len(str(cell.value)) for cell in typed) // 20)
        yield saved and list(map(_cell, saved, typed))


def _cell(saved: Any, typed: Any) -> Cell:
    match saved.value:
        case None if typed.data_type == "f" and saved.data_type != "str":
            return Unreadable("a formula that has not been calculated")
        case None:
            return ""
        case bool(truth):
            return str(truth).upper()
        case int(number) if re.fullmatch("00+", saved.number_format):
            return str(number).zfill(len(saved.number_format))
        case str(text):
            # Excel writes the carriage return that ends pasted text as _x000D_.
            return unescape(text)
        case int(value) | float(value):
            return value
        case _:
            return Unreadable("a date")
