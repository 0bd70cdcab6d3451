"""What was used of a roster's file, and what was not."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase

from brewhouse.tournament.roster.columns import Columns
from brewhouse.tournament.roster.sheet import Header, Row
from brewhouse.v1.tournament_pb2 import RosterReport

_EXCERPT_LENGTH = 60


def report_on(
    rows: Sequence[Row], header: Header, columns: Columns, left_out: Mapping[int, str]
) -> RosterReport:
    """`left_out` has the reason for each unused row, by its number."""
    top = header.row
    filled = {at for row in rows if row.number not in left_out for at in row.filled()}
    return RosterReport(
        header_row=top.number,
        name_columns=map(top.label, columns.names),
        rating_column="".join(map(top.label, columns.rating)),
        unused_columns=(
            top.label(at) or f"column {_letters(at)}" for at in sorted(filled.difference(*columns))
        ),
        unused_rows=(
            RosterReport.UnusedRow(number=row.number, reason=reason, text=_excerpt(row))
            for row in rows
            if (reason := left_out.get(row.number))
        ),
    )


def _excerpt(row: Row) -> str:
    text = ", ".join(map(row.label, row.filled()[:_EXCERPT_LENGTH]))
    return text if len(text) <= _EXCERPT_LENGTH else f"{text[:_EXCERPT_LENGTH]}…"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]
