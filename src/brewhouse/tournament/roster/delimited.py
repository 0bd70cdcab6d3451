"""The rows of a CSV file, whatever separates its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from brewhouse.tournament.roster.sheet import Budget, RosterError, Row, filled_rows, find_header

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
    # A spreadsheet may save a million empty rows below the last player.
    lines = _lines(text.rstrip(f"{separator}\r\n"), separator, strict=True)
    return filled_rows(lines, Budget())


def _fit(text: str, separator: str, name_column: str | None) -> tuple[int, ...]:
    top = filled_rows(islice(_lines(text[:30_000], separator, strict=False), 1000), Budget())
    header = find_header(top, name_column)
    return (*header.likeness, len(header.row.cells)) if header else ()


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    file, number = io.StringIO(text, newline=""), 1
    try:
        for cells in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict):
            yield cells
            number += 1
    except csv.Error:
        raise RosterError(
            f"Row {number} has a quotation mark that doesn't close at the end of its cell."
        ) from None
