"""The rows of a CSV file, whatever separates its cells."""

import csv
import io
import re

from brewhouse.tournament.roster.sheet import RosterError, Row, find_header

_SEPARATORS = ",;\t|"
# A list with one column has no separator, so a comma in it belongs to the name.
_NONE = "\x1f"
# What is left around a list that was copied from a chat.
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*(\r\n|\r|\n)', re.IGNORECASE)


def delimited_rows(text: str, name_column: str | None) -> list[Row]:
    text = _FENCE.sub("", text.rstrip("\0\x1a"))
    declared = _DECLARATION.match(text)
    if declared and declared[1] not in '" \r':
        separator, text = declared[1], "\n" + text[declared.end() :]
    else:
        separator = max(_NONE + _SEPARATORS, key=lambda each: _fit(text, each, name_column))
    # Spaces after a closing quote are harmless, and would fail the check for an unclosed one.
    between = re.escape(separator)
    text = re.sub(f'(?<=[^"{between}])" +(?=[\r\n{between}]|$)', '"', text)
    return _rows(text, separator, strict=True)


def _fit(text: str, separator: str, name_column: str | None) -> tuple[int, ...]:
    header = find_header(_rows(text[:30_000], separator, strict=False), name_column)
    return (*header.likeness, len(header.row.cells)) if header else ()


def _rows(text: str, separator: str, *, strict: bool) -> list[Row]:
    lines = io.StringIO(text, newline="")
    rows: list[Row] = []
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            rows.append(Row(len(rows) + 1, cells))
    except csv.Error:
        raise RosterError(
            f"Row {len(rows) + 1} has a quotation mark that doesn't close at the end of its cell."
        ) from None
    return rows
