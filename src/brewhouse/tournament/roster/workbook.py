"""The rows of an xlsx file."""

import io
import re
import warnings
import zipfile
from contextlib import closing
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from brewhouse.tournament.roster.sheet import Cell, RosterError, Row, Unreadable, find_header

_MAX_UNPACKED_BYTES = 30 << 20
_MAX_ROWS, _MAX_COLUMNS = 50_000, 200


def workbook_rows(data: bytes, name_column: str | None, sheet: str | None) -> list[Row]:
    """Those of the sheet that is asked for, or else of the only one that lists names."""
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
        return sheets[sheet]
    lists = [title for title, rows in sheets.items() if _lists_names(rows, name_column)]
    if len(lists) > 1:
        raise RosterError(
            f"Several sheets list names: {', '.join(lists)}. Keep one, or choose it with --sheet."
        )
    return sheets[lists[0]] if lists else next(iter(sheets.values()), [])


def _lists_names(rows: list[Row], name_column: str | None) -> bool:
    header = find_header(rows, name_column)
    return header is not None and any(row.filled() for row in rows[header.row.number :])


def _visible_sheets(data: bytes) -> dict[str, list[Row]]:
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        if sum(member.file_size for member in packed.infolist()) > _MAX_UNPACKED_BYTES:
            raise RosterError("The workbook is too large. Save the roster's sheet by itself.")
    # openpyxl warns of every feature that it would lose in saving, which we never do.
    with (
        warnings.catch_warnings(action="ignore"),
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as values,
        closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True)) as formulas,
    ):
        return {
            sheet.title: _rows(sheet, formulas[sheet.title])
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        }


def _rows(values: Any, formulas: Any) -> list[Row]:
    # Some programs state a sheet's size wrongly, which would hide its later rows.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = []
    for number, pair in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        cells = [_cell(*both) for both in islice(zip(*pair, strict=True), _MAX_COLUMNS)]
        if number <= _MAX_ROWS:
            rows.append(Row(number, cells))
        elif Row(number, cells).filled() or number > 1 << 20:
            raise RosterError(f"Row {number} is too far down for a roster.")
    return rows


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
